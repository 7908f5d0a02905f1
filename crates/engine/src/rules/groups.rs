//! Patterns that move through a document together.
//!
//! A place is made of a few groups. A name that one pattern singles out adds a group of its own
//! and shares the rest, so it costs the same however many other patterns are alive.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::exits::{Exits, Move};
use super::{Pattern, Rule};
use crate::members::Names;
use crate::path::Step;

/// An entry, and how many of its steps have matched. One more than all means "inside a match".
pub(super) type Progress = (usize, usize);

pub(super) struct Groups {
    /// Each rule's patterns, weakest first.
    entries: Vec<(Arc<Rule>, usize)>,
    groups: boxcar::Vec<Group>,
    by_progress: Mutex<HashMap<Arc<[Progress]>, usize>>,
}

pub(super) struct Group {
    /// Sorted.
    pub progress: Arc<[Progress]>,
    /// Those that have matched in full.
    pub holding: Box<[Progress]>,
    pub may_remove: bool,
    pub names_a_key: bool,
    pub forbids_a_member: bool,
    pub is_a_map: bool,
    /// For each kind of `Names`.
    exits: [OnceLock<Box<Exits>>; 3],
    /// What is left of it after any member, and after any element.
    member: OnceLock<Option<usize>>,
    element: OnceLock<Option<usize>>,
}

impl Groups {
    pub(super) fn new(entries: Vec<(Arc<Rule>, usize)>) -> Self {
        Self { entries, groups: boxcar::Vec::new(), by_progress: Mutex::default() }
    }

    pub(super) fn get(&self, id: usize) -> &Group {
        &self.groups[id]
    }

    pub(super) fn rule(&self, entry: usize) -> &Rule {
        &self.entries[entry].0
    }

    pub(super) fn pattern(&self, entry: usize) -> &Pattern {
        let (rule, at) = &self.entries[entry];
        &rule.patterns[*at]
    }

    pub(super) fn next_step(&self, (entry, matched): Progress) -> Option<&Step> {
        self.pattern(entry).steps.get(matched)
    }

    /// The patterns that start at the root of the vendor's data model, or those that do not.
    pub(super) fn start(&self, in_model: bool) -> Option<usize> {
        let entries =
            (0..self.entries.len()).filter(|at| self.pattern(*at).is_in_model == in_model);
        self.intern(entries.map(|entry| (entry, 0)).collect())
    }

    /// What is left of these groups after a move, whatever its name or key.
    pub(super) fn passing(&self, ids: &[usize], by: Move<'_>) -> impl Iterator<Item = usize> {
        ids.iter().filter_map(move |id| {
            let group = self.get(*id);
            let known = if matches!(by, Move::Member(_)) { &group.member } else { &group.element };
            *known.get_or_init(|| self.intern(self.advance(&group.progress, by)))
        })
    }

    /// The patterns that a move's name or key lets on, as a group.
    pub(super) fn singled_out(&self, ids: &[usize], by: Move<'_>, names: Names) -> Option<usize> {
        let mut taken = Vec::new();
        for group in ids.iter().map(|id| self.get(*id)) {
            let exits = group.exits[names as usize].get_or_init(|| {
                let steps =
                    group.progress.iter().filter_map(|it| Some((self.next_step(*it)?, *it)));
                Box::new(Exits::new(steps, names))
            });
            let found = exits.taken(by, |(entry, matched)| &self.pattern(entry).steps[matched]);
            taken.extend(found.into_iter().map(|(entry, matched)| (entry, matched + 1)));
        }
        self.intern(taken)
    }

    /// Moves on the patterns that any member, or any element, lets on.
    fn advance(&self, progress: &[Progress], by: Move<'_>) -> Vec<Progress> {
        let mut next = Vec::new();
        for &(entry, matched) in progress {
            let steps = &self.pattern(entry).steps;
            match steps.get(matched) {
                Some(Step::AnyDepth) => next.push((entry, matched)),
                Some(Step::AnyOne) => next.push((entry, matched + 1)),
                Some(Step::AnyElement) if matches!(by, Move::Element(_)) => {
                    next.push((entry, matched + 1));
                }
                None if self.rule(entry).facts.iter().any(|it| it.fact.is_inherited()) => {
                    next.push((entry, steps.len() + 1));
                }
                _ => {}
            }
        }
        next
    }

    /// Lets each `**` also stand for no step at all.
    fn close(&self, progress: &mut Vec<Progress>) {
        let mut at = 0;
        while let Some(&(entry, matched)) = progress.get(at) {
            if let Some(Step::AnyDepth) = self.next_step((entry, matched)) {
                progress.push((entry, matched + 1));
            }
            at += 1;
        }
        // It comes in a few sorted runs, which this sort merges.
        progress.sort();
        progress.dedup();
    }

    /// `None` if no pattern is alive.
    fn intern(&self, mut progress: Vec<Progress>) -> Option<usize> {
        if progress.is_empty() {
            return None;
        }
        self.close(&mut progress);
        let mut known = self.by_progress.lock().unwrap_or_else(PoisonError::into_inner);
        let add = |progress: &Arc<[Progress]>| self.groups.push(self.group(progress));
        Some(*known.entry(progress.into()).or_insert_with_key(add))
    }

    fn group(&self, progress: &Arc<[Progress]>) -> Group {
        let waiting = || progress.iter().copied().filter(|it| self.next_step(*it).is_some());
        let removes = |entry| self.rule(entry).facts.iter().any(|it| it.fact.removes());
        Group {
            progress: Arc::clone(progress),
            holding: progress.iter().copied().filter(|it| self.next_step(*it).is_none()).collect(),
            may_remove: waiting().any(|(entry, _)| removes(entry)),
            names_a_key: waiting().any(|it| matches!(self.next_step(it), Some(Step::Key(_)))),
            forbids_a_member: waiting().any(|it| self.forbids_a_member(it)),
            is_a_map: waiting().any(|it| self.waits_for_a_free_name(it)),
            exits: Default::default(),
            member: OnceLock::new(),
            element: OnceLock::new(),
        }
    }

    fn forbids_a_member(&self, (entry, matched): Progress) -> bool {
        let steps = &self.pattern(entry).steps;
        self.rule(entry).is_a_removal()
            && matches!(steps[matched], Step::Name(_))
            && !steps.contains(&Step::AnyDepth)
    }

    fn waits_for_a_free_name(&self, (entry, matched): Progress) -> bool {
        let Pattern { steps, is_in_model, .. } = self.pattern(entry);
        // A data model names every member.
        !is_in_model
            && matched + 1 == steps.len()
            && matches!(&steps[..], [.., Step::Name(_) | Step::Names(_), Step::Names(last)]
                if last.literal_length() == 0)
    }
}
