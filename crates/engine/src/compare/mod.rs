//! The walk that compares `want` with `have`.
//!
//! One walk yields every finding. Run again with [`Marks`], it records what a write must hold, so
//! the body comes from the same decisions as the plan.

mod additions;
mod comparator;
mod index;
mod join;
mod key;
mod leftovers;
mod likeness;
mod list;
mod marks;
mod named;
mod object;
mod pairing;
mod plain;
mod repeats;
mod report;
mod secrets;
mod trail;
mod uncompared;
mod unmentioned;
mod visibility;

use foldhash::quality::RandomState;
pub(crate) use key::ListKey;
pub use marks::Additions;
pub(crate) use marks::{Fate, Marks, Outcome};
pub(crate) use visibility::Visibility;

pub(crate) use unmentioned::{Extra, extra_element};

use self::trail::{At, Crumb, Holders};
use self::uncompared::Uncompared;
use crate::custom::Side;
use crate::doc::{Node, Shape};
use crate::finding::Finding;
use crate::resource::{Sending, UncheckedSecret};
use crate::rules::fact::{ReadOnly, Secret, Unmentioned};
use crate::rules::{Facts, Place, Topic};
use crate::scalar::Scalars;
use crate::shapes::Hint;

pub(crate) struct Walk<'a> {
    scalars: Scalars<'a>,
    root: Place<'a>,
    have_root: Option<Node<'a>>,
    mode: Mode,
    /// Nothing is live yet, so every value is written and none is too late to set.
    pub is_creating: bool,
    pub is_explaining: bool,
    pub rotates_secrets: bool,
    pub sending: Sending,
    pub allows_holes: bool,
    pub unchecked: Vec<UncheckedSecret>,
    /// There is no `config`, so nothing is managed but what `remove` names.
    pub removes_only_named: bool,
    /// Differences that a write will mend.
    changes: usize,
    findings: Vec<Finding>,
    repeats: report::Repeats,
    /// The text of every secret met, so that it can be kept out of error messages too.
    pub secrets: Vec<String>,
    pub visibility: Visibility,
    marks: Option<Marks<'a>>,
    /// A stack of the live members that the objects being walked have accounted for.
    claims: Vec<usize>,
    hashes: RandomState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mode {
    Report,
    /// Decides as usual, without findings.
    Silent,
    /// Stops at the first difference, and leaves no trace.
    Trial,
}

enum Stop {
    Differs,
    Failed(String),
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self::Failed(message)
    }
}

type Flow = Result<(), Stop>;

impl<'a> Walk<'a> {
    pub(crate) fn new(root: Place<'a>, scalars: Scalars<'a>) -> Self {
        Self {
            scalars,
            root,
            have_root: None,
            mode: Mode::Report,
            is_creating: false,
            is_explaining: false,
            rotates_secrets: false,
            sending: Sending::default(),
            allows_holes: false,
            unchecked: Vec::new(),
            removes_only_named: false,
            changes: 0,
            findings: Vec::new(),
            repeats: report::Repeats::default(),
            secrets: Vec::new(),
            visibility: Visibility::Everything,
            marks: None,
            claims: Vec::new(),
            hashes: RandomState::default(),
        }
    }

    pub(crate) fn findings(
        &mut self,
        want: Node<'a>,
        have: Option<Node<'a>>,
    ) -> Result<Vec<Finding>, String> {
        self.run(want, have).map(|()| self.take_findings())
    }

    /// Walks again, and records its decisions. With `additions`, also what an undo has to remove.
    pub(crate) fn marks(
        &mut self,
        want: Node<'a>,
        have: Option<Node<'a>>,
        additions: Option<Additions>,
    ) -> Result<Marks<'a>, String> {
        let mut marks = Marks::new(want, have);
        marks.additions = additions;
        self.mode = Mode::Silent;
        self.marks = Some(marks);
        self.run(want, have)?;
        Ok(self.marks.take().unwrap_or_else(|| Marks::new(want, have)))
    }

    /// Whether a live value holds anything but defaults and read-only data.
    pub(crate) fn is_configured(&mut self, have: Node<'a>) -> bool {
        let root = At::root(self.root);
        self.differs(|walk| walk.unmentioned(have, true, &root).map(drop))
    }

    fn run(&mut self, want: Node<'a>, have: Option<Node<'a>>) -> Result<(), String> {
        self.have_root = have;
        match self.value(want, have, &At::root(self.root)) {
            Err(Stop::Failed(message)) => Err(message),
            Ok(()) | Err(Stop::Differs) => Ok(()),
        }
    }

    /// Whether `walk` meets any difference. A failure counts as one: the real walk reports it.
    fn differs(&mut self, walk: impl FnOnce(&mut Self) -> Flow) -> bool {
        let outer = (self.mode, self.marks.take(), self.claims.len());
        self.mode = Mode::Trial;
        let differs = walk(self).is_err();
        self.mode = outer.0;
        self.marks = outer.1;
        self.claims.truncate(outer.2);
        differs
    }

    fn value(&mut self, want: Node<'_>, have: Option<Node<'_>>, at: &At<'_>) -> Flow {
        // A null element is a value: `[null]` is how YANG spells a flag.
        let have = have.filter(|have| !have.is_null() || at.as_element().is_some());
        if let Some(marks) = &mut self.marks {
            marks.set_partner(want, have);
        }
        if self.settle_uncompared(want, have, at)? {
            return Ok(());
        }
        let changes = self.changes;
        let is_template =
            secrets::is_template(want) && !have.is_some_and(|it| want.is_identical(it));
        if !(is_template && self.by_template(want, have, at)?) {
            self.by_rules(want, have, at)?;
        }
        if self.changes > changes {
            self.mark_want(want, Outcome::Changed);
            if let (None, Some((_, Crumb::Member(_, Holders { have: Some(_), .. })))) =
                (have, at.step)
            {
                self.mark_new_member(want, at);
            }
        }
        Ok(())
    }

    #[inline]
    fn by_rules(&mut self, want: Node<'_>, have: Option<Node<'_>>, at: &At<'_>) -> Flow {
        match &at.facts().comparator {
            Some(name) if !have.is_some_and(|have| want.is_identical(have)) => {
                self.by_comparator(name, want, have, at)
            }
            _ => self.by_default(want, have, at),
        }
    }

    /// Deals with a value that cannot be compared as usual, and returns whether it was one.
    #[inline]
    fn settle_uncompared(
        &mut self,
        want: Node<'_>,
        have: Option<Node<'_>>,
        at: &At<'_>,
    ) -> Result<bool, Stop> {
        let facts = at.facts();
        if facts.unmentioned == Some(Unmentioned::Forbid) {
            return Err(self.fail(SET_AND_REMOVED.into(), at));
        }
        if facts.secret_for(want) != Secret::No && self.mode != Mode::Trial {
            self.shown(want, Side::Want, at.place, Hint::None);
        }
        let (outcome, reason, why) = match Uncompared::of(want, have, at, self.is_creating) {
            None => return Ok(false),
            Some(Uncompared::Secret(topic)) => {
                self.skip_secret(want, have, facts.why(topic), at);
                return Ok(true);
            }
            Some(Uncompared::Null) => (Outcome::Live, "null", None),
            Some(Uncompared::ReadOnly)
                if facts.read_only == ReadOnly::Checked
                    && facts.secret == Secret::No
                    && !want.is_container()
                    && have.is_some_and(|it| !want.is_identical(it)) =>
            {
                self.contradiction(want, have, at);
                return Ok(true);
            }
            Some(Uncompared::ReadOnly) => (Outcome::Omit, "read-only", facts.why(Topic::ReadOnly)),
            Some(Uncompared::WriteOnly) => {
                (Outcome::AsWritten, "write-only", facts.why(Topic::WriteOnly))
            }
            Some(Uncompared::Ignored { is_sent }) => (
                if is_sent { Outcome::AsWritten } else { Outcome::Live },
                "ignored",
                facts.why(Topic::Comparison),
            ),
        };
        self.skip(want, outcome, reason, why, at);
        Ok(true)
    }

    /// The comparison that holds where no comparator does.
    fn by_default(&mut self, want: Node<'_>, have: Option<Node<'_>>, at: &At<'_>) -> Flow {
        let facts = at.facts();
        let Some(have) = have else { return self.against_absent(want, at) };
        match (want.shape(), have.shape()) {
            (Shape::Object, Shape::Object) => return self.object(want, Some(have), at),
            (Shape::List, Shape::List) => return self.list(want, Some(have), at),
            _ if want.is_container() || have.is_container() => {}
            _ if want.is_identical(have) => return Ok(()),
            _ => {
                let by = self.scalars.same_by(&facts.comparisons, want, have);
                if let Some(by) = by.map_err(|message| self.fail(message, at))? {
                    if self.explains() {
                        self.same(
                            Some(want),
                            Some(have),
                            by.name(),
                            facts.why(Topic::Comparison),
                            at,
                        );
                    }
                    return Ok(());
                }
            }
        }
        if is_cleared(want, facts) && (is_cleared(have, facts) || self.is_default(have, at)) {
            self.same(Some(want), Some(have), "unset", facts.why(Topic::Unset), at);
            Ok(())
        } else if want.is_container() && is_cleared(have, facts) {
            self.against_absent(want, at)
        } else if [want.shape(), have.shape()].contains(&Shape::List)
            && (facts.takes_single || is_cleared(want, facts))
        {
            self.list(want, Some(have), at)
        } else {
            self.change(want, Some(have), at)
        }
    }

    fn against_absent(&mut self, want: Node<'_>, at: &At<'_>) -> Flow {
        let facts = at.facts();
        if !self.is_creating {
            let default = facts.default.as_ref().map(|default| default.root());
            if default.is_some_and(|it| !self.differs(|walk| walk.by_default(want, Some(it), at))) {
                self.same(Some(want), None, "default", facts.why(Topic::Default), at);
                return Ok(());
            }
            if facts.is_unset(want) {
                self.same(Some(want), None, "unset", facts.why(Topic::Unset), at);
                return Ok(());
            }
        }
        match want.shape() {
            Shape::Object if want.descendants() > 0 || at.step.is_none() => {
                self.object(want, None, at)
            }
            Shape::List if want.descendants() > 0 => self.list(want, None, at),
            _ => self.change(want, None, at),
        }
    }
}

const SET_AND_REMOVED: &str = "it is both in `config` and in `remove`; drop one of them";

/// Whether a value says "nothing here". `false` may equal an absent flag, but no other value.
fn is_cleared(value: Node<'_>, facts: &Facts) -> bool {
    value.shape() != Shape::Boolean && facts.is_unset(value)
}
