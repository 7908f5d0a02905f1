//! What the walk decided about each value, from which a body is built.

use std::num::NonZeroU32;

use serde_json::{Map, Value};

use crate::doc::Node;

/// What a write holds in place of a wanted value.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Outcome {
    /// The wanted value, merged with the live one.
    #[default]
    Same,
    /// The same, and it is or holds a change.
    Changed,
    /// The wanted value, which was not compared.
    AsWritten,
    /// The same, for a secret. It counts as a change if it is rotated.
    Secret {
        is_rotated: bool,
    },
    Live,
    Omit,
    /// A comparator's answer.
    Value(Value),
    Fields(Map<String, Value>),
}

/// What becomes of a live value in a write.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Fate {
    /// Stays if it is a member. An element stays only as a partner, or if it is `Kept`.
    #[default]
    Unseen,
    /// A wanted member stands for it.
    Claimed,
    Kept,
    /// Stays, less something inside it.
    Trimmed,
    Removed,
    /// Left out, which changes nothing.
    Dropped,
}

/// An index that takes no more room for being optional.
#[derive(Clone, Copy)]
struct Index(NonZeroU32);

impl Index {
    fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    fn get(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, Default)]
struct WantMark {
    partner: Option<Index>,
    is_list: bool,
    /// It is one of the members by which its element was paired.
    is_key: bool,
    /// A lone value is walked as a list, then as its element. This is its partner as a list.
    list_partner: Option<Index>,
    outcome: Option<Index>,
}

pub(crate) struct Marks<'a> {
    want_root: Node<'a>,
    have_root: Option<Node<'a>>,
    want: Vec<WantMark>,
    have: Vec<Fate>,
    outcomes: Vec<Outcome>,
    pub has_removals: bool,
    /// Collected only for an undo.
    pub additions: Option<Additions>,
}

/// What a write adds, by path.
#[derive(Debug, Clone, Default)]
pub struct Additions {
    /// What `remove` has to name.
    pub paths: Vec<String>,
    /// What `remove` cannot name.
    pub unnameable: Vec<String>,
    /// The changed lists that can be put back element by element.
    pub(crate) divisible_lists: Vec<String>,
    /// The merged lists whose new elements cannot be named, because their keys are secrets.
    pub(crate) secret_lists: Vec<String>,
    /// Those of the divisible lists that a `config` replaces whole, unless a rule keeps their other elements.
    pub replaced_lists: Vec<String>,
}

impl<'a> Marks<'a> {
    pub(crate) fn new(want_root: Node<'a>, have_root: Option<Node<'a>>) -> Self {
        let want = vec![WantMark::default(); want_root.descendants() + 1];
        let have = vec![Fate::Unseen; have_root.map_or(0, |have| have.descendants() + 1)];
        Self {
            want_root,
            have_root,
            want,
            have,
            outcomes: Vec::new(),
            has_removals: false,
            additions: None,
        }
    }

    pub(super) fn set_partner(&mut self, want: Node<'_>, have: Option<Node<'_>>) {
        let mark = self.of_mut(want);
        if std::mem::take(&mut mark.is_list) {
            mark.list_partner = mark.list_partner.or(mark.partner);
        }
        mark.partner = have.map(|have| Index::new(have.index()));
    }

    pub(super) fn set_is_list(&mut self, want: Node<'_>) {
        self.of_mut(want).is_list = true;
    }

    pub(super) fn set_is_key(&mut self, want: Node<'_>) {
        self.of_mut(want).is_key = true;
    }

    pub(crate) fn is_key(&self, want: Node<'_>) -> bool {
        self.of(want).is_key
    }

    pub(super) fn set_outcome(&mut self, want: Node<'_>, outcome: Outcome) {
        if self.of(want).outcome.is_none() {
            self.of_mut(want).outcome = Some(Index::new(self.outcomes.len()));
            self.outcomes.push(outcome);
        }
    }

    pub(super) fn set_fate(&mut self, have: Node<'_>, fate: Fate) {
        let first = self.have_root.map_or(0, Node::index);
        self.have[have.index() - first] = fate;
        self.has_removals |= fate == Fate::Removed;
    }

    pub(crate) fn partner(&self, want: Node<'_>) -> Option<Node<'a>> {
        Some(Node::new(self.have_root?.doc(), self.of(want).partner?.get()))
    }

    /// The live list in which a lone value was compared as an element.
    pub(crate) fn list_partner(&self, want: Node<'_>) -> Option<Node<'a>> {
        Some(Node::new(self.have_root?.doc(), self.of(want).list_partner?.get()))
    }

    /// Whether the value was compared as a list, even if it was not written as one.
    pub(crate) fn is_list(&self, want: Node<'_>) -> bool {
        self.of(want).is_list
    }

    pub(crate) fn outcome(&self, want: Node<'_>) -> &Outcome {
        self.of(want).outcome.map_or(&Outcome::Same, |at| &self.outcomes[at.get()])
    }

    pub(crate) fn fate(&self, have: Node<'_>) -> Fate {
        self.have[have.index() - self.have_root.map_or(0, Node::index)]
    }

    fn of(&self, want: Node<'_>) -> &WantMark {
        &self.want[want.index() - self.want_root.index()]
    }

    fn of_mut(&mut self, want: Node<'_>) -> &mut WantMark {
        &mut self.want[want.index() - self.want_root.index()]
    }
}
