//! Which targets are written as one, and which writes can go together.

use std::collections::{HashMap, HashSet};

use crate::connect::Run;
use crate::manifest::{EntryId, TargetId};
use crate::plan::{Intent, Planned, State};

/// How far ahead in the order to look for writes that can run beside the next one.
const LOOKAHEAD: usize = 256;
const MOST_MERGED: usize = 500;

/// One target, or several that are tied to each other.
#[derive(Default)]
pub(super) struct Group {
    /// All their entries, in order.
    pub sequence: Vec<EntryId>,
    /// Those of the targets that are to be finished even if they get no write.
    pub unfinished: Vec<TargetId>,
}

/// The groups that have anything to do. Targets are tied if one needs another's resource, or if
/// both write the same one.
pub(super) fn groups(run: &Run<'_>, planned: &Planned) -> Vec<Group> {
    let mut leaders: Vec<_> = run.manifest.targets.ids().collect();
    let mut tie = |one: TargetId, other: TargetId| {
        let (one, other) = (leaders[one.0], leaders[other.0]);
        if one != other {
            for leader in leaders.iter_mut().filter(|leader| **leader == one.max(other)) {
                *leader = one.min(other);
            }
        }
    };
    let mut writers = HashMap::new();
    for (entry, step) in run.entries.iter().zip(planned.steps.iter()) {
        for need in &step.needs {
            tie(entry.target, run.entries[*need].target);
        }
        if step.is_due() {
            let location = &entry.resource.location;
            let claim = (entry.origin, location.common.lock.as_ref().unwrap_or(&location.id));
            tie(entry.target, *writers.entry(claim).or_insert(entry.target));
        }
    }

    let mut groups = run.manifest.targets.map(|_| Group::default());
    for entry in &planned.sequence {
        groups[leaders[run.entries[*entry].target.0]].sequence.push(*entry);
    }
    for (target, leftover) in planned.leftovers.with_ids() {
        if !leftover.tasks.is_empty() && matches!(leftover.state, State::Waiting) {
            groups[leaders[target.0]].unfinished.push(target);
        }
    }
    let has_work = |group: &Group| {
        !group.unfinished.is_empty() || group.sequence.iter().any(|it| planned.steps[*it].is_due())
    };
    groups.into_iter().filter(has_work).collect()
}

/// How an entry's turn went.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    Succeeded,
    /// Because of this entry, which is itself or one that it needs.
    Failed(EntryId),
}

/// Keeps track of whose turn is over.
pub(super) struct Schedule<'s> {
    pub run: &'s Run<'s>,
    pub planned: &'s Planned,
    pub turns: HashMap<EntryId, Turn>,
}

impl Schedule<'_> {
    /// The entry that failed first among those that `entry` needs.
    pub(super) fn failed_need(&self, entry: EntryId) -> Option<EntryId> {
        self.planned.steps[entry].needs.iter().find_map(|need| match self.turns.get(need)? {
            Turn::Failed(first) => Some(*first),
            Turn::Succeeded => None,
        })
    }

    /// The first of `queue`, which is ready, and the later writes on its target that can go with
    /// it. One that `is_held` cannot.
    pub(super) fn batch(
        &self,
        queue: &[EntryId],
        is_held: impl Fn(EntryId) -> bool,
    ) -> Vec<EntryId> {
        let (entries, first) = (&self.run.entries, queue[0]);
        let is_open = |entry: &EntryId| {
            !self.turns.contains_key(entry) && entries[*entry].target == entries[first].target
        };
        let may_go = |entry: &EntryId| *entry == first || !is_held(*entry);
        let target = self.run.target_of(first);
        if target.vendor.description().writes_together {
            return self.in_sequence(queue.iter().copied().filter(is_open).take_while(may_go));
        }
        let creates_in = |entry: EntryId| {
            let is_create = self.planned.steps[entry].intent == Intent::Create;
            entries[entry].resource.location.common.collection.as_ref().filter(|_| is_create)
        };
        if target.vendor.description().merges_creates && creates_in(first).is_some() {
            let writes =
                queue.iter().copied().filter(is_open).filter(|it| self.planned.steps[*it].is_due());
            return self.side_by_side(
                writes.take_while(|it| creates_in(*it) == creates_in(first)),
                MOST_MERGED,
            );
        }
        let stage = |entry: EntryId| {
            (entries[entry].resource.is_absent, entries[entry].resource.location.common.tier)
        };
        let open = queue.iter().copied().take(LOOKAHEAD).filter(is_open);
        let writes = open.filter(|entry| self.planned.steps[*entry].is_due());
        let alike = writes.take_while(|entry| stage(*entry) == stage(first) && may_go(entry));
        self.side_by_side(alike, target.writers)
    }

    /// The writes up to the first that waits for something else, or repeats a resource.
    fn in_sequence(&self, open: impl Iterator<Item = EntryId>) -> Vec<EntryId> {
        let (mut batch, mut passed, mut ids) = (Vec::new(), HashSet::new(), HashSet::new());
        for entry in open {
            let step = &self.planned.steps[entry];
            let is_ready =
                step.needs.iter().all(|need| self.has_succeeded(*need) || passed.contains(need));
            if step.is_due() {
                // A live value is known only once its resource's write has been committed.
                let mut reads = self.run.entries[entry].reads.iter();
                let awaits_value = reads.any(|(_, read)| {
                    self.planned.steps[*read].is_due() && !self.has_succeeded(*read)
                });
                if !is_ready
                    || awaits_value
                    || !ids.insert(&self.run.entries[entry].resource.location.id)
                {
                    break;
                }
                batch.push(entry);
            }
            if is_ready && !step.has_failed() {
                passed.insert(entry);
            }
        }
        batch
    }

    /// Writes that wait for nothing, and share no resource or lock.
    fn side_by_side(&self, writes: impl Iterator<Item = EntryId>, most: usize) -> Vec<EntryId> {
        let (mut batch, mut held) = (Vec::new(), HashSet::new());
        for entry in writes {
            let location = &self.run.entries[entry].resource.location;
            let claims = || location.common.lock.iter().chain([&location.id]);
            let is_ready = self.planned.steps[entry].needs.iter().all(|it| self.has_succeeded(*it));
            if is_ready && !claims().any(|claim| held.contains(claim)) {
                held.extend(claims());
                batch.push(entry);
            }
            if batch.len() == most {
                break;
            }
        }
        batch
    }

    fn has_succeeded(&self, entry: EntryId) -> bool {
        self.turns.get(&entry) == Some(&Turn::Succeeded)
    }
}
