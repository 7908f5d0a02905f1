//! Digests in place of a body, which tell whether it has moved and not what it holds.

use aws_lc_rs::digest::{SHA256, digest};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::Value;

const PREFIX: &str = "sha256:";
/// Members keep their names down to this depth, so that an error can say where a body has moved.
const NAMED_DEPTH: usize = 2;
/// Enough that no change is missed by chance.
const BYTES: usize = 12;

pub(super) fn new_salt() -> String {
    let mut bytes = [0; BYTES];
    // Without randomness the digests still do their job, and can only be compared between plans.
    aws_lc_rs::rand::fill(&mut bytes).unwrap_or_default();
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

/// The known secrets in `body` must have been hidden, or a digest would let them be guessed.
pub(super) fn reduce(body: &mut Value, salt: &str) {
    reduce_below(body, salt, NAMED_DEPTH);
}

fn reduce_below(value: &mut Value, salt: &str, depth: usize) {
    match value {
        Value::Null => {}
        Value::Object(members) if depth > 0 => {
            for member in members.values_mut() {
                reduce_below(member, salt, depth - 1);
            }
        }
        _ => {
            // A service may return members in any order.
            value.sort_all_objects();
            let digest = digest(&SHA256, format!("{salt}{value}").as_bytes());
            *value =
                format!("{PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(&digest.as_ref()[..BYTES]))
                    .into();
        }
    }
}

pub(super) fn is_one(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.starts_with(PREFIX))
}
