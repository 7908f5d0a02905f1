//! Wanted secrets that cannot be compared, and wanted text that leaves its credentials as they are.

use std::sync::Arc;

use super::marks::Outcome;
use super::trail::{At, Labels};
use super::{Flow, Mode, Walk};
use crate::doc::{Doc, Node, Shape};
use crate::finding::{HIDDEN, SECRET, Verdict};
use crate::resource::{Sending, UncheckedSecret};
use crate::rules::fact::Updatable;
use crate::shapes::{self, Filled, KEEP_MARKER};

const IS_KEPT: &str = "The manifest leaves a credential here as it is.";

impl Walk<'_> {
    /// A secret that cannot be compared.
    pub(super) fn skip_secret(
        &mut self,
        want: Node<'_>,
        have: Option<Node<'_>>,
        why: Option<&Arc<str>>,
        at: &At<'_>,
    ) {
        let facts = at.facts();
        if want.any(&is_template) || self.sending == Sending::OnlyToCreate {
            return self.skip(want, Outcome::Live, SECRET, why, at);
        }
        // A mask on the live side gives a secret away that no rule names.
        if !want.is_container() {
            self.secrets.push(want.text().to_owned());
        }
        let can_be_sent = self.mode != Mode::Trial
            && facts.updatable != Updatable::No
            && !have.is_some_and(|have| want.is_identical(have));
        if can_be_sent && self.rotates_secrets {
            self.changes += 1;
            self.mark_want(want, Outcome::Secret { is_rotated: true });
            let values = (Some(HIDDEN.into()), Some(HIDDEN.into()));
            return self.record(at, Verdict::Changed, values, "value", None);
        }

        let is_carried = can_be_sent && self.sending == Sending::WithEachWrite && !facts.is_ignored;
        if is_carried && self.mode == Mode::Report {
            let stored = have.filter(|it| !it.is_container() && !facts.is_mask(*it));
            self.unchecked.push(UncheckedSecret {
                path: at.path(Labels::All, self.scalars),
                wanted: want.to_value().to_string(),
                stored: stored.map(|it| it.text().to_owned()),
            });
        }
        // In the walk for a body it counts as a change, so that what holds it is sent too.
        let is_rotated = is_carried && self.marks.is_some();
        self.changes += usize::from(is_rotated);
        self.skip(want, Outcome::Secret { is_rotated }, SECRET, why, at);
    }

    /// Compares text that has holes for credentials, and returns whether it was such text.
    #[cold]
    pub(super) fn by_template(
        &mut self,
        want: Node<'_>,
        have: Option<Node<'_>>,
        at: &At<'_>,
    ) -> Result<bool, super::Stop> {
        // In a command, the value in the same place may belong to another option.
        let has_its_option = |live: &Node<'_>| {
            at.as_element().is_none()
                || !want.text().starts_with(KEEP_MARKER)
                || shapes::option_before(want) == shapes::option_before(*live)
        };
        let live = have.filter(|it| !it.is_container()).filter(has_its_option).map(Node::text);
        let filled = match shapes::fill(want.text(), live) {
            Filled::NoHoles => return Ok(false),
            Filled::Text(filled) => filled,
            Filled::Wanting => return self.unfillable(want, have, at).map(|()| true),
        };
        let doc = Doc::from(&filled.clone().into());
        if self.differs(|walk| walk.by_rules(doc.root(), have, at)) {
            let is_written = self.judge(Some(want), have, at)?;
            self.mark_want(
                want,
                if is_written { Outcome::Value(filled.into()) } else { Outcome::Live },
            );
        } else {
            self.skip(want, Outcome::Live, SECRET, Some(&IS_KEPT.into()), at);
        }
        Ok(true)
    }

    /// It is a change, but none that can be written.
    fn unfillable(&mut self, want: Node<'_>, have: Option<Node<'_>>, at: &At<'_>) -> Flow {
        if self.marks.is_some() && !self.allows_holes {
            let message = "it leaves a credential as it is, but the live resource has none there, or \
                           several have changed places; \
                           write the credential, or `${env:NAME}`, in place of `${keep:...}`";
            return Err(self.fail(message.into(), at));
        }
        self.change(want, have, at)
    }
}

pub(super) fn is_template(want: Node<'_>) -> bool {
    want.shape() == Shape::Text
        && want.text().len() > KEEP_MARKER.len()
        && want.text().contains(KEEP_MARKER)
}
