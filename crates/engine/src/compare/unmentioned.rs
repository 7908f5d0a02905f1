//! Live values that `want` does not mention: kept, unless a rule removes them.

use super::marks::Fate;
use super::trail::{At, Crumb, Holders};
use super::{Flow, Stop, Walk};
use crate::doc::{Doc, Node, Nodes, Shape};
use crate::finding::Verdict;
use crate::glob::Glob;
use crate::rules::fact::Unmentioned;
use crate::rules::{Facts, Topic};

/// Who put an extra element into a live list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extra {
    Configured,
    /// The service, which will do so again: it is left out of a write.
    ServerAdded,
    /// Something else that owns it: it stays in a write.
    Unmanaged,
}

pub(crate) fn extra_element(element: Node<'_>, list: &Facts) -> Extra {
    let fits = |patterns: &Doc| {
        patterns.root().elements().any(|pattern| {
            pattern.members().all(|(name, expected)| {
                let found = element.get(name).filter(|found| !found.is_container());
                found.is_some_and(|found| Glob::new(expected.text()).matches(found.text()))
            })
        })
    };
    if list.unmanaged.as_deref().is_some_and(fits) {
        Extra::Unmanaged
    } else if list.server_added.as_deref().is_some_and(fits) {
        Extra::ServerAdded
    } else {
        Extra::Configured
    }
}

impl Walk<'_> {
    /// Returns whether nothing of the member will be left. `removes` is its holder's fate.
    pub(super) fn unmentioned_member(
        &mut self,
        name: &str,
        have: Node<'_>,
        removes: bool,
        holders: Holders<'_>,
        holder: &At<'_>,
    ) -> Result<bool, Stop> {
        let place = holder.place.member(name);
        if let Some((field, inside)) = place.facts().unwrap(name, have) {
            let is_wanted = |want: Node<'_>| want.get(field).or(want.get(name)).is_some();
            if !holders.want.is_some_and(is_wanted) {
                return self.unmentioned_member(field, inside, removes, holders, holder);
            }
        }
        let at = holder.member(name, place, holders);
        if place.facts().is_read_only(have) {
            if place.facts().unmentioned == Some(Unmentioned::Forbid) {
                let why = place.facts().why(Topic::ReadOnly).map(|why| &**why);
                self.record(&at, Verdict::NotCompared, (None, None), "read-only", why);
            }
            return Ok(true);
        }
        if self.vetoes_removal(have, removes, &at) {
            return Ok(false);
        }
        self.unmentioned(have, removes, &at)
    }

    /// Returns whether nothing of the value will be left.
    pub(super) fn unmentioned(
        &mut self,
        have: Node<'_>,
        removes: bool,
        at: &At<'_>,
    ) -> Result<bool, Stop> {
        let facts = at.facts();
        let removes = self.is_removed(removes, at);
        if have.is_null() || !removes && !at.place.may_remove() {
            return Ok(false);
        }
        if removes && (facts.is_unset(have) || self.is_default(have, at)) {
            self.mark_have(have, Fate::Dropped);
            return Ok(true);
        }
        let is_forbidden = facts.unmentioned == Some(Unmentioned::Forbid);
        if is_forbidden || have.descendants() == 0 {
            return if removes { self.remove(have, at) } else { Ok(false) };
        }

        let changes = self.changes;
        let mut is_gone = removes;
        if have.shape() == Shape::List {
            let (wanted, live) =
                (Nodes::new(have.doc(), []), Nodes::new(have.doc(), have.elements()));
            self.elements(&wanted, &live, removes, at)?;
            is_gone &= self.changes - changes == live.len();
        }
        for (name, value) in have.members() {
            let holders = Holders { want: None, have: Some(have) };
            is_gone &= self.unmentioned_member(name, value, removes, holders, at)?;
        }
        match (is_gone, self.changes > changes) {
            (true, true) => self.mark_have(have, Fate::Removed),
            (true, false) => self.mark_have(have, Fate::Dropped),
            (false, true) => self.mark_have(have, Fate::Trimmed),
            (false, false) => {}
        }
        Ok(is_gone)
    }

    pub(super) fn unmentioned_element(
        &mut self,
        have: Node<'_>,
        removes: bool,
        at: &At<'_>,
    ) -> Flow {
        let facts = at.facts();
        let list = at.step.map_or(facts, |(list, _)| list.facts());
        if facts.is_read_only(have) {
            return Ok(());
        }
        if !self.is_removed(removes, at) {
            // An element that a rule keeps is kept whole, but for what `remove` names in it.
            let outer = self.removes_only_named;
            self.removes_only_named |= facts.unmentioned == Some(Unmentioned::Keep);
            let flow = self.unmentioned(have, false, at).map(drop);
            self.removes_only_named = outer;
            return flow;
        }
        match extra_element(have, list) {
            Extra::Configured => self.remove(have, at).map(drop)?,
            Extra::ServerAdded => {
                self.mark_have(have, Fate::Dropped);
                self.same(None, Some(have), "server-added", list.why(Topic::ServerAdded), at);
            }
            Extra::Unmanaged => {
                self.same(None, Some(have), "unmanaged", list.why(Topic::Unmanaged), at)
            }
        }
        Ok(())
    }

    /// `removes` is the value's fate if no rule speaks of it.
    fn is_removed(&self, removes: bool, at: &At<'_>) -> bool {
        let is_holder_mentioned =
            matches!(at.step, Some((_, Crumb::Member(_, Holders { want: Some(_), .. }))));
        match at.facts().unmentioned {
            Some(Unmentioned::Forbid) => true,
            _ if self.removes_only_named || at.facts().is_ignored => false,
            None => removes,
            Some(Unmentioned::Keep) => false,
            Some(Unmentioned::RemoveFromMentioned) => removes || is_holder_mentioned,
            Some(Unmentioned::Remove) => true,
        }
    }

    fn remove(&mut self, have: Node<'_>, at: &At<'_>) -> Result<bool, Stop> {
        let is_removed = self.judge(None, Some(have), at)?;
        if is_removed {
            self.mark_have(have, Fate::Removed);
        }
        Ok(is_removed)
    }

    /// Whether a live value is just what an absent one stands for.
    pub(super) fn is_default(&mut self, have: Node<'_>, at: &At<'_>) -> bool {
        at.facts().default.as_ref().is_some_and(|default| {
            !self.differs(|walk| walk.by_default(default.root(), Some(have), at))
        })
    }
}
