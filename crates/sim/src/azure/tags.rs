//! `Microsoft.Resources/tags/default`, which reads and edits the tags of the resource above it.

use serde_json::{Value, json};

use super::error::{Outcome, Refusal};
use super::id::Id;
use super::writes::object_body;
use super::{Arm, Call, tree};
use crate::http::Reply;

/// The resource whose tags this id stands for.
pub(super) fn owner(id: &Id) -> Option<&Id> {
    id.parent.as_deref().filter(|_| id.is_a("Microsoft.Resources/tags") && id.name == "default")
}

impl Arm {
    pub(super) fn serve_tags(&mut self, owner: &Id, call: &mut Call) -> Outcome<Reply> {
        self.estate.check_parents(owner)?;
        let owner = &self.estate.spelled(owner);
        if !self.estate.find(owner)?.body["location"].is_string() {
            return Err(Refusal::method_not_allowed(&call.request.method));
        }
        match call.request.method.as_str() {
            "GET" => {}
            "PATCH" => self.edit_tags(owner, call)?,
            method => return Err(Refusal::method_not_allowed(method)),
        }
        let tags = &self.estate.find(owner)?.body["tags"];
        let id = format!("{}/providers/Microsoft.Resources/tags/default", owner.text());
        let body = json!({"id": id, "name": "default", "type": "Microsoft.Resources/tags", "properties": {"tags": tags}});
        Ok(Reply::json(200, &body))
    }

    fn edit_tags(&mut self, owner: &Id, call: &mut Call) -> Outcome {
        let request = object_body(call.request)?;
        self.check_idle(owner, call.request)?;
        self.interfere(owner, call);
        let given = request["properties"]["tags"]
            .as_object()
            .filter(|it| it.values().all(Value::is_string));
        let given = given
            .ok_or_else(|| Refusal::bad_content("`properties.tags` must map names to text."))?;
        let mut body = self.estate.find(owner)?.body.clone();
        let mut tags = body["tags"].as_object().cloned().unwrap_or_default();
        let given_value = |name: &str| {
            given.iter().find(|(it, _)| it.eq_ignore_ascii_case(name)).map(|(_, it)| it)
        };
        match request["operation"].as_str() {
            Some("Replace") => tags = given.clone(),
            Some("Merge") => {
                tags.retain(|name, _| given_value(name).is_none());
                tags.extend(given.clone());
            }
            // A tag goes by its name and value, or by its name alone.
            Some("Delete") => tags
                .retain(|name, value| given_value(name).is_none_or(|it| it != "" && it != value)),
            _ => return Err(Refusal::bad_content("`operation` is Merge, Replace or Delete.")),
        }
        tree::set(&mut body, "tags", tags);
        self.remember_for_lag(owner);
        self.estate.replace(owner, body);
        Ok(())
    }
}
