//! Turning the walk's decisions into findings and marks.

use std::cmp::Ordering;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::marks::{Fate, Outcome};
use super::trail::{At, Labels};
use super::{Flow, Mode, Stop, Walk};
use crate::copy::Copier;
use crate::custom::Side;
use crate::doc::Node;
use crate::finding::{Finding, Verdict};
use crate::rules::fact::{Unmentioned, Updatable};
use crate::rules::{Place, Topic};
use crate::scalar::{boolean, order_numbers};
use crate::shapes::{self, Hint};

/// Past this many, the elements in which one field was not compared are listed as `[*]`.
const MOST_LISTED_ELEMENTS: usize = 3;

/// A wanted and a live value, as a finding shows them.
type Shown = (Option<Value>, Option<Value>);

/// For each path with `[*]` and reason, the first findings that it would stand for.
pub(super) type Repeats = HashMap<(String, &'static str), Vec<usize>>;

impl Walk<'_> {
    /// A wanted value that differs from the live one.
    pub(super) fn change(&mut self, want: Node<'_>, have: Option<Node<'_>>, at: &At<'_>) -> Flow {
        let is_written = self.judge(Some(want), have, at)?;
        self.mark_want(want, if is_written { Outcome::Changed } else { Outcome::Live });
        Ok(())
    }

    /// Reports a difference, and returns whether a write will mend it.
    pub(super) fn judge(
        &mut self,
        want: Option<Node<'_>>,
        have: Option<Node<'_>>,
        at: &At<'_>,
    ) -> Result<bool, Stop> {
        self.stop_trial()?;
        if let (None, Some(have)) = (want, have)
            && at.facts().unmentioned != Some(Unmentioned::Forbid)
            && !self.is_visible(have, at)
        {
            return Ok(false);
        }
        let facts = at.facts();
        let is_written = self.is_creating
            || match facts.updatable {
                Updatable::Yes => true,
                Updatable::No => false,
                Updatable::Upward => goes_up(want, have),
            };
        self.changes += usize::from(is_written);
        if self.mode == Mode::Report {
            let (reason, topic) = match (want, have) {
                (None, _) => ("removed", Topic::Unmentioned),
                (_, None) => ("added", Topic::Other),
                _ => ("value", Topic::Other),
            };
            let (verdict, why) = match topic {
                _ if !is_written => (Verdict::NotUpdatable, facts.why(Topic::Updatable)),
                Topic::Other => (Verdict::Changed, None),
                topic => (Verdict::Changed, facts.why(topic)),
            };
            let values = self.shown_pair(want, have, at);
            self.record(at, verdict, values, reason, why.map(|why| &**why));
        }
        Ok(is_written)
    }

    /// A read-only value that is wanted otherwise than it is.
    #[cold]
    pub(super) fn contradiction(&mut self, want: Node<'_>, have: Option<Node<'_>>, at: &At<'_>) {
        self.mark_want(want, Outcome::Omit);
        if self.mode == Mode::Report {
            let values = (Some(want.to_value()), have.map(Node::to_value));
            let why = at.facts().why(Topic::ReadOnly).map(|why| &**why);
            self.record(at, Verdict::NotUpdatable, values, "value", why);
        }
    }

    /// A value that is spelled differently but means the same.
    #[inline]
    pub(super) fn same(
        &mut self,
        want: Option<Node<'_>>,
        have: Option<Node<'_>>,
        reason: &str,
        why: Option<&Arc<str>>,
        at: &At<'_>,
    ) {
        if self.explains() {
            let values = self.shown_pair(want, have, at);
            self.record(at, Verdict::Same, values, reason, why.map(|why| &**why));
        }
    }

    /// A value that is not compared.
    pub(super) fn skip(
        &mut self,
        want: Node<'_>,
        outcome: Outcome,
        reason: &'static str,
        why: Option<&Arc<str>>,
        at: &At<'_>,
    ) {
        self.mark_want(want, outcome);
        if self.mode != Mode::Report {
            return;
        }
        let listed = self.repeats.entry((at.path(Labels::None, self.scalars), reason)).or_default();
        if listed.len() <= MOST_LISTED_ELEMENTS {
            listed.push(self.findings.len());
            self.record(at, Verdict::NotCompared, (None, None), reason, why.map(|why| &**why));
        }
    }

    pub(super) fn record(
        &mut self,
        at: &At<'_>,
        verdict: Verdict,
        (want, have): Shown,
        reason: &str,
        why: Option<&str>,
    ) {
        if self.mode == Mode::Report {
            let (path, why) = (at.path(Labels::All, self.scalars), why.map(str::to_owned));
            // A list's key may be a URL with a signature.
            let path = shapes::hide_credentials(&path, &mut self.secrets).unwrap_or(path);
            let is_lone_element = at.as_element().is_some() && want.is_some() != have.is_some();
            let list = at
                .step
                .filter(|_| is_lone_element)
                .map(|(list, _)| list.path(Labels::All, self.scalars));
            self.findings.push(Finding {
                path,
                verdict,
                have,
                want,
                reason: reason.into(),
                why,
                list,
            });
        }
    }

    pub(super) fn take_findings(&mut self) -> Vec<Finding> {
        let mut findings: Vec<_> = self.findings.drain(..).map(Some).collect();
        for ((every, _), listed) in
            self.repeats.drain().filter(|it| it.1.len() > MOST_LISTED_ELEMENTS)
        {
            listed[1..].iter().for_each(|index| findings[*index] = None);
            findings[listed[0]].iter_mut().for_each(|first| first.path.clone_from(&every));
        }
        findings.into_iter().flatten().collect()
    }

    pub(super) fn shown_pair(
        &mut self,
        want: Option<Node<'_>>,
        have: Option<Node<'_>>,
        at: &At<'_>,
    ) -> Shown {
        let hint = at.hint();
        (
            want.map(|want| self.shown(want, Side::Want, at.place, hint)),
            have.map(|have| self.shown(have, Side::Have, at.place, hint)),
        )
    }

    pub(super) fn shown(
        &mut self,
        node: Node<'_>,
        side: Side,
        place: Place<'_>,
        hint: Hint,
    ) -> Value {
        Copier::shown(side, &mut self.secrets).hinted(hint).copy(node, place).unwrap_or_default()
    }

    #[inline]
    pub(super) fn explains(&self) -> bool {
        self.is_explaining && self.mode == Mode::Report
    }

    #[inline]
    pub(super) fn stop_trial(&self) -> Flow {
        if self.mode == Mode::Trial { Err(Stop::Differs) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn mark_want(&mut self, want: Node<'_>, outcome: Outcome) {
        if let Some(marks) = &mut self.marks {
            marks.set_outcome(want, outcome);
        }
    }

    #[inline]
    pub(super) fn mark_have(&mut self, have: Node<'_>, fate: Fate) {
        if let Some(marks) = &mut self.marks {
            marks.set_fate(have, fate);
        }
    }

    pub(super) fn fail(&self, message: String, at: &At<'_>) -> Stop {
        Stop::Failed(format!("{}: {message}", at.path(Labels::All, self.scalars)))
    }
}

fn goes_up(want: Option<Node<'_>>, have: Option<Node<'_>>) -> bool {
    let (Some(want), Some(have)) = (want, have) else { return want.is_some() };
    match order_numbers(want.text(), have.text()) {
        Some(order) => order == Ordering::Greater,
        None => boolean(want.text()) == Some(true),
    }
}
