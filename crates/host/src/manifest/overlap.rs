//! Two resources that manage one value.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde_json::{Value, json};
use trueup_engine::form::Form;
use trueup_sdk::Declared;
use trueup_sdk::boundary::operation;

use super::links::{ById, by_id};
use super::{Entry, Resource};
use crate::plugin::Vendor;

/// More resources with one id than this make too many pairs to simply check them all.
const CROWD: usize = 32;

/// Refuses two resources that manage one value: each run would undo the other's write.
pub(super) fn refuse_overlaps<'v>(
    entries: &[Entry],
    vendor_of: impl Fn(usize) -> Option<&'v Vendor>,
    form: &mut Form,
) {
    let by_id = by_id(entries);
    if refuse_crowds(entries, &by_id, &vendor_of, form) {
        return;
    }
    let rivals = rivals(entries, &by_id, &vendor_of);
    let (mut inside, mut pairs) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
    for (index, Entry { target, resource: inner, .. }) in entries.iter().enumerate() {
        let having = |id| by_id.get(&(*target, id)).into_iter().flatten().copied();
        let namesakes = rivals.get(&index).unwrap_or(&by_id[&(*target, &*inner.location.id)]);
        let namesakes = namesakes.iter().copied().take_while(|other| *other < index);
        for outer in namesakes.chain(inner.location.parents.iter().flat_map(|id| having(id))) {
            // Targets may share both resources.
            if pairs.insert([&entries[outer].resource, inner].map(Arc::as_ptr)) {
                inside.entry(outer).or_default().push(&**inner);
            }
        }
    }
    for (outer, inners) in inside {
        let Entry { target, resource: outer, .. } = &entries[outer];
        let Some(vendor) = vendor_of(*target) else { continue };
        let paths = if outer.is_absent { Vec::new() } else { overlaps(outer, &inners, vendor) };
        let mut paths = paths.into_iter();
        for inner in inners {
            report_clash(outer, inner, paths.next().unwrap_or(Ok(None)), form);
        }
    }
}

/// For each entry of a crowd, the earlier ones that it may overlap, if its plugin can tell.
fn rivals<'v>(
    entries: &[Entry],
    by_id: &ById<'_>,
    vendor_of: impl Fn(usize) -> Option<&'v Vendor>,
) -> HashMap<usize, Vec<usize>> {
    let mut rivals = HashMap::new();
    for ((target, _), crowd) in by_id.iter().filter(|(_, all)| all.len() > CROWD) {
        let namesakes: Vec<_> = crowd.iter().map(|it| declared(&entries[*it].resource)).collect();
        let pairs: Option<Vec<(usize, usize)>> =
            vendor_of(*target).and_then(|it| it.call(operation::RIVALS, &namesakes).ok()?);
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
    entries: &[Entry],
    by_id: &ById<'_>,
    vendor_of: impl Fn(usize) -> Option<&'v Vendor>,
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

/// The path in the outer resource that an inner one manages too, if there is one.
type Overlap = Result<Option<String>, String>;

/// One answer for each of `inners`. `outer` may be large, so it is sent once if it can be.
pub(crate) fn overlaps(outer: &Resource, inners: &[&Resource], vendor: &Vendor) -> Vec<Overlap> {
    const AT_ONCE: usize = 10_000;
    let outer = declared(outer);
    let ask = |inners: &[&Resource]| {
        let inners: Vec<_> = inners.iter().copied().map(declared).collect();
        match vendor.call::<Vec<_>>(operation::OVERLAPS, &(&outer, &inners)) {
            Ok(paths) if paths.len() == inners.len() => Vec::from_iter(paths.into_iter().map(Ok)),
            _ => inners.iter().map(|it| vendor.call(operation::OVERLAP, &(&outer, it))).collect(),
        }
    };
    inners.chunks(AT_ONCE).flat_map(ask).collect()
}

fn declared(resource: &Resource) -> Declared {
    let mut declared = Declared::default();
    declared.location = resource.location.clone();
    declared.config =
        resource.config.as_ref().map(|config| config.node().to_value()).unwrap_or_default();
    // Keeping a value absent is managing it too.
    for (names, is_list) in resource.removals().filter(|(names, _)| !names.is_empty()) {
        let is_open = |value: &&mut Value| value.is_null() || value.is_object();
        let place = names
            .iter()
            .try_fold(&mut declared.config, |it, name| Some(&mut Some(it).filter(is_open)?[name]));
        place
            .filter(|place| place.is_null())
            .into_iter()
            .for_each(|it| *it = if is_list { json!([]) } else { json!("") });
    }
    declared.is_narrowed = ["kind", "keys_ignore", "config_query", "rules"]
        .iter()
        .any(|key| resource.source.node().get(key).is_some());
    declared
}
