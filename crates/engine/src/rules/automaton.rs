//! The rules of one resource type, compiled into something that is walked beside a document.
//!
//! A *place* is the set of patterns that are still alive after some steps. Places are made when
//! first reached and remember where each name led, so a list of 100,000 objects consults the
//! patterns once for each distinct name.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::exits::{Exits, Move};
use super::{Facts, Level, Pattern, Rule};
use crate::bytes::same_bytes;
use crate::members::Names;
use crate::path::Step;

/// Names remembered at a place. Any further ones are worked out each time.
const MEMO_SIZE: usize = 128;
const MEMO_PROBES: usize = 4;

pub(crate) struct Automaton {
    /// Each rule's patterns, weakest first.
    entries: Vec<(Arc<Rule>, usize)>,
    /// The patterns that start with `**` and a name. They wait for it at every place, so no state
    /// lists them: each would grow with their number.
    standing: Vec<Progress>,
    /// For each kind of `Names`.
    standing_exits: [OnceLock<Exits>; 3],
    may_remove_anywhere: bool,
    comparators: Arc<[String]>,
    states: boxcar::Vec<State>,
    by_progress: Mutex<HashMap<Vec<Progress>, usize>>,
    by_model_path: Mutex<HashMap<Vec<Step>, usize>>,
}

/// An entry, and how many of its steps have matched. One more than all means "inside a match".
pub(super) type Progress = (usize, usize);
type Memo = [OnceLock<(Box<str>, usize)>; MEMO_SIZE];

struct State {
    facts: Facts,
    progress: Vec<Progress>,
    may_remove: bool,
    names_a_key: bool,
    forbids_a_member: bool,
    members: OnceLock<Box<Memo>>,
    exits: OnceLock<Exits>,
    /// Where the patterns that single out a member or an element lead.
    by_taken: Mutex<HashMap<Vec<Progress>, usize>>,
    /// Where a member, and where an element, leads that no pattern singles out.
    member: OnceLock<usize>,
    element: OnceLock<usize>,
}

/// A position in a document, as the rules see it.
#[derive(Clone, Copy)]
pub(crate) struct Place<'r> {
    automaton: &'r Automaton,
    state: &'r State,
}

impl Automaton {
    /// Each rule comes with the specificity of its resource pattern that matched.
    pub(crate) fn new(rules: &[(&Arc<Rule>, (usize, usize))], comparators: Arc<[String]>) -> Self {
        let mut entries: Vec<_> = rules
            .iter()
            .flat_map(|(rule, resource)| {
                (0..rule.patterns.len()).map(move |at| (rule, at, *resource))
            })
            .collect();
        entries.sort_by(|(one, one_at, one_resource), (other, other_at, other_resource)| {
            let paths =
                || one.patterns[*one_at].specificity().cmp(other.patterns[*other_at].specificity());
            (authority(one).cmp(&authority(other)).then_with(paths))
                .then((one_resource, one.when.len()).cmp(&(other_resource, other.when.len())))
        });
        let standing = entries.iter().enumerate();
        let standing = standing.filter(|(_, (rule, at, _))| is_standing(&rule.patterns[*at]));
        Self {
            standing: standing.clone().map(|(entry, _)| (entry, 1)).collect(),
            standing_exits: Default::default(),
            may_remove_anywhere: standing.clone().any(|(_, (rule, ..))| removes(rule)),
            entries: entries.into_iter().map(|(rule, at, _)| (Arc::clone(rule), at)).collect(),
            comparators,
            states: boxcar::Vec::new(),
            by_progress: Mutex::default(),
            by_model_path: Mutex::default(),
        }
    }

    /// The place of a `config` that stands at `model_path` in the vendor's data model.
    pub(crate) fn root(&self, model_path: Vec<Step>) -> Place<'_> {
        let starts = |in_model: bool| {
            let entries = (0..self.entries.len()).filter(|at| !is_standing(self.pattern(*at)));
            entries.filter(move |at| self.pattern(*at).is_in_model == in_model).map(|at| (at, 0))
        };
        let mut roots = self.by_model_path.lock().unwrap_or_else(PoisonError::into_inner);
        let root = roots.entry(model_path).or_insert_with_key(|model_path| {
            let mut progress = self.close(starts(true).collect());
            for step in model_path {
                let by = if let Step::Name(name) = step {
                    Move::Member(name)
                } else {
                    Move::Element(&[])
                };
                let taken = self.taken(&self.exits(&progress, Names::Local), by);
                progress = self.along_with(self.advance(&progress, by), &taken);
            }
            progress.extend(starts(false));
            self.intern(self.close(progress))
        });
        self.place(*root)
    }

    #[inline]
    fn place(&self, id: usize) -> Place<'_> {
        Place { automaton: self, state: &self.states[id] }
    }

    fn pattern(&self, entry: usize) -> &Pattern {
        let (rule, at) = &self.entries[entry];
        &rule.patterns[*at]
    }

    fn next_step(&self, (entry, matched): Progress) -> Option<&Step> {
        self.pattern(entry).steps.get(matched)
    }

    fn exits(&self, progress: &[Progress], names: Names) -> Exits {
        Exits::new(progress.iter().filter_map(|it| Some((self.next_step(*it)?, *it))), names)
    }

    fn taken(&self, exits: &Exits, by: Move<'_>) -> Vec<Progress> {
        exits.taken(by, |(entry, matched)| &self.pattern(entry).steps[matched])
    }

    fn along_with(&self, mut progress: Vec<Progress>, taken: &[Progress]) -> Vec<Progress> {
        progress.extend(taken.iter().map(|(entry, matched)| (*entry, matched + 1)));
        self.close(progress)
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
                None if self.entries[entry].0.facts.iter().any(|it| it.fact.is_inherited()) => {
                    next.push((entry, steps.len() + 1));
                }
                _ => {}
            }
        }
        self.close(next)
    }

    /// Lets each `**` also stand for no step at all.
    fn close(&self, mut progress: Vec<Progress>) -> Vec<Progress> {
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
        progress
    }

    fn intern(&self, progress: Vec<Progress>) -> usize {
        let mut known = self.by_progress.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(progress).or_insert_with_key(|progress| self.states.push(self.state(progress)))
    }

    fn state(&self, progress: &[Progress]) -> State {
        let mut next_steps = progress.iter().filter_map(|&(entry, matched)| {
            Some((&self.entries[entry].0, self.pattern(entry).steps.get(matched)?))
        });
        let stated = progress.iter().flat_map(|&(entry, matched)| {
            let (rule, length) = (&self.entries[entry].0, self.pattern(entry).steps.len());
            let holding = rule.facts.iter().map(|stated| &stated.fact);
            holding
                .filter(move |fact| matched == length || matched > length && fact.is_inherited())
                .map(move |fact| (fact, &rule.why, matched > length))
        });
        State {
            facts: Facts::weigh(stated, &self.comparators),
            progress: progress.to_vec(),
            may_remove: self.may_remove_anywhere
                || next_steps.clone().any(|(rule, _)| removes(rule)),
            forbids_a_member: progress.iter().any(|&(entry, matched)| {
                let steps = &self.pattern(entry).steps;
                self.entries[entry].0.is_a_removal()
                    && matches!(steps.get(matched), Some(Step::Name(_)))
                    && !steps.contains(&Step::AnyDepth)
            }),
            names_a_key: next_steps.any(|(_, step)| matches!(step, Step::Key(_))),
            members: OnceLock::new(),
            exits: OnceLock::new(),
            by_taken: Mutex::default(),
            member: OnceLock::new(),
            element: OnceLock::new(),
        }
    }
}

fn is_standing(pattern: &Pattern) -> bool {
    !pattern.is_in_model
        && matches!(pattern.steps[..], [Step::AnyDepth, Step::Name(_) | Step::ExactName(_), ..])
}

fn removes(rule: &Rule) -> bool {
    rule.facts.iter().any(|it| it.fact.removes())
}

/// What decides between two rules before their paths do.
fn authority(rule: &Rule) -> (Level, u8) {
    match rule.level {
        Level::Generated => (Level::Plugin, 1),
        level => (level, if rule.resources.is_empty() { 0 } else { 2 }),
    }
}

impl<'r> Place<'r> {
    #[inline]
    pub(crate) fn facts(self) -> &'r Facts {
        &self.state.facts
    }

    /// Whether a rule may remove something inside, so that unmentioned values need a look.
    #[inline]
    pub(crate) fn may_remove(self) -> bool {
        self.state.may_remove
    }

    /// Whether a rule names an element here by its key.
    #[inline]
    pub(crate) fn names_a_key(self) -> bool {
        self.state.names_a_key
    }

    /// The keys that rules name elements by here.
    pub(crate) fn named_keys(self) -> impl Iterator<Item = &'r str> {
        self.state.progress.iter().filter_map(move |it| match self.automaton.next_step(*it)? {
            Step::Key(key) => Some(&**key),
            _ => None,
        })
    }

    /// Whether this is a map of free names, as a rule for `tags/*` shows `tags` to be.
    pub(crate) fn is_a_map(self) -> bool {
        self.state.progress.iter().any(|&(entry, matched)| {
            let Pattern { steps, is_in_model, .. } = self.automaton.pattern(entry);
            // A data model names every member.
            !is_in_model
                && matched + 1 == steps.len()
                && matches!(&steps[..], [.., Step::Name(_) | Step::Names(_), Step::Names(last)]
                    if last.literal_length() == 0)
        })
    }

    /// Whether `remove` names a member of this very value, which must then be an object.
    #[inline]
    pub(crate) fn forbids_a_member(self) -> bool {
        self.state.forbids_a_member
    }

    #[inline]
    pub(crate) fn member(self, name: &str) -> Self {
        let first = FixedState::default().hash_one(name) as usize % MEMO_SIZE;
        match self.state.members.get().and_then(|memo| memo[first].get()) {
            Some((known, id)) if same_bytes(known.as_bytes(), name.as_bytes()) => {
                self.automaton.place(*id)
            }
            _ => self.automaton.place(self.probe(name, first)),
        }
    }

    #[inline(never)]
    fn probe(self, name: &str, first: usize) -> usize {
        let memo =
            self.state.members.get_or_init(|| Box::new([const { OnceLock::new() }; MEMO_SIZE]));
        let after = || self.after(Move::Member(name));
        (first..first + MEMO_PROBES)
            .map(|slot| memo[slot % MEMO_SIZE].get_or_init(|| (name.into(), after())))
            .find(|(known, _)| same_bytes(known.as_bytes(), name.as_bytes()))
            .map_or_else(after, |(_, id)| *id)
    }

    /// The place of any element that no rule names by key.
    #[inline]
    pub(crate) fn element(self) -> Self {
        self.automaton.place(self.after_any(Move::Element(&[])))
    }

    /// The place of one element. Its labels are worked out only if a rule names a key.
    #[inline]
    pub(crate) fn labelled_element(self, labels: impl FnOnce() -> Vec<String>) -> Self {
        if !self.state.names_a_key {
            return self.element();
        }
        self.automaton.place(self.after(Move::Element(&labels())))
    }

    /// The rules, weakest first and each with its path as written, that hold here or else that
    /// are still alive.
    pub(crate) fn rules(
        self,
        must_hold: bool,
    ) -> impl DoubleEndedIterator<Item = (&'r Rule, &'r str)> {
        let mut alive = [&self.state.progress[..], &self.automaton.standing].concat();
        alive.sort();
        alive.into_iter().filter_map(move |(entry, matched)| {
            let (rule, pattern) =
                (&*self.automaton.entries[entry].0, self.automaton.pattern(entry));
            (!must_hold || matched >= pattern.steps.len()).then_some((rule, &*pattern.written))
        })
    }

    #[cold]
    fn after(self, by: Move<'_>) -> usize {
        let Self { automaton, state } = self;
        let names = state.facts.names;
        let exits = state.exits.get_or_init(|| automaton.exits(&state.progress, names));
        let standing = automaton.standing_exits[names as usize]
            .get_or_init(|| automaton.exits(&automaton.standing, names));
        let (any, mut taken) = (self.after_any(by), automaton.taken(exits, by));
        taken.extend(automaton.taken(standing, by));
        if taken.is_empty() {
            return any;
        }
        let mut known = state.by_taken.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(taken).or_insert_with_key(|taken| {
            automaton.intern(automaton.along_with(automaton.states[any].progress.clone(), taken))
        })
    }

    #[inline]
    fn after_any(self, by: Move<'_>) -> usize {
        let Self { automaton, state } = self;
        let known = if matches!(by, Move::Member(_)) { &state.member } else { &state.element };
        *known.get_or_init(|| automaton.intern(automaton.advance(&state.progress, by)))
    }
}
