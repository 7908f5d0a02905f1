//! Runs a plugin against its simulator, with the conformance kit at hand.

mod lab;
mod mock;

use std::path::{Path, PathBuf};

pub use lab::Lab;
pub use mock::{Mock, Seen};
use serde_json::{Value, json};
pub use trueup_conformance::{diff, host, run_lifecycle};
use trueup_host::{Host, Options};
use trueup_sdk::Plugin;

/// A file of recorded vendor data. That is not part of the repository, so a test that reads it is
/// marked `#[ignore]`, and `cargo xtask test` includes it if the data is there.
pub fn recorded(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/recorded").join(name)
}

/// Runs a folder of cases, in which each update must say which paths change.
pub fn run_cases<P: Plugin>(folder: &str) {
    for case in trueup_conformance::read_cases(folder) {
        let is_vague = case["expect"]["action"] == "update" && case["expect"]["changes"].is_null();
        assert!(!is_vague, "{} does not say which paths change", case["id"]);
    }
    trueup_conformance::run_cases::<P>(folder);
}

/// Asserts that a reply is the same as itself, and that altering any one of its texts is seen.
#[track_caller]
pub fn check_reply(host: &Host, uri: &Value, reply: &Value) {
    let compare = |want: &Value| diff(host, &json!({"uri": uri, "config": want}), reply, false);
    let same = compare(reply);
    assert_eq!((&same["action"], &same["warnings"]), (&json!("none"), &json!([])), "{uri}");
    for pointer in text_pointers(reply, "") {
        let mut altered = reply.clone();
        *altered.pointer_mut(&pointer).unwrap() = "altered".into();
        let found = compare(&altered);
        let is_silent = found["action"] == "none"
            && found["warnings"] == json!([])
            && found["not_compared"] == json!([]);
        assert!(!is_silent, "{uri}: {pointer}");
    }
}

/// Of a list, only the first element is looked into.
fn text_pointers(value: &Value, pointer: &str) -> Vec<String> {
    match value {
        Value::String(_) => vec![pointer.to_owned()],
        Value::Array(elements) if !elements.is_empty() => {
            text_pointers(&elements[0], &format!("{pointer}/0"))
        }
        Value::Object(members) => {
            let inner =
                |name: &str| format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1"));
            members.iter().flat_map(|(name, value)| text_pointers(value, &inner(name))).collect()
        }
        _ => Vec::new(),
    }
}

fn name<P: Plugin>() -> String {
    P::default().describe().name
}

fn options(show_requests: bool) -> Options {
    let mut options = Options::default();
    options.show_requests = show_requests;
    options
}
