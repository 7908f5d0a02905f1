//! The effect of a PUT, reached with a PATCH and a DELETE of each thing that goes.
//!
//! Unlike the PUT, this spares whatever a read does not show.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use trueup_sdk::Request;

use super::body::is_user_ordered;
use crate::context::Context;
use crate::path::{Path, Step, local};
use crate::snmp::COMMUNITIES;
use crate::{tree, vlan_ranges};

/// What the rules call read-only besides `state`. It is in no body, and cannot be deleted.
const READ_ONLY: [&str; 10] = [
    "vlan/members",
    "interface/members",
    "sysDescr",
    "sysObjectID",
    "sysUpTime",
    "sysServices",
    "sysORLastChange",
    "dls-table",
    "meter-table",
    "pmq-table",
];

pub(super) fn delete(path: &Path) -> Request {
    Request::new("DELETE", &path.uri(), Value::Null)
}

/// The requests that turn `have` into `body`, the resource's whole new content.
pub(crate) fn instead_of_put(
    path: &Path,
    body: &Value,
    have: &Value,
    context: Context,
) -> Vec<Request> {
    let mut edits = Edits { requests: Vec::new(), holds_ranges: context.holds_ranges };
    let content = match path.0.last() {
        Some(last) => tree::member(body, &last.name).zip(tree::member(have, &last.name)),
        None => Some((
            tree::member(body, "data").unwrap_or(body),
            tree::member(have, "data").unwrap_or(have),
        )),
    };
    match content.map(|(new, live)| (tree::elements(new), live)) {
        Some((new, live)) if is_whole_list(path, live) => {
            if !edits.list(path, new, tree::elements(live)) {
                return vec![Request::new("PUT", &path.uri(), body.clone())];
            }
        }
        Some(([new], live)) => {
            for live in tree::elements(live).iter() {
                edits.object(path, new, live);
            }
        }
        None | Some(([], _)) => return vec![delete(path)],
        // Several entries at one entry's URI: the device will refuse the PATCH.
        Some(_) => {}
    }
    // A reply lists what is referred to before what refers to it, so removal runs backwards.
    let patch = Request::new("PATCH", &path.uri(), body.clone());
    [patch].into_iter().chain(edits.requests.into_iter().rev()).collect()
}

fn is_whole_list(path: &Path, live: &Value) -> bool {
    live.is_array() && !path.0.last().is_some_and(Step::is_entry)
}

struct Edits {
    requests: Vec<Request>,
    holds_ranges: bool,
}

impl Edits {
    fn object(&mut self, path: &Path, new: &Value, live: &Value) {
        let first_edit = self.requests.len();
        for (name, live) in live.as_object().into_iter().flatten() {
            let inner = path.join(Step::member(name));
            if !is_configured(&inner, live) {
                continue;
            }
            match (tree::member(new, name), live) {
                (new_list, Value::Array(live)) if live[..] != [Value::Null] => {
                    if !self.list(&inner, new_list.map_or(&[], tree::elements), live) {
                        self.requests.truncate(first_edit);
                        self.requests.extend(replace(path, new));
                        return;
                    }
                }
                (Some(new), _) => self.object(&inner, new, live),
                (None, _) => self.requests.push(delete(&inner)),
            }
        }
    }

    /// Returns false if the list cannot be edited entry by entry, so its holder must be replaced.
    fn list(&mut self, list: &Path, new: &[Value], live: &[Value]) -> bool {
        let Some(Step { name, .. }) = list.0.last() else { return false };
        let step = |element: &Value| tree::element_step(name, element);
        let has_sure_key = |element: &Value| {
            element.as_object().is_none_or(tree::has_config) && step(element).is_entry()
        };
        // A community's key is a secret, which must not stand in a planned URI.
        if list.is(COMMUNITIES)
            || self.holds_ranges && vlan_ranges::is_list(list)
            || !live.iter().all(has_sure_key)
        {
            return false;
        }
        if is_user_ordered(list) {
            return new.iter().map(|it| step(it).id()).eq(live.iter().map(|it| step(it).id()))
                && live.iter().all(|it| !it.is_object());
        }
        let Some(model) = live.first() else { return true };
        let mut arriving: HashMap<_, _> =
            new.iter().map(|it| (step_like(model, name, it).id(), it)).collect();
        let partners: Vec<_> = live.iter().map(|live| arriving.remove(&step(live).id())).collect();
        // A rule may have paired two spellings of a key, so a look-alike is never deleted.
        let look_alikes: HashSet<_> =
            arriving.values().map(|it| blurred(&step_like(model, name, it))).collect();
        for (live, partner) in live.iter().zip(partners) {
            let path = list.parent().join(step(live));
            match partner {
                Some(new) => self.object(&path, new, live),
                None if look_alikes.contains(&blurred(&step(live))) => {}
                None => self.requests.push(delete(&path)),
            }
        }
        true
    }
}

/// The step to an element, by the keys of the live entry `model`, which are in the right order.
fn step_like(model: &Value, list: &str, element: &Value) -> Step {
    let Some(model) = model.as_object() else { return tree::element_step(list, element) };
    let key = |name| tree::text(tree::member(element, name)?);
    Step {
        name: list.into(),
        keys: tree::key_names(list, model).into_iter().filter_map(key).collect(),
    }
}

fn blurred(step: &Step) -> Vec<String> {
    let blur = |key: &String| match key.parse::<f64>() {
        Ok(number) => number.to_string(),
        Err(_) => local(key).to_lowercase(),
    };
    step.keys.iter().map(blur).collect()
}

fn replace(path: &Path, content: &Value) -> Option<Request> {
    let last = path.0.last()?;
    let content = if last.is_entry() { json!([content]) } else { content.clone() };
    Some(Request::new("PUT", &path.uri(), json!({ &last.name: content })))
}

fn is_configured(path: &Path, live: &Value) -> bool {
    let is_state = path.0.last().is_some_and(|last| tree::is_state(&last.name, live));
    if is_state || READ_ONLY.iter().any(|names| path.ends_with(names)) {
        return false;
    }
    match live {
        Value::Object(members) => {
            members.iter().any(|(name, it)| is_configured(&path.join(Step::member(name)), it))
        }
        other => !tree::elements(other).is_empty(),
    }
}
