//! Objects: each wanted member against its live namesake.

use super::marks::{Fate, Outcome};
use super::trail::{At, Holders};
use super::{Flow, Walk};
use crate::doc::Node;
use crate::finding::Verdict;
use crate::members::{Finder, Names};
use crate::rules::Topic;
use crate::rules::fact::ReadFrom;

impl Walk<'_> {
    pub(super) fn object(&mut self, want: Node<'_>, have: Option<Node<'_>>, at: &At<'_>) -> Flow {
        let facts = at.facts();
        let holders = Holders { want: Some(want), have };
        let key = at.as_element().and_then(|element| element.key).filter(|_| have.is_some());
        let only_member =
            facts.reference.as_deref().filter(|name| is_bare_reference(want, have, name));
        let tracks_claims = self.marks.is_some() || at.place.may_remove();
        let first_claim = self.claims.len();
        let (mut wanted, mut live) = (Finder::new(Some(want)), Finder::new(have));

        for (mut name, mut value) in want.members() {
            let mut place = at.place.member(name);
            if let Some((field, inside)) = place.facts().unwrap(name, value) {
                name = field;
                value = inside;
                place = at.place.member(field);
            }
            let mut found = live.exact(name);
            if found.is_none() && facts.names != Names::Exact {
                let at = at.member(name, place, holders);
                found = self.respelled(name, &mut wanted, &mut live, facts.names, &at);
            }
            if let Some(found) = found.filter(|_| tracks_claims) {
                self.claims.push(found.index());
                self.mark_have(found, Fate::Claimed);
            }
            let is_identical = !value.is_container()
                && !value.is_null()
                && found.is_some_and(|found| value.is_identical(found));
            if is_identical && place.facts().is_plain && self.marks.is_none() {
                continue;
            }
            if key.is_some_and(|key| key.has_settled(name)) {
                if let Some(marks) = &mut self.marks {
                    marks.set_is_key(value);
                }
                continue;
            }
            if let Some(from) = place.facts().read_from.as_ref().filter(|_| !is_identical) {
                found = self.read_from(from, name, &mut live).or(found);
            }
            let at = at.member(name, place, holders);
            if only_member.is_some_and(|only| only != name) {
                self.skip(
                    value,
                    Outcome::AsWritten,
                    "write-only",
                    facts.why(Topic::Reference),
                    &at,
                );
            } else {
                self.value(value, found, &at)?;
            }
        }

        if let Some(have) = have.filter(|_| at.place.may_remove()) {
            self.claims[first_claim..].sort_unstable();
            for (name, value) in have.members() {
                if self.claims[first_claim..].binary_search(&value.index()).is_err() {
                    self.unmentioned_member(name, value, false, holders, at)?;
                }
            }
        }
        self.claims.truncate(first_claim);
        Ok(())
    }

    /// The one live member that `name` is another spelling of, unless `want` names it too.
    #[cold]
    fn respelled<'n>(
        &mut self,
        name: &str,
        wanted: &mut Finder<'_>,
        live: &mut Finder<'n>,
        names: Names,
        at: &At<'_>,
    ) -> Option<Node<'n>> {
        let mut candidates = live.respelled(name, names);
        candidates.retain(|(spelling, _)| wanted.exact(spelling).is_none());
        if candidates.len() > 1 {
            candidates.retain(|(spelling, _)| names.fold(spelling) == *spelling);
        }
        let [(spelling, value)] = candidates[..] else { return None };
        if self.explains() {
            let why = at.facts().why(Topic::Names).map(|why| &**why);
            self.record(
                at,
                Verdict::Same,
                (Some(name.into()), Some(spelling.into())),
                "names",
                why,
            );
        }
        Some(value)
    }

    fn read_from<'n>(&self, from: &ReadFrom, field: &str, live: &mut Finder<'n>) -> Option<Node<'n>>
    where
        Self: 'n,
    {
        let (first, rest) = from.names.split_first()?;
        let first = first.replacen('*', field, 1);
        let start =
            if from.is_from_root { self.have_root?.get(&first) } else { live.exact(&first) };
        rest.iter().try_fold(start?, |node, name| node.get(name)).filter(|found| !found.is_null())
    }
}

/// Whether the live object is nothing but the one member that identifies the wanted object.
#[inline]
fn is_bare_reference(want: Node<'_>, have: Option<Node<'_>>, member: &str) -> bool {
    have.is_some_and(|have| have.descendants() == 2 && have.get(member).is_some())
        && want.get(member).is_some()
}
