//! Two resources that manage one value.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::{Value, json};
use trueup_doc::form::{Form, one_or_many};
use trueup_doc::{Doc, Node};
use trueup_sdk::Declared;

use super::links::{ById, by_id};
use super::{Entry, EntryId, IfAbsent, PerEntry, Resource, TargetId};
use crate::vendor::{Overlap, Vendor};

/// More resources with one id than this make too many pairs to simply check them all.
const CROWD: usize = 32;

/// Refuses two resources that manage one value: each run would undo the other's write.
pub(super) fn refuse_overlaps<'v>(
    entries: &PerEntry<Entry>,
    vendor_of: impl Fn(TargetId) -> Option<&'v Vendor>,
    form: &mut Form,
) {
    let distinct = without_twins(entries);
    let entries = distinct.as_ref().unwrap_or(entries);
    let by_id = by_id(entries);
    if refuse_crowds(entries, &by_id, &vendor_of, form) {
        return;
    }
    let rivals = rivals(entries, &by_id, &vendor_of);
    let (mut inside, mut pairs) = (entries.map(|_| Vec::new()), HashSet::new());
    for (index, Entry { origin, resource: inner, .. }) in entries.with_ids() {
        let having = |id| by_id.get(&(*origin, id)).into_iter().flatten().copied();
        let namesakes = rivals.get(&index).unwrap_or(&by_id[&(*origin, &*inner.location.id)]);
        let namesakes = namesakes.iter().copied().take_while(|other| *other < index);
        for outer in namesakes.chain(inner.location.parents().iter().flat_map(|id| having(id))) {
            // Targets may share both resources.
            if pairs.insert([&entries[outer].resource, inner].map(Arc::as_ptr)) {
                inside[outer].push(&**inner);
            }
        }
    }
    for (outer, inners) in inside.with_ids().filter(|(_, inners)| !inners.is_empty()) {
        let Entry { target, resource: outer, .. } = &entries[outer];
        let Some(vendor) = vendor_of(*target) else { continue };
        let paths = if outer.is_absent { Vec::new() } else { overlaps(outer, inners, vendor) };
        let mut paths = paths.into_iter();
        for inner in inners {
            report_clash(outer, inner, paths.next().unwrap_or(Ok(None)), form);
        }
    }
}

/// Takes an empty list out of a parent's `config` if its elements are resources of their own.
pub(super) fn drop_empty_lists<'v>(
    entries: &mut PerEntry<Entry>,
    vendor_of: impl Fn(TargetId) -> Option<&'v Vendor>,
) {
    let willing = |target| vendor_of(target).filter(|it| it.description().empty_lists_yield);
    if !entries.iter().any(|entry| willing(entry.target).is_some()) {
        return;
    }
    let (by_id, mut children) = (by_id(entries), entries.map(|_| Vec::new()));
    for Entry { origin, resource, .. } in entries.iter().filter(|it| !it.resource.is_absent) {
        let parents = resource.location.parents().iter().filter_map(|id| by_id.get(&(*origin, id)));
        for parent in parents.flatten() {
            children[*parent].push(Arc::clone(resource));
        }
    }
    for (parent, children) in children.with_ids().filter(|(_, children)| !children.is_empty()) {
        let Entry { target, resource, .. } = &mut entries[parent];
        // One that uses live values is read again from its keys, which would bring the list back.
        let (Some(vendor), Some(config), None) =
            (willing(*target), &resource.config, &resource.later)
        else {
            continue;
        };
        let mut config = config.node().to_value();
        if !has_empty_list(&config) {
            continue;
        }
        let children: Vec<_> = children.iter().map(Arc::as_ref).collect();
        for path in overlaps(resource, &children, vendor).into_iter().flatten().flatten() {
            if let Some(list) = config.pointer_mut(&path).filter(|it| **it == json!([])) {
                *list = Value::Null;
                Arc::make_mut(resource).spec.config = Some(Doc::from(&config).into());
            }
        }
    }
}

fn has_empty_list(value: &Value) -> bool {
    *value == json!([]) || value.as_object().is_some_and(|it| it.values().any(has_empty_list))
}

/// Tells each resource that manages all of itself which others manage parts of it.
pub(super) fn introduce_neighbours(entries: &mut PerEntry<Entry>) {
    if !entries.iter().any(|entry| entry.resource.manages_all) {
        return;
    }
    let (by_id, mut neighbours) = (by_id(entries), entries.map(|_| Vec::new()));
    for (index, Entry { origin, resource, .. }) in entries.with_ids() {
        let ids = resource.location.parents().iter().chain([&resource.location.id]);
        for outer in ids.filter_map(|id| by_id.get(&(*origin, id))).flatten() {
            if *outer != index && entries[*outer].resource.manages_all {
                neighbours[*outer].push(resource.declared());
            }
        }
    }
    for (entry, neighbours) in entries.iter_mut().zip(neighbours) {
        if !neighbours.is_empty() {
            Arc::make_mut(&mut entry.resource).neighbours = neighbours.into();
        }
    }
}

/// Targets on one origin may each want the very same thing, as under `target: "*"`. `None` if no two share one.
fn without_twins(entries: &PerEntry<Entry>) -> Option<PerEntry<Entry>> {
    entries.iter().find(|entry| entry.target != entry.origin)?;
    let mut first_target = HashMap::new();
    let is_first = |entry: &&Entry| {
        let Declared { location, config, .. } = entry.resource.declared();
        let wish = (entry.origin, location.id, entry.resource.is_absent, config.to_string());
        *first_target.entry(wish).or_insert(entry.target) == entry.target
    };
    Some(entries.iter().filter(is_first).cloned().collect())
}

/// For each entry of a crowd, the earlier ones that it may overlap, if its plugin can tell.
fn rivals<'v>(
    entries: &PerEntry<Entry>,
    by_id: &ById<'_>,
    vendor_of: impl Fn(TargetId) -> Option<&'v Vendor>,
) -> HashMap<EntryId, Vec<EntryId>> {
    let mut rivals = HashMap::new();
    for ((target, _), crowd) in by_id.iter().filter(|(_, all)| all.len() > CROWD) {
        let namesakes: Vec<_> = crowd.iter().map(|it| entries[*it].resource.declared()).collect();
        let pairs = vendor_of(*target).and_then(|it| it.backend().rivals(&namesakes));
        let Some(pairs) = pairs.filter(|it| it.iter().all(|it| it.0.max(it.1) < crowd.len()))
        else {
            continue;
        };
        let mut earlier = vec![Vec::new(); crowd.len()];
        for (one, other) in pairs.into_iter().filter(|(one, other)| one != other) {
            earlier[one.max(other)].push(crowd[one.min(other)]);
        }
        rivals.extend(crowd.iter().copied().zip(earlier));
    }
    rivals
}

/// In a crowd that a template made by repeating a name, every pair clashes. So neighbours are
/// checked first, which also finds any that is to be absent. Returns whether it found a mistake.
fn refuse_crowds<'v>(
    entries: &PerEntry<Entry>,
    by_id: &ById<'_>,
    vendor_of: impl Fn(TargetId) -> Option<&'v Vendor>,
    form: &mut Form,
) -> bool {
    const MOST_NAMESAKES: usize = 5_000;
    let known = form.count();
    for ((target, _), crowd) in by_id.iter().filter(|(_, all)| all.len() > CROWD) {
        let Some(vendor) = vendor_of(*target) else { continue };
        if let Some(Entry { resource, .. }) = crowd.get(MOST_NAMESAKES).map(|it| &entries[*it]) {
            let message = format!("more than {MOST_NAMESAKES} resources name {}", resource.uri);
            form.report(resource.source.node().problem(message).help("give each its own `uri`"));
            continue;
        }
        for pair in crowd.windows(2) {
            let [outer, inner] = [pair[0], pair[1]].map(|it| &*entries[it].resource);
            let overlap =
                if outer.is_absent { None } else { overlaps(outer, &[inner], vendor).pop() };
            report_clash(outer, inner, overlap.unwrap_or(Ok(None)), form);
        }
    }
    form.count() > known
}

fn report_clash(outer: &Resource, inner: &Resource, overlap: Overlap, form: &mut Form) {
    if let Some((message, help)) = clash(outer, inner, overlap) {
        let place = outer.source.node().problem("").place();
        let message = format!("{message} the resource at {place}");
        form.report(inner.source.node().problem(message).help(help));
    }
}

fn clash(outer: &Resource, inner: &Resource, overlap: Overlap) -> Option<(String, &'static str)> {
    let is_same = outer.location.id == inner.location.id;
    match (outer.is_absent, inner.is_absent) {
        (true, true) if !is_same => None,
        (true, _) | (_, true) if is_same => {
            Some((format!("{} is also", inner.uri), "keep one of the two"))
        }
        (true, _) => Some((
            format!("{} is to be present, but is deleted with", inner.uri),
            "give both the same `state`",
        )),
        (false, _) => match overlap {
            Ok(path) => Some((
                format!("{} is also managed, as {}, by", inner.uri, path?),
                "two resources may not manage one value; keep it in one of them",
            )),
            Err(error) => Some((
                format!("{error}, while checking this against"),
                "report this to the plugin's author",
            )),
        },
    }
}

/// One answer for each of `inners`. `outer` may be large, so it is sent once if it can be.
pub(crate) fn overlaps(outer: &Resource, inners: &[&Resource], vendor: &Vendor) -> Vec<Overlap> {
    const AT_ONCE: usize = 10_000;
    let outer = outer.declared();
    let ask = |inners: &[&Resource]| {
        let inners: Vec<_> = inners.iter().map(|it| it.declared()).collect();
        vendor.backend().overlaps(&outer, &inners)
    };
    inners.chunks(AT_ONCE).flat_map(ask).collect()
}

impl Resource {
    pub(crate) fn declared(&self) -> Declared {
        let mut declared = Declared::default();
        declared.location = self.location.whole();
        declared.config = self.config.as_ref().map(|it| it.node().to_value()).unwrap_or_default();
        // Keeping a value absent is managing it too.
        for (names, is_list) in self.removals().filter(|(names, _)| !names.is_empty()) {
            let empty = if is_list { json!([]) } else { json!("") };
            fill_if_unset(&mut declared.config, &names, empty);
        }
        declared.is_narrowed = self.is_narrowed || self.config.is_none();
        for rule in self.source.node().get("rules").into_iter().flat_map(Node::elements) {
            if rule.get("comparison").is_some_and(|it| it.text() == "ignore") {
                let paths = rule.get("path").into_iter().flat_map(one_or_many);
                declared.ignored.extend(paths.map(|path| path.text().to_owned()));
            }
        }
        declared.must_exist = self.if_absent != IfAbsent::Create;
        declared
    }
}

fn fill_if_unset(config: &mut Value, names: &[String], value: Value) {
    match names {
        [] if config.is_null() => *config = value,
        [name, rest @ ..] if config.is_null() || config.is_object() => {
            fill_if_unset(&mut config[name], rest, value);
        }
        _ => {}
    }
}
