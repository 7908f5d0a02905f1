//! How resources bear on each other: `depends_on`, and managing the same value.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use serde_json::{Value, json};
use trueup_engine::Node;
use trueup_engine::form::{Form, suggest};
use trueup_sdk::Declared;
use trueup_sdk::boundary::operation;

use super::{Entry, Resource};
use crate::plugin::Vendor;

/// For each target and id, the entries that have it.
pub(crate) type ById<'e> = HashMap<(usize, &'e str), Vec<usize>>;

pub(crate) fn by_id(entries: &[Entry]) -> ById<'_> {
    let mut by_id = ById::new();
    for (index, entry) in entries.iter().enumerate() {
        by_id.entry((entry.target, &entry.resource.location.id)).or_default().push(index);
    }
    by_id
}

/// Fills in each entry's `depends_on`. `unread` are the names of resources that had mistakes.
pub(super) fn resolve_dependencies(entries: &mut [Entry], unread: &[String], form: &mut Form) {
    // Finding the nearest name means looking at them all.
    const MOST_SUGGESTIONS: usize = 20;
    refuse_repeated_ids(entries, form);
    let (mut by_name, mut suggestions) = (None, HashMap::new());
    let unread: HashSet<_> = unread.iter().map(String::as_str).collect();
    for index in 0..entries.len() {
        let (source, target) = (entries[index].resource.source.clone(), entries[index].target);
        let Some(names) =
            source.node().get("depends_on").filter(|it| it.shape() != trueup_engine::Shape::Null)
        else {
            continue;
        };
        let by_name = &*by_name.get_or_insert_with(|| self::by_name(entries));
        for name in form.texts(names, "an entry of `depends_on`") {
            let text = name.text();
            if let Some(named) = by_name.get(text).or_else(|| by_name.get(&loosely(text))) {
                // A name on the resource's own target is meant before the same name elsewhere.
                let near = &named[named.partition_point(|it| it.0 < target)..];
                let near = &near[..near.partition_point(|it| it.0 == target)];
                let meant = if near.is_empty() { named } else { near };
                entries[index].depends_on.extend(meant.iter().map(|(_, other)| other));
            } else if !unread.contains(text) {
                if suggestions.len() < MOST_SUGGESTIONS && !suggestions.contains_key(text) {
                    let known: BTreeSet<_> =
                        entries.iter().map(|entry| self::name(&entry.resource)).collect();
                    suggestions.insert(text.to_owned(), suggest(text, known));
                }
                let mut problem = name.problem(format!("no resource has the id or uri `{text}`"));
                problem.help = suggestions.get(text).cloned();
                form.report(problem);
            }
        }
    }
    report_cycles(entries, form);
}

/// For each id and each spelling of a URI, the targets and entries that have it, in order.
fn by_name(entries: &[Entry]) -> HashMap<String, Vec<(usize, usize)>> {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for (index, Entry { target, resource, .. }) in entries.iter().enumerate() {
        for name in [name(resource), &resource.uri, &resource.location.uri, &loosely(&resource.uri)]
        {
            by_name.entry(name.to_owned()).or_default().push((*target, index));
        }
    }
    for named in by_name.values_mut() {
        named.sort_unstable();
        named.dedup();
    }
    by_name
}

fn refuse_repeated_ids(entries: &[Entry], form: &mut Form) {
    let mut places = HashMap::new();
    for Entry { target, resource, .. } in entries {
        let id = resource.source.node().get("id").filter(|id| form.text(*id, "`id`").is_some());
        let Some(id) = id else { continue };
        let here = id.problem("").place();
        let first = places.entry((target, id.text())).or_insert_with(|| here.clone());
        if *first != here {
            form.report(
                id.problem(format!("the id `{}` is already used at {first}", id.text()))
                    .help("give each resource its own"),
            );
        }
    }
}

/// A URI without its query or case, for when no resource has it as written.
fn loosely(uri: &str) -> String {
    super::uri::loose_path(super::uri::split_origin(uri).1).trim_end_matches('/').to_owned()
}

fn report_cycles(entries: &[Entry], form: &mut Form) {
    // Each may be as long as the manifest.
    const MOST_CYCLES: usize = 20;
    let (mut is_seen, mut is_on_path) = (vec![false; entries.len()], vec![false; entries.len()]);
    let mut cycles = 0;
    for start in 0..entries.len() {
        // Each step of the path, with how many of its dependencies have been followed.
        let mut path = Vec::from_iter((!is_seen[start]).then_some((start, 0)));
        while let Some((at, followed)) = path.pop() {
            (is_seen[at], is_on_path[at]) = (true, false);
            let Some(&next) = entries[at].depends_on.get(followed) else { continue };
            is_on_path[at] = true;
            path.push((at, followed + 1));
            if is_on_path[next] {
                if cycles == MOST_CYCLES {
                    return;
                }
                cycles += 1;
                let first = path.iter().rposition(|(step, _)| *step == next).unwrap_or_default();
                let cycle = path[first..].iter().map(|(step, _)| *step).chain([next]);
                let names: Vec<_> = cycle.map(|step| name(&entries[step].resource)).collect();
                let node = entries[next].resource.source.node();
                let problem = node
                    .get("depends_on")
                    .unwrap_or(node)
                    .problem(format!("`depends_on` forms a cycle: {}", names.join(" -> ")));
                form.report(problem.help("drop one of these dependencies"));
            } else if !is_seen[next] {
                path.push((next, 0));
            }
        }
    }
}

fn name(resource: &Resource) -> &str {
    resource.source.node().get("id").map_or(&resource.uri, Node::text)
}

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
    let (mut inside, mut pairs) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
    for (index, Entry { target, resource: inner, .. }) in entries.iter().enumerate() {
        let having = |id| by_id.get(&(*target, id)).into_iter().flatten().copied();
        let namesakes = having(&inner.location.id).take_while(|other| *other < index);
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

/// Resources with one id are checked in pairs. A template that repeats a name makes too many
/// pairs for that, so a crowd's neighbours are checked first. Returns whether it found a mistake.
fn refuse_crowds<'v>(
    entries: &[Entry],
    by_id: &ById<'_>,
    vendor_of: impl Fn(usize) -> Option<&'v Vendor>,
    form: &mut Form,
) -> bool {
    const CROWD: usize = 32;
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
