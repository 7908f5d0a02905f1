//! PUT, PATCH and DELETE, with their preconditions.

use serde_json::Value;

use super::error::{Outcome, Refusal};
use super::estate::Change;
use super::id::Id;
use super::kinds::{self, Patch};
use super::operations::Verb;
use super::{Arm, Call, draft, tree};
use crate::http::{Reply, Request};

impl Arm {
    pub(super) fn put(&mut self, id: &Id, call: &mut Call) -> Outcome<Reply> {
        let body = object_body(call.request)?;
        self.registrations.check(id)?;
        self.check_may_write(id, call)?;
        let verb = if self.estate.get(id).is_some() { Verb::Update } else { Verb::Create };
        let change = draft::stage(&self.estate, id, body, &call.version)?;
        self.start(id, verb, change, call)
    }

    pub(super) fn patch(&mut self, id: &Id, call: &mut Call) -> Outcome<Reply> {
        let kind = kinds::of(id);
        if kind.patch == Patch::Unsupported {
            return Err(Refusal::method_not_allowed("PATCH"));
        }
        let mut patch = object_body(call.request)?;
        self.estate.find(id)?;
        self.check_may_write(id, call)?;
        let mut body = self.estate.find(id)?.body.clone();
        // Tags are replaced whole, unlike everything else.
        if let Some(tags) = tree::take(&mut patch, "tags") {
            tree::set(&mut body, "tags", tags);
        }
        if kind.patch == Patch::Merge {
            tree::merge(&mut body, &patch);
        }
        if let Some(collection) = kind.inline {
            let children = self.estate.children(id, collection).map(|held| self.estate.view(held));
            tree::set(&mut body, &format!("properties/{collection}"), Value::from_iter(children));
        }
        let change = draft::stage(&self.estate, id, body, &call.version)?;
        let verb = if kind.patch == Patch::TagsOnly { Verb::Retag } else { Verb::Update };
        self.start(id, verb, change, call)
    }

    pub(super) fn delete(&mut self, id: &Id, call: &mut Call) -> Outcome<Reply> {
        if self.estate.get(id).is_none() {
            return if id.is_group() { Err(Refusal::not_found(id)) } else { Ok(Reply::empty(204)) };
        }
        self.check_may_write(id, call)?;
        let change = Change { written: Vec::new(), removed: vec![id.clone()] };
        self.estate.check_unused(&change.removed)?;
        self.start(id, Verb::Delete, change, call)
    }

    fn check_may_write(&mut self, id: &Id, call: &mut Call) -> Outcome {
        self.check_idle(id, call.request)?;
        // Preconditions are the provider's to check, and one without etags ignores them.
        if !kinds::of(id).etag {
            return Ok(());
        }
        let expected = call.request.header("if-match");
        if expected.is_some() {
            self.interfere(id, call);
        }
        let only_new = call.request.header("if-none-match") == Some("*");
        let message = match (expected, self.estate.etag(id)) {
            (_, Some(_)) if only_new && call.request.method == "PUT" => "It exists already.",
            (Some(_), None) => "It does not exist.",
            (Some(expected), Some(etag)) if expected != "*" && expected != etag => {
                "It has changed since that etag."
            }
            _ => return Ok(()),
        };
        Err(Refusal::new(412, "PreconditionFailed", message))
    }

    /// Plays another administrator, who gets in between a client's read and its write.
    pub(super) fn interfere(&mut self, id: &Id, call: &mut Call) {
        let Some(mut body) = self.estate.get(id).map(|held| held.body.clone()) else { return };
        if call.faults.strikes("concurrent-edit") {
            if body["location"].is_string() {
                tree::set(&mut body, "tags/edited-by", "someone-else");
            }
            self.estate.replace(id, body);
        } else if call.faults.strikes("stale-etag") {
            self.estate.touch(id);
        }
    }
}

pub(super) fn object_body(request: &Request) -> Outcome<Value> {
    let is_json = request.header("content-type").is_some_and(|media| media.contains("json"));
    if !is_json && !request.from_console {
        return Err(Refusal::new(415, "UnsupportedMediaType", "Send application/json."));
    }
    let body = request.json().filter(Value::is_object);
    body.ok_or_else(|| Refusal::bad_content("The body is not a JSON object."))
}
