//! The body of a write, built from the walk's marks.

use foldhash::HashMap;
use serde_json::Value;

use crate::compare::{Fate, Marks, Outcome};
use crate::copy::Copier;
use crate::custom::Side;
use crate::doc::{Doc, Node, Numbers, Shape};
use crate::draft::{Draft, Members};
use crate::finding::HIDDEN;
use crate::form::one_or_many;
use crate::members::Names;
use crate::rules::Place;
use crate::rules::fact::Unmentioned;
use crate::scalar::{Comparison, spelled_boolean};
use crate::shapes::Hint;
use crate::sorting::Sorting;

/// What an update's body holds. Which one is right depends on how the API treats it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyForm {
    /// `have` with `want` mapped into it, for an API that replaces the resource.
    Whole,
    /// The changed fields, with null for one to remove. A changed list is whole, and its
    /// elements carry their live settings. For an API that replaces the fields it is sent.
    Changes,
    /// `want` alone, for an API that merges. A merge cannot remove, so an update that removes
    /// something gets the `Whole` form instead.
    Wanted,
}

/// The body of a write.
#[derive(Clone)]
#[non_exhaustive]
pub struct Body {
    /// The form that it has. A create is always `Wanted`.
    pub form: BodyForm,
    /// What to send.
    pub value: Value,
    /// The same with secrets hidden.
    pub shown: Value,
}

impl std::fmt::Debug for Body {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?} {}", self.form, self.shown)
    }
}

/// A [`Body`] as JSON on one line, which takes far less room.
#[derive(Clone)]
pub struct FlatBody {
    /// The form that it has.
    pub form: BodyForm,
    /// What to send.
    pub sent: Vec<u8>,
    /// The same with secrets hidden, if it has any.
    pub without_secrets: Option<Vec<u8>>,
}

impl FlatBody {
    pub(crate) fn build(
        want: Node<'_>,
        root: Place<'_>,
        marks: &Marks<'_>,
        form: BodyForm,
        secrets: &mut Vec<String>,
    ) -> Self {
        let form =
            if form == BodyForm::Wanted && marks.has_removals { BodyForm::Whole } else { form };
        let build = |secrets: Option<&mut Vec<String>>| {
            Builder { marks, secrets, hint: Hint::None }
                .value(want, root, form)
                .unwrap_or_else(|| Members::new().into())
                .into_json()
        };
        let sent = build(None);
        let without_secrets = Some(build(Some(secrets))).filter(|shown| *shown != sent);
        Self { form, sent, without_secrets }
    }

    pub(crate) fn into_trees(self) -> Result<Body, String> {
        let tree = |json| match Doc::from_json("the body", json) {
            Ok(doc) => Ok(doc.root().to_value()),
            Err(problem) => Err(problem.to_string()),
        };
        let value = tree(self.sent)?;
        let shown = self.without_secrets.map_or_else(|| Ok(value.clone()), tree)?;
        Ok(Body { form: self.form, value, shown })
    }
}

struct Builder<'b> {
    marks: &'b Marks<'b>,
    secrets: Option<&'b mut Vec<String>>,
    /// For the value that is being built, if secrets are hidden.
    hint: Hint,
}

impl Builder<'_> {
    fn wanted(&mut self) -> Copier<'_> {
        Copier::writable(Side::Want).hinted(self.hint).hiding(self.secrets.as_deref_mut())
    }

    fn live(&mut self) -> Copier<'_> {
        Copier::writable(Side::Have)
            .following(self.marks)
            .hinted(self.hint)
            .hiding(self.secrets.as_deref_mut())
    }

    fn value(&mut self, want: Node<'_>, place: Place<'_>, form: BodyForm) -> Option<Draft> {
        let Some(list) = self.marks.list_partner(want) else { return self.own(want, place, form) };
        let form = if form == BodyForm::Changes { BodyForm::Whole } else { form };
        Some(self.list(want, Some(list), place, form))
    }

    /// The value itself, without the list that it may stand for.
    fn own(&mut self, want: Node<'_>, place: Place<'_>, form: BodyForm) -> Option<Draft> {
        let have = self.marks.partner(want);
        match self.marks.outcome(want) {
            Outcome::Omit | Outcome::Fields(_) => None,
            Outcome::Live => self.live().copy_as(have?, place),
            Outcome::Value(value) => self.wanted().copy_as(Doc::from(value).root(), place),
            // A mask that was pasted from a reply would overwrite the secret behind it.
            _ if place.facts().is_mask(want) && have.is_some_and(|it| want.is_identical(it)) => {
                None
            }
            Outcome::Secret { .. } if self.secrets.is_some() && !want.is_container() => {
                Some(Draft::Scalar(HIDDEN.into()))
            }
            Outcome::AsWritten | Outcome::Secret { .. } => {
                let mut written = self.wanted().copy_as(want, place)?;
                let live = have.filter(|have| form == BodyForm::Whole && have.is_container());
                if let Some(live) = live.and_then(|live| self.live().copy_as(live, place)) {
                    keep_other_members(&mut written, live);
                }
                Some(written)
            }
            Outcome::Same | Outcome::Changed => {
                let is_whole = form == BodyForm::Changes
                    && (self.marks.is_list(want) || place.facts().is_sent_whole || have.is_none());
                let form = if is_whole { BodyForm::Whole } else { form };
                match want.shape() {
                    _ if self.marks.is_list(want) => Some(self.list(want, have, place, form)),
                    Shape::Object => self.object(want, have, place, form),
                    Shape::List => self.wanted().copy_as(want, place),
                    _ => Some(retyped(self.wanted().copy(want, place)?, want, have, place).into()),
                }
            }
        }
    }

    fn object(
        &mut self,
        want: Node<'_>,
        have: Option<Node<'_>>,
        place: Place<'_>,
        form: BodyForm,
    ) -> Option<Draft> {
        let mut members = Members::new();
        let mut answered = Vec::new();
        // A name that differs only in case keeps its live spelling.
        let live_names: HashMap<_, _> = have
            .filter(|_| place.facts().names == Names::Insensitive)
            .map(|have| have.members().map(|(name, value)| (value.index(), name)).collect())
            .unwrap_or_default();
        for (name, value) in want.members() {
            let (name, value) =
                place.member(name).facts().unwrap(name, value).unwrap_or((name, value));
            match self.marks.outcome(value) {
                Outcome::Fields(fields) => answered.push((name, value, fields)),
                Outcome::Changed | Outcome::Value(_) | Outcome::Secret { is_rotated: true } => {}
                _ if form == BodyForm::Changes => continue,
                _ => {}
            }
            let partner = self.marks.partner(value);
            // A partner that `read_from` found has another name altogether.
            let live_name = partner.and_then(|it| live_names.get(&it.index()));
            let spelling = live_name.filter(|it| it.to_lowercase() == name.to_lowercase());
            let spelling = spelling.unwrap_or(&name);
            let outer = self.hint;
            if self.secrets.is_some() {
                self.hint = outer.of_member(name, &[Some(want), have]);
            }
            let built = self.value(value, place.member(name), form);
            self.hint = outer;
            members.extend(built.map(|built| ((*spelling).to_owned(), built)));
        }
        for (name, value, fields) in answered {
            if let Some(live) = self.marks.partner(value).filter(|_| form == BodyForm::Whole) {
                self.live().copy_member::<Draft>(name, live, (want, place), &mut members);
            }
            for (name, value) in fields {
                let built = self.wanted().copy_as(Doc::from(value).root(), place.member(name));
                members.extend(built.map(|built| (name.clone(), built)));
            }
        }
        match (form, have) {
            (BodyForm::Whole, Some(have)) => {
                let marks = self.marks;
                for (name, value) in have.members().filter(|it| marks.fate(it.1) != Fate::Claimed) {
                    self.live().copy_member::<Draft>(name, value, (have, place), &mut members);
                }
            }
            (BodyForm::Changes, Some(have)) => self.removals(have, place, &mut members),
            _ => {}
        }
        let had_only_fixed_values = members.is_empty()
            && have.is_none()
            && want.members().any(|(_, value)| *self.marks.outcome(value) == Outcome::Live);
        (!had_only_fixed_values).then(|| members.into())
    }

    /// Adds a null for each member to remove, and each member that loses something inside.
    fn removals(&mut self, have: Node<'_>, place: Place<'_>, members: &mut Members) {
        for (name, value) in have.members() {
            let (name, value) =
                place.member(name).facts().unwrap(name, value).unwrap_or((name, value));
            let inner = place.member(name);
            match self.marks.fate(value) {
                // A lone live value was an element of the wanted list, which is there already.
                _ if members.contains_key(name) => {}
                Fate::Removed => drop(members.insert(name.to_owned(), Value::Null.into())),
                Fate::Trimmed if value.shape() == Shape::Object && !inner.facts().is_sent_whole => {
                    let mut nested = Members::new();
                    self.removals(value, inner, &mut nested);
                    members.insert(name.to_owned(), nested.into());
                }
                Fate::Trimmed => {
                    self.live().copy_member::<Draft>(name, value, (have, place), members)
                }
                _ => {}
            }
        }
    }

    fn list(
        &mut self,
        want: Node<'_>,
        have: Option<Node<'_>>,
        place: Place<'_>,
        form: BodyForm,
    ) -> Draft {
        let (facts, element) = (place.facts(), place.element());
        let rank = facts.rank.as_ref().filter(|_| *self.marks.outcome(want) == Outcome::Changed);
        let is_lone = want.shape() != Shape::List;
        let is_cleared = is_lone && facts.is_unset(want);
        // Where each element stands in the live list, and where its JSON does in `written`.
        let (mut elements, mut written) = (Vec::new(), Vec::new());
        let mut add = |live_position: usize, built: Draft| {
            let start = written.len();
            built.write(&mut written);
            elements.push((live_position, start..written.len()));
        };
        for (position, wanted) in one_or_many(want).filter(|_| !is_cleared).enumerate() {
            let build = if is_lone { Self::own } else { Self::value };
            let Some(mut built) = build(self, wanted, element, form) else { continue };
            if let (Some(rank), Draft::Object(members)) = (rank, &mut built)
                && wanted.get(rank).is_none()
            {
                members.insert(rank.to_string(), Draft::Scalar(position.into()));
            }
            add(self.marks.partner(wanted).map_or(usize::MAX, Node::index), built);
        }
        if form == BodyForm::Whole {
            for live in have.into_iter().flat_map(one_or_many) {
                if matches!(self.marks.fate(live), Fate::Kept | Fate::Trimmed)
                    && let Some(built) = self.live().copy_as(live, element)
                {
                    add(live.index(), built);
                }
            }
            if element.facts().unmentioned == Some(Unmentioned::Keep) {
                elements.order_by_key(|(live_position, _)| *live_position);
            }
        }
        Draft::list(elements, |(_, range), out| out.extend_from_slice(&written[range]))
    }
}

/// An object that was not compared still keeps the live members that it does not mention.
fn keep_other_members(written: &mut Draft, live: Draft) {
    let (Draft::Object(written), Draft::Object(live)) = (written, live) else { return };
    for (name, live) in live {
        match written.get_mut(&name) {
            Some(member) => keep_other_members(member, live),
            None => drop(written.insert(name, live)),
        }
    }
}

/// A scalar in the JSON type that the live value or the default shows its field to have, where
/// only the way it was written made it text.
fn retyped(written: Value, want: Node<'_>, have: Option<Node<'_>>, place: Place<'_>) -> Value {
    let facts = place.facts();
    let example = have.or(facts.default.as_ref().map(|default| default.root()));
    let typed = match (want.shape(), example.map(Node::shape)) {
        _ if written != want.text() => None,
        (Shape::Number, Some(Shape::Number)) => Some(want.to_value_with(Numbers::KeepValue)),
        (Shape::Text, Some(Shape::Boolean))
            if facts.comparisons.contains(&Comparison::BooleanOrText) =>
        {
            spelled_boolean(want.text()).map(Value::from)
        }
        _ => None,
    };
    typed.unwrap_or(written)
}
