//! The rules of one resource type, compiled into something that is walked beside a document.
//!
//! A *place* is the set of patterns that are still alive after some steps. Places are made when
//! first reached and remember where each name led, so a list of 100,000 objects consults the
//! patterns once for each distinct name.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::exits::Move;
use super::groups::{Group, Groups, Progress};
use super::{Facts, Level, Rule};
use crate::bytes::same_bytes;
use crate::members::Names;
use crate::path::Step;
use crate::sorting::Sorting;

/// Names remembered at a place. Any further ones are worked out each time.
const MEMO_SIZE: usize = 128;
const MEMO_PROBES: usize = 4;
/// A memo takes 4 KB, which a place that is passed only once does not repay.
const LOOK_UPS_BEFORE_MEMO: u32 = 32;

pub(crate) struct Automaton {
    groups: Groups,
    comparators: Arc<[String]>,
    states: boxcar::Vec<State>,
    known: Mutex<Known>,
    by_model_path: Mutex<HashMap<Vec<Step>, usize>>,
}

#[derive(Default)]
struct Known {
    states: HashMap<Arc<[usize]>, usize>,
    /// By the patterns that hold.
    facts: HashMap<Vec<Progress>, Arc<Facts>>,
}

type Memo = [OnceLock<(Box<str>, usize)>; MEMO_SIZE];

struct State {
    facts: Arc<Facts>,
    groups: Arc<[usize]>,
    may_remove: bool,
    names_a_key: bool,
    forbids_a_member: bool,
    look_ups: AtomicU32,
    members: OnceLock<Box<Memo>>,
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
        entries.order_by(|(one, one_at, one_resource), (other, other_at, other_resource)| {
            let paths =
                || one.patterns[*one_at].specificity().cmp(other.patterns[*other_at].specificity());
            (authority(one).cmp(&authority(other)).then_with(paths))
                .then((one_resource, one.when.len()).cmp(&(other_resource, other.when.len())))
        });
        let entries = entries.into_iter().map(|(rule, at, _)| (Arc::clone(rule), at));
        Self {
            groups: Groups::new(entries.collect()),
            comparators,
            states: boxcar::Vec::new(),
            known: Mutex::default(),
            by_model_path: Mutex::default(),
        }
    }

    /// The place of a `config` that stands at `model_path` in the vendor's data model.
    pub(crate) fn root(&self, model_path: Vec<Step>) -> Place<'_> {
        let mut roots = self.by_model_path.lock().unwrap_or_else(PoisonError::into_inner);
        let root = roots.entry(model_path).or_insert_with_key(|model_path| {
            let mut alive = Vec::from_iter(self.groups.start(true));
            for step in model_path {
                let by = if let Step::Name(name) = step {
                    Move::Member(name)
                } else {
                    Move::Element(&[])
                };
                let named = self.groups.singled_out(&alive, by, Names::Local);
                alive = self.groups.passing(&alive, by).chain(named).collect();
            }
            self.intern(alive.into_iter().chain(self.groups.start(false)))
        });
        self.place(*root)
    }

    #[inline]
    fn place(&self, id: usize) -> Place<'_> {
        Place { automaton: self, state: &self.states[id] }
    }

    fn intern(&self, groups: impl Iterator<Item = usize>) -> usize {
        let mut groups = Vec::from_iter(groups);
        groups.sort_unstable();
        groups.dedup();
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let Known { states, facts } = &mut *known;
        let add = |groups: &Arc<[usize]>| self.states.push(self.state(groups, facts));
        *states.entry(groups.into()).or_insert_with_key(add)
    }

    fn state(&self, ids: &Arc<[usize]>, facts: &mut HashMap<Vec<Progress>, Arc<Facts>>) -> State {
        let groups = || ids.iter().map(|id| self.groups.get(*id));
        let mut holding: Vec<_> = groups().flat_map(|group| &group.holding).copied().collect();
        holding.sort_unstable();
        holding.dedup();
        State {
            facts: Arc::clone(facts.entry(holding).or_insert_with_key(|it| self.weigh(it).into())),
            groups: Arc::clone(ids),
            may_remove: groups().any(|group| group.may_remove),
            names_a_key: groups().any(|group| group.names_a_key),
            forbids_a_member: groups().any(|group| group.forbids_a_member),
            look_ups: AtomicU32::new(0),
            members: OnceLock::new(),
            member: OnceLock::new(),
            element: OnceLock::new(),
        }
    }

    fn weigh(&self, holding: &[Progress]) -> Facts {
        let stated = holding.iter().flat_map(|&(entry, matched)| {
            let rule = self.groups.rule(entry);
            let is_inside = matched > self.groups.pattern(entry).steps.len();
            let facts = rule.facts.iter().map(|stated| &stated.fact);
            facts
                .filter(move |fact| !is_inside || fact.is_inherited())
                .map(move |fact| (fact, &rule.why, is_inside))
        });
        Facts::weigh(stated, &self.comparators)
    }
}

/// One object's names mostly differ in their length or at an end, and a hash of all would cost more.
#[inline]
fn memo_position(name: &str) -> usize {
    let bytes = name.as_bytes();
    let at = |position: usize| bytes.get(position).copied().map_or(0, usize::from);
    (bytes.len() * 29 + at(0) * 7 + at(bytes.len() / 2) * 17 + at(bytes.len().wrapping_sub(1)))
        % MEMO_SIZE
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
        let alive = self.alive(|group| if group.names_a_key { &group.progress } else { &[] });
        alive.into_iter().filter_map(move |it| match self.automaton.groups.next_step(it)? {
            Step::Key(key) => Some(&**key),
            _ => None,
        })
    }

    /// Whether this is a map of free names, as a rule for `tags/*` shows `tags` to be.
    pub(crate) fn is_a_map(self) -> bool {
        self.state.groups.iter().any(|id| self.automaton.groups.get(*id).is_a_map)
    }

    /// Whether `remove` names a member of this very value, which must then be an object.
    #[inline]
    pub(crate) fn forbids_a_member(self) -> bool {
        self.state.forbids_a_member
    }

    #[inline]
    pub(crate) fn member(self, name: &str) -> Self {
        let first = memo_position(name);
        match self.state.members.get().and_then(|memo| memo[first].get()) {
            Some((known, id)) if same_bytes(known.as_bytes(), name.as_bytes()) => {
                self.automaton.place(*id)
            }
            _ => self.automaton.place(self.probe(name, first)),
        }
    }

    #[inline(never)]
    fn probe(self, name: &str, first: usize) -> usize {
        let State { members, look_ups, .. } = self.state;
        let after = || self.after(Move::Member(name));
        if members.get().is_none()
            && look_ups.fetch_add(1, Ordering::Relaxed) < LOOK_UPS_BEFORE_MEMO
        {
            return after();
        }
        let memo = members.get_or_init(|| Box::new([const { OnceLock::new() }; MEMO_SIZE]));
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
        let groups = &self.automaton.groups;
        let mut alive =
            self.alive(|group| if must_hold { &group.holding } else { &group.progress });
        alive.dedup_by_key(|(entry, _)| *entry);
        alive.into_iter().map(|(entry, _)| (groups.rule(entry), &*groups.pattern(entry).written))
    }

    /// The chosen patterns of each group, weakest first.
    fn alive(self, choose: impl Fn(&Group) -> &[Progress]) -> Vec<Progress> {
        let groups = self.state.groups.iter().map(|id| self.automaton.groups.get(*id));
        let mut alive: Vec<_> = groups.flat_map(choose).copied().collect();
        alive.sort();
        alive.dedup();
        alive
    }

    #[cold]
    fn after(self, by: Move<'_>) -> usize {
        let Self { automaton, state } = self;
        match automaton.groups.singled_out(&state.groups, by, state.facts.names) {
            Some(named) => {
                automaton.intern(automaton.groups.passing(&state.groups, by).chain([named]))
            }
            None => self.after_any(by),
        }
    }

    #[inline]
    fn after_any(self, by: Move<'_>) -> usize {
        let Self { automaton, state } = self;
        let known = if matches!(by, Move::Member(_)) { &state.member } else { &state.element };
        *known.get_or_init(|| automaton.intern(automaton.groups.passing(&state.groups, by)))
    }
}
