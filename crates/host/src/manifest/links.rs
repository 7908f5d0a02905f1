//! How resources name each other: ids and `depends_on`.

use std::collections::{BTreeSet, HashMap, HashSet};

use trueup_doc::Problem;
use trueup_doc::form::{Form, Fragment, suggest};
use trueup_doc::sorting::Sorting;

use super::{Entry, EntryId, PerEntry, Resource, TargetId};

/// For each origin and id, the entries that have it.
pub(crate) type ById<'e> = foldhash::HashMap<(TargetId, &'e str), Vec<EntryId>>;

pub(crate) fn by_id(entries: &PerEntry<Entry>) -> ById<'_> {
    let mut by_id = ById::with_capacity_and_hasher(entries.len(), Default::default());
    for (id, entry) in entries.with_ids() {
        by_id.entry((entry.origin, &entry.resource.location.id)).or_default().push(id);
    }
    by_id
}

/// Fills in each entry's `depends_on`. `unread` are the names of resources that had mistakes or were
/// not selected. With `has_gaps`, not all of those are known.
pub(super) fn resolve_dependencies(
    entries: &mut PerEntry<Entry>,
    (unread, has_gaps): (&[String], bool),
    form: &mut Form,
) {
    // Finding the nearest name means looking at them all.
    const MOST_SUGGESTIONS: usize = 20;
    refuse_repeated_ids(entries, form);
    let (mut by_name, mut suggestions) = (None, HashMap::new());
    let unread: HashSet<_> = unread.iter().map(String::as_str).collect();
    for index in entries.ids() {
        let Entry { target, resource, .. } = entries[index].clone();
        if resource.depends_on.is_empty() && resource.later.is_none() {
            continue;
        }
        let by_name = &*by_name.get_or_insert_with(|| self::by_name(entries));
        let mut not_found = |text: &str, what: &str, entries: &PerEntry<Entry>| {
            if has_gaps || unread.contains(text) {
                return None;
            }
            if suggestions.len() < MOST_SUGGESTIONS && !suggestions.contains_key(text) {
                let known: BTreeSet<_> =
                    entries.iter().map(|entry| name(&entry.resource)).collect();
                suggestions.insert(text.to_owned(), suggest(text, known));
            }
            let mut problem = Problem::new(format!("no resource has the {what} `{text}`"));
            problem.help = suggestions.get(text).cloned();
            Some(problem)
        };
        for name in resource.depends_on.iter().map(Fragment::node) {
            let meant = meant(by_name, name.text(), target);
            entries[index].depends_on.extend(meant.iter().map(|(_, other)| other));
            if meant.is_empty()
                && let Some(problem) = not_found(name.text(), "id or uri", entries)
            {
                form.report(name.place(problem));
            }
        }

        let Some(later) = &resource.later else { continue };
        let mut reads = Vec::new();
        for id in later.deferred.ids() {
            let problem = match meant(by_name, id, target) {
                [] => not_found(id, "id", entries),
                [(one, _), .., (other, _)] if one != other => Some(
                    Problem::new(format!("`live.{id}` is on several targets"))
                        .help("give the one to read an id of its own"),
                ),
                [(_, read), ..] => {
                    reads.push((id.clone(), *read));
                    None
                }
            };
            if let Some(problem) = problem {
                form.report(resource.problem_at("config", problem));
            }
        }
        for uri in later.deferred.uris() {
            let mut own =
                meant(by_name, uri, target).iter().filter(|it| it.0 == target && it.1 != index);
            reads.extend(own.next().map(|(_, read)| (uri.to_owned(), *read)));
        }
        entries[index].depends_on.extend(reads.iter().map(|(_, read)| *read));
        entries[index].reads = reads;
    }
    report_cycles(entries, form);
}

/// The entries that are to stay, numbered again.
pub(super) fn keep(entries: PerEntry<Entry>, is_kept: &PerEntry<bool>) -> PerEntry<Entry> {
    let mut ids = (0..).map(EntryId);
    let new_id: PerEntry<_> = is_kept.map(|is_kept| if *is_kept { ids.next() } else { None });
    let mut kept = PerEntry::default();
    for (mut entry, _) in entries.into_iter().zip(is_kept.iter()).filter(|(_, is_kept)| **is_kept) {
        entry.depends_on = entry.depends_on.into_iter().filter_map(|it| new_id[it]).collect();
        entry.reads =
            entry.reads.into_iter().filter_map(|(name, it)| Some((name, new_id[it]?))).collect();
        kept.push(entry);
    }
    kept
}

/// For each id and each spelling of a URI, the targets and entries that have it, in order.
type ByName = HashMap<String, Vec<(TargetId, EntryId)>>;

/// A name on the resource's own target is meant before the same name elsewhere.
fn meant<'n>(by_name: &'n ByName, name: &str, target: TargetId) -> &'n [(TargetId, EntryId)] {
    let Some(named) = by_name.get(name).or_else(|| by_name.get(&loosely(name))) else { return &[] };
    let near = &named[named.partition_point(|it| it.0 < target)..];
    let near = &near[..near.partition_point(|it| it.0 == target)];
    if near.is_empty() { named } else { near }
}

fn by_name(entries: &PerEntry<Entry>) -> ByName {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for (index, Entry { target, resource, .. }) in entries.with_ids() {
        for name in [name(resource), &resource.uri, &resource.location.uri, &loosely(&resource.uri)]
        {
            by_name.entry(name.to_owned()).or_default().push((*target, index));
        }
    }
    for named in by_name.values_mut() {
        named.order();
        named.dedup();
    }
    by_name
}

fn refuse_repeated_ids(entries: &PerEntry<Entry>, form: &mut Form) {
    let mut places = HashMap::new();
    for Entry { target, resource, .. } in entries.iter() {
        let Some(id) = resource.id.as_ref().map(Fragment::node) else { continue };
        let first = *places.entry((target, id.text())).or_insert(id);
        if !std::ptr::eq(first.doc(), id.doc()) || first.index() != id.index() {
            let first = first.problem("").place();
            form.report(
                id.problem(format!("the id `{}` is already used at {first}", id.text()))
                    .help("give each resource its own"),
            );
        }
    }
}

/// A URI without its query or case, for when no resource has it as written.
fn loosely(uri: &str) -> String {
    crate::uri::loose_path(crate::uri::split_origin(uri).1).trim_end_matches('/').to_owned()
}

fn report_cycles(entries: &PerEntry<Entry>, form: &mut Form) {
    // Each may be as long as the manifest.
    const MOST_CYCLES: usize = 20;
    let (mut is_seen, mut is_on_path) = (entries.map(|_| false), entries.map(|_| false));
    let mut cycles = 0;
    for start in entries.ids() {
        // Each step of the path, with how many of its dependencies have been followed.
        let mut path = Vec::from_iter((!is_seen[start]).then_some((start, 0)));
        while let Some((at, followed)) = path.pop() {
            is_seen[at] = true;
            is_on_path[at] = false;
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
                let cause = if entries[at].reads.is_empty() { "`depends_on`" } else { "`live`" };
                let names: Vec<_> = cycle.map(|step| name(&entries[step].resource)).collect();
                let problem =
                    Problem::new(format!("{cause} forms a cycle: {}", names.join(" -> ")));
                let problem = entries[next].resource.problem_at("depends_on", problem);
                form.report(problem.help("drop one of these dependencies"));
            } else if !is_seen[next] {
                path.push((next, 0));
            }
        }
    }
}

fn name(resource: &Resource) -> &str {
    resource.id.as_ref().map_or(&resource.uri, |id| id.node().text())
}
