//! Handing one field to a custom comparator.

use serde_json::{Map, Value, json};

use super::marks::Outcome;
use super::trail::{At, Crumb, Labels};
use super::{Flow, Mode, Stop, Walk};
use crate::copy::Copier;
use crate::custom::{Answer, Field, Side};
use crate::doc::{Doc, Node};
use crate::finding::Verdict;
use crate::rules::Topic;
use crate::rules::fact::Unmentioned;
use crate::scalar::Scalars;

impl Walk<'_> {
    pub(super) fn by_comparator(
        &mut self,
        comparator: &str,
        want: Node<'_>,
        have: Option<Node<'_>>,
        at: &At<'_>,
    ) -> Flow {
        let differs = self.differs(|walk| walk.by_default(want, have, at));
        let answer = self.ask(comparator, Some(want), have, differs, at);
        match answer.map_err(|message| self.fail(message, at))? {
            Answer::Default => self.by_default(want, have, at)?,
            // A comparator knows nothing of `remove`.
            _ if have.is_some_and(|have| self.holds_what_remove_names(have, at)) => {
                self.by_default(want, have, at)?
            }
            Answer::Same
            | Answer::NotUpdatable(_)
            | Answer::NotCompared(_)
            | Answer::Ignored { .. }
                if self.is_creating =>
            {
                self.by_default(want, have, at)?;
            }
            Answer::Same => {
                self.mark_want(
                    want,
                    if have.is_some() { Outcome::Live } else { Outcome::AsWritten },
                );
                self.same(Some(want), have, comparator, at.facts().why(Topic::Comparator), at);
            }
            Answer::NotCompared(why) => {
                self.skip_secret(want, have, Some(&why.into()), at);
            }
            Answer::Ignored { why, is_sent } => {
                let outcome = if is_sent { Outcome::AsWritten } else { Outcome::Live };
                self.skip(want, outcome, "ignored", Some(&why.into()), at);
            }
            Answer::NotUpdatable(why) => {
                self.stop_trial()?;
                self.mark_want(want, Outcome::Live);
                let values = self.shown_pair(Some(want), have, at);
                self.record(at, Verdict::NotUpdatable, values, "value", Some(&why));
            }
            Answer::Value(value) => {
                if value.is_array()
                    && at.place.element().facts().unmentioned == Some(Unmentioned::Keep)
                {
                    let path = at.path(Labels::KeysOnly, self.scalars);
                    if let Some(additions) = self.additions() {
                        additions.unnameable.push(format!("{path}[*]"));
                    }
                }
                let is_written = self.judge(Some(Doc::from(&value).root()), have, at)?;
                self.mark_want(
                    want,
                    if is_written { Outcome::Value(value) } else { Outcome::Live },
                );
            }
            Answer::Fields(fields) => {
                let fields = self.judge_fields(fields, at)?;
                self.mark_want(want, Outcome::Fields(fields));
            }
        }
        Ok(())
    }

    fn holds_what_remove_names(&mut self, have: Node<'_>, at: &At<'_>) -> bool {
        let outer = std::mem::replace(&mut self.removes_only_named, true);
        let holds = at.place.may_remove()
            && self.differs(|walk| walk.unmentioned(have, false, at).map(drop));
        self.removes_only_named = outer;
        holds
    }

    /// Whether the field's comparator holds back a removal that would happen there.
    pub(super) fn vetoes_removal(&mut self, have: Node<'_>, removes: bool, at: &At<'_>) -> bool {
        let Some(comparator) = &at.facts().comparator else { return false };
        if self.mode == Mode::Trial
            || !self.differs(|walk| walk.unmentioned(have, removes, at).map(drop))
        {
            return false;
        }
        let answer = self.ask(comparator, None, Some(have), true, at);
        let Ok(Answer::NotUpdatable(why)) = answer else { return false };
        let values = self.shown_pair(None, Some(have), at);
        self.record(at, Verdict::NotUpdatable, values, "removed", Some(&why));
        true
    }

    /// An element or the root has no holder, so it is given one, under an empty name.
    fn ask(
        &self,
        comparator: &str,
        want: Option<Node<'_>>,
        have: Option<Node<'_>>,
        differs: bool,
        at: &At<'_>,
    ) -> Result<Answer, String> {
        let Scalars { custom, context } = self.scalars;
        let copy = |node: Option<Node<'_>>, side, at: &At<'_>| {
            node.and_then(|node| Copier::plain(side).copy(node, at.place)).unwrap_or_default()
        };
        let emptied = |holder: Option<Node<'_>>| holder.map_or(Value::Null, |_| json!({}));
        let (name, mut wanted, mut live) = match at.step {
            Some((_, Crumb::Member(name, holders))) if !custom.needs_siblings(comparator) => {
                (name, emptied(holders.want), emptied(holders.have))
            }
            Some((holder, Crumb::Member(name, holders))) => (
                name,
                copy(holders.want, Side::Want, holder),
                copy(holders.have, Side::Have, holder),
            ),
            _ => ("", json!({}), emptied(have)),
        };
        // The field may stand under another spelling, or have been read from elsewhere.
        for (holder, node, side) in [(&mut wanted, want, Side::Want), (&mut live, have, Side::Have)]
        {
            if let (Some(holder), Some(_)) = (holder.as_object_mut(), node) {
                holder.insert(name.to_owned(), copy(node, side, at));
            }
        }
        custom.compare(comparator, &Field { name, want: wanted, have: live, differs, context })
    }

    /// Reports each field as a change beside the compared one, and keeps those that can be written.
    fn judge_fields(
        &mut self,
        fields: Map<String, Value>,
        at: &At<'_>,
    ) -> Result<Map<String, Value>, Stop> {
        let Some((holder, Crumb::Member(_, holders))) = at.step else {
            return Err(
                self.fail("a comparator answered with fields, but this is no field".into(), at)
            );
        };
        let mut written = Map::new();
        for (name, value) in fields {
            let have = holders.have.and_then(|have| holder.facts().names.get(have, &name));
            let at = holder.member(&name, holder.place.member(&name), holders);
            if self.judge(Some(Doc::from(&value).root()), have, &at)? {
                written.insert(name, value);
            }
        }
        Ok(written)
    }
}
