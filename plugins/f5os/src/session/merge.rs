//! Creating many entries of one list with one request.

use serde_json::{Value, json};
use trueup_sdk::{Action, Request, Write};

use crate::path::Path;
use crate::{tenant, tree};

/// Fewer go one by one, each with its own outcome.
const MANY: usize = 5;

/// A POST to the list's container, if these writes are all plain creates in it. Like each of them,
/// it is refused if an entry exists.
pub(crate) fn merged(writes: &[Write]) -> Option<Request> {
    let first = Path::parse(&writes.first().filter(|_| writes.len() >= MANY)?.location.uri).ok()?;
    let (holder, list) = (first.parent(), &first.0.last().filter(|it| it.is_entry())?.name);
    let mut entries = Vec::new();
    for write in writes {
        let [request] = &write.requests[..] else { return None };
        let path = Path::parse(&request.uri).ok()?;
        let is_sibling = path.parent().uri() == holder.uri() && path.0.last()?.name == *list;
        // A tenant is waited for.
        if write.action != Action::Create
            || request.method != "PUT"
            || !is_sibling
            || path.is(tenant::TENANTS)
        {
            return None;
        }
        let (1, [entry]) =
            (request.body.as_object()?.len(), tree::elements(tree::member(&request.body, list)?))
        else {
            return None;
        };
        // Only a PUT would have the device check the body's key against the URI's.
        if tree::element_step(list, entry).id() != path.0.last()?.id() {
            return None;
        }
        entries.push(entry.clone());
    }
    let name = writes[0].requests[0].body.as_object()?.keys().next()?;
    Some(Request::new("POST", &holder.uri(), json!({name: Value::from(entries)})))
}
