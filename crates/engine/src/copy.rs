//! A copy of one side's value, in the shape of `config`.

use serde_json::{Map, Value};

use crate::compare::{Fate, Marks};
use crate::custom::Side;
use crate::doc::{Node, Numbers, Shape};
use crate::finding::HIDDEN;
use crate::rules::Place;
use crate::rules::fact::Secret;
use crate::shapes::{self, Hint};

/// What a value can be copied into.
pub(crate) trait Copied: From<Value> + From<Self::Members> + FromIterator<Self> {
    type Members: Default + Extend<(String, Self)>;

    fn has(members: &Self::Members, name: &str) -> bool;
}

impl Copied for Value {
    type Members = Map<String, Value>;

    fn has(members: &Self::Members, name: &str) -> bool {
        members.contains_key(name)
    }
}

pub(crate) struct Copier<'c> {
    numbers: Numbers,
    drops_read_only: bool,
    drops_masks: bool,
    /// Hides secrets, and collects their text here.
    secrets: Option<&'c mut Vec<String>>,
    /// For the value that is being copied.
    hint: Hint,
    /// Leaves out the live values that these marks remove.
    marks: Option<&'c Marks<'c>>,
}

impl<'c> Copier<'c> {
    /// Copies everything.
    pub(crate) fn plain(side: Side) -> Self {
        let numbers = if side == Side::Want { Numbers::KeepSpelling } else { Numbers::KeepValue };
        Self {
            numbers,
            drops_read_only: false,
            drops_masks: false,
            secrets: None,
            hint: Hint::None,
            marks: None,
        }
    }

    /// Copies what a write may hold.
    pub(crate) fn writable(side: Side) -> Self {
        Self { drops_read_only: true, drops_masks: side == Side::Have, ..Self::plain(side) }
    }

    /// Copies what a person may see.
    pub(crate) fn shown(side: Side, secrets: &'c mut Vec<String>) -> Self {
        Self { drops_read_only: true, ..Self::plain(side) }.hiding(Some(secrets))
    }

    pub(crate) fn numbers(self, numbers: Numbers) -> Self {
        Self { numbers, ..self }
    }

    pub(crate) fn hiding(self, secrets: Option<&'c mut Vec<String>>) -> Self {
        Self { secrets, ..self }
    }

    pub(crate) fn hinted(self, hint: Hint) -> Self {
        Self { hint, ..self }
    }

    pub(crate) fn following(self, marks: &'c Marks<'c>) -> Self {
        Self { marks: Some(marks), ..self }
    }

    /// `None` if the value is left out.
    pub(crate) fn copy(&mut self, node: Node<'_>, place: Place<'_>) -> Option<Value> {
        self.copy_as(node, place)
    }

    pub(crate) fn copy_as<T: Copied>(&mut self, node: Node<'_>, place: Place<'_>) -> Option<T> {
        let facts = place.facts();
        let fate = self.marks.map(|marks| marks.fate(node));
        if matches!(fate, Some(Fate::Removed | Fate::Dropped))
            || self.drops_read_only && facts.is_read_only(node)
            || self.drops_masks && facts.is_mask(node)
        {
            return None;
        }
        Some(match node.shape() {
            Shape::Object => {
                let mut members = T::Members::default();
                for (name, value) in node.members() {
                    self.copy_member::<T>(name, value, (node, place), &mut members);
                }
                members.into()
            }
            Shape::List => {
                // A list of scalars under a secret's name is a list of secrets.
                let outer = self.hint;
                if facts.secret == Secret::Scalar && outer == Hint::None {
                    self.hint = Hint::Named;
                }
                let elements = node
                    .elements()
                    .filter_map(|it| self.copy_as::<T>(it, place.element()))
                    .collect();
                self.hint = outer;
                elements
            }
            _ => self.scalar(node, place).into(),
        })
    }

    fn scalar(&mut self, node: Node<'_>, place: Place<'_>) -> Value {
        let facts = place.facts();
        match &mut self.secrets {
            Some(secrets) if facts.secret_for(node) != Secret::No && !node.is_null() => {
                secrets.extend((!facts.is_unset(node)).then(|| node.text().to_owned()));
                HIDDEN.into()
            }
            Some(secrets) => {
                let hint = if facts.is_no_secret { Hint::None } else { self.hint };
                let hidden = shapes::hidden(node, hint, secrets);
                hidden.map_or_else(|| node.to_value_with(self.numbers), Value::from)
            }
            None => node.to_value_with(self.numbers),
        }
    }

    /// Adds one member of an object, which comes with its place, unless its name is there.
    pub(crate) fn copy_member<T: Copied>(
        &mut self,
        name: &str,
        value: Node<'_>,
        (holder, place): (Node<'_>, Place<'_>),
        members: &mut T::Members,
    ) {
        let (name, value) = place.member(name).facts().unwrap(name, value).unwrap_or((name, value));
        if T::has(members, name) {
            return;
        }
        let outer = self.hint;
        if self.secrets.is_some() {
            self.hint = outer.of_member(name, &[Some(holder)]);
        }
        members
            .extend(self.copy_as::<T>(value, place.member(name)).map(|it| (name.to_owned(), it)));
        self.hint = outer;
    }
}
