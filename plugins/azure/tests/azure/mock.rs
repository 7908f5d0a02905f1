//! Scripted replies in place of Azure's.

use serde_json::{Value, json};
pub(crate) use trueup_testkit::{Mock, Seen};

pub(crate) fn reply(status: u16, body: Value) -> Value {
    json!({"status": status, "body": body})
}

pub(crate) fn not_found() -> Value {
    reply(404, json!({"error": {"code": "ResourceNotFound"}}))
}
