//! What one target's writes mean for each other, and for what the manifest does not have.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use trueup_doc::PENDING;
use trueup_sdk::{self as sdk, Write};

use super::{Intent, Planned, Warning};
use crate::connect::{Note, Run, TARGETS_AT_ONCE, parallel};
use crate::manifest::{ById, EntryId, PerTarget, Spec, TargetId, by_id};

pub(super) fn check(run: &Run<'_>, planned: &mut Planned) {
    let writes = run.by_target(planned.writes());
    let busy: Vec<_> = writes.with_ids().filter(|(_, writes)| !writes.is_empty()).collect();
    if !busy.is_empty() {
        let by_id = by_id(&run.entries);
        let find = |(target, writes): &(TargetId, &Vec<EntryId>)| {
            let ties = Ties { run, planned, target: *target, by_id: &by_id };
            let warnings = [ties.missing(writes), ties.in_use(writes)].concat();
            (warnings, ties.remarks(writes))
        };
        for (warnings, notes) in parallel::map(&busy, TARGETS_AT_ONCE, find) {
            for (entry, warning) in warnings {
                planned.steps[entry].findings.warnings.push(warning);
            }
            planned.notes.extend(notes);
        }
    }
    let has_work = |target: &TargetId| {
        !writes[*target].is_empty() || !planned.leftovers[*target].tasks.is_empty()
    };
    let pushing: Vec<_> = writes.ids().filter(has_work).collect();
    let changes_what_is_synced =
        writes.map(|writes| writes.iter().any(|it| !planned.steps[*it].findings.is_own_to_unit));
    for (target, error) in rival_pushes(run, &pushing, &changes_what_is_synced) {
        // Each write is an error of its own, since keeping going must not make any of them.
        for entry in &writes[target] {
            planned.steps[*entry].intent = Intent::Unknown(error.clone());
        }
        if writes[target].is_empty() {
            planned.notes.push(Note::error(run.target(target), error));
        }
    }
}

/// A warning is only a courtesy, since the target refuses such a write by itself. So a read that
/// fails here is passed over.
struct Ties<'t> {
    run: &'t Run<'t>,
    planned: &'t Planned,
    target: TargetId,
    by_id: &'t ById<'t>,
}

impl Ties<'_> {
    fn entries<'i>(&'i self, id: &'i str) -> impl Iterator<Item = EntryId> + 'i {
        let origin = self.run.target(self.target).origin;
        self.by_id.get(&(origin, id)).into_iter().flatten().copied()
    }

    fn missing(&self, writes: &[EntryId]) -> Vec<(EntryId, Warning)> {
        let is_wanted =
            |id: &String| self.entries(id).any(|it| !self.run.entries[it].resource.is_absent);
        let mut open = Vec::new();
        for entry in writes {
            let needs = self.planned.steps[*entry].findings.needs.iter();
            let needs = needs
                .filter(|need| !need.name.contains(PENDING) && !need.ids.iter().any(is_wanted));
            open.extend(needs.map(|need| (*entry, need)));
        }
        let ids: BTreeSet<_> =
            open.iter().flat_map(|(_, need)| &need.ids).map(String::as_str).collect();
        let listed = match self.run.connection(self.target) {
            Ok(connection) if !ids.is_empty() => {
                connection.list_among(&Vec::from_iter(ids.clone()))
            }
            _ => return Vec::new(),
        };
        let Ok(listed) = listed else { return Vec::new() };
        let id_of = |it: sdk::Listed| match ids.contains(&*it.uri) {
            true => Some(it.uri),
            false => {
                Some(self.run.locate(self.target, Spec::present(&it.uri)).ok()?.location.id.clone())
            }
        };
        let live: HashSet<_> = listed.into_iter().filter_map(id_of).collect();

        let mut warnings = Vec::new();
        for (entry, need) in open {
            let found: Vec<_> = need.ids.iter().filter(|id| live.contains(*id)).collect();
            let fate = match found.first() {
                None => "which does not exist",
                Some(_) if found.iter().all(|id| self.entries(id).next().is_some()) => {
                    "which this plan deletes"
                }
                Some(_) => continue,
            };
            let message = format!("it refers to {}, {fate}", need.name);
            warnings.push((entry, Warning::of_resource("missing-reference", message)));
        }
        warnings
    }

    fn in_use(&self, writes: &[EntryId]) -> Vec<(EntryId, Warning)> {
        const MOST_NAMED: usize = 5;
        let (run, steps) = (self.run, &self.planned.steps);
        // A prune has already spared what is in use.
        let is_stated = |entry: &EntryId| {
            entry.0 < run.manifest.entries.len() || steps[*entry].is_half_of_replacement
        };
        let deletes = writes
            .iter()
            .copied()
            .filter(|it| steps[*it].intent == Intent::Delete && is_stated(it));
        let deletes: Vec<_> =
            deletes.map(|it| (it, &*run.entries[it].resource.location.id)).collect();
        let ids: Vec<_> = deletes.iter().map(|(_, id)| *id).collect();
        let users = match run.connection(self.target) {
            Ok(connection) if !ids.is_empty() => connection.users_of(&ids).unwrap_or_default(),
            _ => return Vec::new(),
        };
        // A user that is written too may be letting go of it.
        let mut written = HashSet::new();
        for location in writes.iter().map(|it| &run.entries[*it].resource.location) {
            written.extend(location.parents().iter().chain([&location.id]));
        }
        let mut by_used = HashMap::<_, Vec<_>>::new();
        for (used, user) in users.iter().filter(|(_, user)| !written.contains(user)) {
            by_used.entry(used.as_str()).or_default().push(user.as_str());
        }
        let mut warnings = Vec::new();
        for (entry, users) in
            deletes.iter().filter_map(|(entry, id)| Some((*entry, by_used.get(id)?)))
        {
            let mut named = users[..users.len().min(MOST_NAMED)].join(", ");
            if users.len() > MOST_NAMED {
                named += &format!(" and {} more", users.len() - MOST_NAMED);
            }
            warnings.push((
                entry,
                Warning::of_resource("in-use", format!("it is still used by {named}")),
            ));
        }
        warnings
    }

    fn remarks(&self, writes: &[EntryId]) -> Vec<Note> {
        let target = self.run.target(self.target);
        let description = target.vendor.description();
        if writes.len() == 1 || !(description.writes_together || description.merges_creates) {
            return Vec::new();
        }
        let writes: Vec<_> =
            writes.iter().map(|entry| self.planned.shown_write(self.run, *entry)).collect();
        let remarks = target.vendor.backend().remarks_on(&writes);
        remarks.into_iter().map(|it| Note::remark(target, it)).collect()
    }
}

/// Two units of one pair would each push their own changes over the other's.
fn rival_pushes(
    run: &Run<'_>,
    targets: &[TargetId],
    changes_what_is_synced: &PerTarget<bool>,
) -> BTreeMap<TargetId, String> {
    if targets.len() < 2 {
        return BTreeMap::new();
    }
    let groups =
        parallel::map(targets, TARGETS_AT_ONCE, |target| run.connection(*target)?.sync_group());
    let clash_with = |other: TargetId| {
        format!(
            "this and `{}` are units of one pair, and would sync over each other; make them one \
             target with both in its `url`, or apply one at a time",
            run.target(other).name
        )
    };
    let (mut first, mut errors, mut lone) = (HashMap::new(), BTreeMap::new(), Vec::new());
    for (&target, group) in targets.iter().zip(groups) {
        match group {
            Ok(Some(group)) => {
                let other = *first.entry(group).or_insert(target);
                if run.target(other).origin != run.target(target).origin {
                    errors.extend([(target, clash_with(other)), (other, clash_with(target))]);
                }
            }
            Ok(None) => lone.extend(changes_what_is_synced[target].then_some(target)),
            Err(error) => errors.extend([(target, error.message)]),
        }
    }

    // A unit that does not push would still have changes that the other's push overwrites.
    let pushers: HashMap<_, _> = first
        .iter()
        .flat_map(|(group, pusher)| group.split(' ').map(move |unit| (unit, *pusher)))
        .collect();
    lone.retain(|_| !pushers.is_empty());
    let units = parallel::map(&lone, TARGETS_AT_ONCE, |target| run.connection(*target)?.identity());
    for (&target, unit) in lone.iter().zip(units) {
        if let Some(&other) = unit.ok().flatten().and_then(|unit| pushers.get(&*unit))
            && run.target(other).origin != run.target(target).origin
        {
            errors.extend([(target, clash_with(other)), (other, clash_with(target))]);
        }
    }
    errors
}

impl Planned {
    /// The ids of the resources whose writes an entry's has to follow.
    pub(crate) fn follows(&self, run: &Run<'_>, entry: EntryId) -> Vec<String> {
        let needs = self.steps[entry].needs.iter().filter(|need| self.steps[**need].is_write());
        needs.map(|need| run.entries[*need].resource.location.id.clone()).collect()
    }

    /// An entry's write, with its secrets hidden.
    pub(crate) fn shown_write(&self, run: &Run<'_>, entry: EntryId) -> Write {
        let (step, mut write) = (&self.steps[entry], Write::default());
        write.location = run.entries[entry].resource.location.whole();
        write.action = match step.intent {
            Intent::Create => sdk::Action::Create,
            Intent::Delete => sdk::Action::Delete,
            _ => sdk::Action::Update,
        };
        for request in &step.findings.requests {
            let shown = request.shown();
            write.requests.push(sdk::Request::new(&shown.method, &shown.uri, shown.body));
        }
        write.follows = self.follows(run, entry);
        write
    }
}
