//! Turns the body of a write into what the provider would keep.

use serde_json::Value;

use super::error::{Outcome, Refusal};
use super::estate::{Change, Estate};
use super::id::Id;
use super::kinds::{self, Kind};
use super::{envelope, tree};

/// From this version on, a virtual network keeps its subnets when a PUT leaves them out.
const KEEPS_SUBNETS: &str = "2023-09-01";

/// A body on its way into the estate.
pub(super) struct Draft<'a> {
    pub id: &'a Id,
    pub kind: &'static Kind,
    pub body: Value,
    /// Null for a new resource.
    pub old: &'a Value,
    pub estate: &'a Estate,
}

/// Works out all that a PUT changes, without changing anything.
pub(super) fn stage(estate: &Estate, id: &Id, body: Value, version: &str) -> Outcome<Change> {
    let kind = kinds::of(id);
    let mut body = body;
    let mut change = Change::default();
    if let Some(collection) = kind.inline {
        match tree::take(&mut body, &format!("properties/{collection}")) {
            None | Some(Value::Null) if collection == "subnets" && version >= KEEPS_SUBNETS => {}
            None | Some(Value::Null) => change = stage_inline(estate, id, collection, Vec::new())?,
            Some(Value::Array(sent)) => change = stage_inline(estate, id, collection, sent)?,
            Some(_) => return Err(Refusal::bad_content(format!("'{collection}' is not a list."))),
        }
    }
    change.written.push((id.clone(), settle(estate, id, body)?));
    estate.check_unused(&change.removed)?;
    (kinds::of(id.root()).check_family)(&estate.family_after(id.root(), &change))?;
    Ok(change)
}

/// Makes the listed children the only ones.
fn stage_inline(estate: &Estate, id: &Id, collection: &str, sent: Vec<Value>) -> Outcome<Change> {
    let mut change = Change::default();
    let lists = |change: &Change, id: &Id| {
        let name = id.name.to_lowercase();
        change.written.iter().any(|(listed, _)| listed.name.to_lowercase() == name)
    };
    for body in sent {
        let child = estate.spelled(&id.child(collection, tree::text(&body, "name")));
        if child.name.is_empty() || lists(&change, &child) {
            return Err(Refusal::bad_content(format!("Each of {collection} needs its own name.")));
        }
        let body = settle(estate, &child, body)?;
        change.written.push((child, body));
    }
    let held = estate.children(id, collection).map(|child| child.id.clone());
    change.removed = held.filter(|child| !lists(&change, child)).collect();
    Ok(change)
}

fn settle(estate: &Estate, id: &Id, mut body: Value) -> Outcome<Value> {
    tree::each_object(&mut body, &mut |members| members.retain(|_, value| !value.is_null()));
    let kind = kinds::of(id);
    let old = estate.get(id).map_or(&Value::Null, |resource| &resource.body);
    let mut draft = Draft { id, kind, body, old, estate };
    envelope::apply(&mut draft)?;
    for path in kind.ignored {
        tree::take(&mut draft.body, path);
    }
    for path in kind.fixed.iter().chain(kind.hidden).chain(kind.kept) {
        draft.keep_if_omitted(path);
    }
    if let Some(path) = kind.required.iter().find(|path| tree::get(&draft.body, path).is_null()) {
        let message = format!("'{}' is required.", path.replace('/', "."));
        return Err(Refusal::new(400, "MissingRequiredParameter", message));
    }
    for (path, words) in kind.enums {
        draft.spell(path, words)?;
    }
    (kind.rewrite)(&mut draft)?;
    match kind.fixed.iter().find(|path| draft.changes(path)) {
        Some(path) => Err(Refusal::unchangeable(path)),
        None => Ok(draft.body),
    }
}

impl Draft<'_> {
    pub(super) fn text(&self, path: &str) -> &str {
        tree::text(&self.body, path)
    }

    pub(super) fn set(&mut self, path: &str, value: impl Into<Value>) {
        tree::set(&mut self.body, path, value);
    }

    /// Gives `properties` the defaults that it lacks.
    pub(super) fn defaults(&mut self, defaults: &Value) -> Outcome {
        tree::fill_each(&mut self.body, "properties", defaults)
    }

    /// Whether a fixed field would change. A switch that was never set is off.
    pub(super) fn changes(&self, path: &str) -> bool {
        let (held, sent) = (tree::get(self.old, path), tree::get(&self.body, path));
        let stays_off = held.is_null() && sent == false;
        !self.old.is_null() && held != sent && !stays_off
    }

    /// Orders the lists at `path` by the `key` of each item, or by the item if `key` is empty.
    pub(super) fn sort(&mut self, path: &str, key: &str) {
        tree::each(&mut self.body, path, &mut |list| {
            if let Some(items) = list.as_array_mut() {
                items.sort_by_cached_key(|item| item.get(key).unwrap_or(item).to_string());
            }
        });
    }

    fn keep_if_omitted(&mut self, path: &str) {
        let held = tree::get(self.old, path);
        if !held.is_null() && tree::get(&self.body, path).is_null() {
            self.set(path, held.clone());
        }
    }

    /// Respells an enum as the provider does, given its words with spaces between them.
    fn spell(&mut self, path: &str, words: &str) -> Outcome {
        let mut outcome = Ok(());
        tree::each(&mut self.body, path, &mut |value| {
            let sent = value.as_str().unwrap_or_default();
            match words.split(' ').find(|word| word.eq_ignore_ascii_case(sent)) {
                Some(word) => *value = word.into(),
                None => {
                    let field = path.replace('/', ".");
                    let message = format!("{value} is not allowed for '{field}'; use: {words}.");
                    outcome = Err(Refusal::new(400, "InvalidParameter", message));
                }
            }
        });
        outcome
    }
}
