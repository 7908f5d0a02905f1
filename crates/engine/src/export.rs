//! A live resource as a `config`: whole, for an import, or just what an update would overwrite.

use serde_json::{Map, Value, json};

use std::collections::HashSet;

use crate::compare::{Additions, Extra, Fate, Marks, Outcome, extra_element};
use crate::doc::{Doc, Node, Numbers, Shape};
use crate::form::one_or_many;
use crate::path::push_name;
use crate::rules::Place;
use crate::rules::fact::{Key, Order, Secret};
use crate::scalar::{is_number, order_numbers};
use crate::shapes::{self, Hint, KEEP_LIVE};
use crate::sorting::Sorting;

/// A `config` without read-only values or secrets.
#[derive(Debug, Clone, Default)]
pub struct Export {
    /// An object.
    pub config: Value,
    /// What an update would add.
    pub additions: Additions,
    /// The paths of the secrets that it leaves out.
    pub omitted: Vec<String>,
    /// The paths of the texts in which a hole stands for a credential.
    pub holes: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Exporter {
    drops_defaults: bool,
    /// A null is unmanaged, which keeps a secret that leaving it out would remove.
    nulls_secrets: bool,
    path: String,
    omitted: Vec<String>,
    /// The paths of the lists of which only the changed elements are wanted.
    divisible_lists: HashSet<String>,
    /// For the value that is being exported.
    hint: Hint,
    holes: Vec<String>,
}

impl Exporter {
    pub(crate) fn whole(have: Node<'_>, root: Place<'_>, nulls_secrets: bool) -> Export {
        let mut exporter = Self { drops_defaults: true, nulls_secrets, ..Self::default() };
        let config = exporter.value(have, root);
        exporter.finish(config)
    }

    pub(crate) fn overwritten(want: Node<'_>, root: Place<'_>, mut marks: Marks<'_>) -> Export {
        let additions = marks.additions.take().unwrap_or_default();
        let divisible_lists = additions.divisible_lists.iter().cloned().collect();
        let mut exporter = Self { divisible_lists, ..Self::default() };
        let config =
            marks.partner(want).map(|have| exporter.old_members(Some(want), have, root, &marks));
        Export { additions, ..exporter.finish(config.map(Value::from)) }
    }

    fn finish(mut self, config: Option<Value>) -> Export {
        self.omitted.sort_unstable();
        self.omitted.dedup();
        self.holes.sort_unstable();
        self.holes.dedup();
        Export {
            config: config.unwrap_or_else(|| json!({})),
            omitted: self.omitted,
            holes: self.holes,
            ..Export::default()
        }
    }

    fn value(&mut self, live: Node<'_>, place: Place<'_>) -> Option<Value> {
        let facts = place.facts();
        let is_default = facts.is_unset(live)
            || facts.default.as_ref().map(|default| default.root()).is_some_and(|default| {
                default.is_identical(live)
                    || !live.is_container()
                        && !default.is_container()
                        && default.spells(live.text())
            });
        if facts.is_read_only(live)
            || facts.is_ignored && facts.is_write_only
            || self.drops_defaults && is_default
        {
            return None;
        }
        let is_secret = facts.secret_for(live) != Secret::No && !facts.is_unset(live);
        if is_secret || facts.is_mask(live) {
            return self.omit();
        }
        match live.shape() {
            Shape::Object => self.object(live, place),
            Shape::List => self.elements(live, live.elements().collect(), place),
            _ => Some(self.scalar(live, facts.is_no_secret)),
        }
    }

    fn scalar(&mut self, live: Node<'_>, is_no_secret: bool) -> Value {
        let template = match self.hint.covers(live) && !is_no_secret {
            true => Some(KEEP_LIVE.to_owned()),
            false => shapes::as_template(live.text()),
        };
        let Some(template) = template else { return live.to_value_with(Numbers::KeepValue) };
        self.holes.push(self.path.clone());
        template.into()
    }

    fn object(&mut self, live: Node<'_>, place: Place<'_>) -> Option<Value> {
        let mut members = Map::new();
        for (name, value) in live.members().filter(|(_, value)| !value.is_null()) {
            self.add_member(name, value, (live, place), &mut members);
        }
        // One that only the service fills in says something by being there, unless empty is unset.
        let is_only_the_servers =
            live.members().all(|(name, it)| place.member(name).facts().is_read_only(it));
        let is_telling =
            is_only_the_servers && !place.facts().is_unset(Doc::from(&json!({})).root());
        (!members.is_empty() || is_telling).then(|| members.into())
    }

    fn add_member(
        &mut self,
        name: &str,
        live: Node<'_>,
        (object, holder): (Node<'_>, Place<'_>),
        members: &mut Map<String, Value>,
    ) {
        let (name, live) = holder.member(name).facts().unwrap(name, live).unwrap_or((name, live));
        let outer = self.hint;
        self.hint = outer.of_member(name, &[Some(object)]);
        let value = self.inside(name, |exporter| exporter.value(live, holder.member(name)));
        self.hint = outer;
        members.extend(value.map(|value| (name.to_owned(), value)));
    }

    /// With a hole in its name, an element could not be paired with the live one.
    fn is_named_by_credential(&self, element: Node<'_>, is_ordered: bool) -> bool {
        // Its option says which it is.
        if is_ordered && shapes::follows_secret_option(element) {
            return false;
        }
        let name = element.get("name").unwrap_or(element);
        self.hint.covers(element) || !shapes::credentials(name.text()).is_empty()
    }

    fn omit(&mut self) -> Option<Value> {
        self.omitted.push(self.path.clone());
        self.nulls_secrets.then_some(Value::Null)
    }

    /// Some or all of the elements of `list`.
    fn elements(
        &mut self,
        list: Node<'_>,
        mut elements: Vec<Node<'_>>,
        place: Place<'_>,
    ) -> Option<Value> {
        let facts = place.facts();
        let is_secret = facts.secret_for(list) != Secret::No && !facts.is_unset(list);
        if is_secret
            || has_secret_key(&elements, place)
            || elements
                .iter()
                .any(|it| self.is_named_by_credential(*it, facts.order != Some(Order::Set)))
        {
            return self.omit();
        }
        elements.retain(|it| extra_element(*it, facts) == Extra::Configured);
        if facts.order == Some(Order::Set) {
            elements.order_by(|one, other| {
                let (one, other) = (first_text(*one), first_text(*other));
                let by_value = order_numbers(one, other)
                    .unwrap_or_else(|| is_number(other).cmp(&is_number(one)));
                by_value.then(one.cmp(other))
            });
        }
        let outer = self.path.len();
        self.path.push_str("[*]");
        // An element counts even if it holds nothing but defaults.
        let element = |live: Node<'_>| match self.value(live, place.element()) {
            None if live.shape() == Shape::Object => Some(json!({})),
            None if place.element().facts().is_unset(live) => Some(live.to_value()),
            value => value,
        };
        let elements: Vec<_> = elements.into_iter().filter_map(element).collect();
        self.path.truncate(outer);
        (!elements.is_empty() || !self.drops_defaults).then(|| elements.into())
    }

    /// The members of `have` that a write changes.
    fn old_members(
        &mut self,
        want: Option<Node<'_>>,
        have: Node<'_>,
        place: Place<'_>,
        marks: &Marks<'_>,
    ) -> Map<String, Value> {
        let unwrapped =
            |name, value| place.member(name).facts().unwrap(name, value).unwrap_or((name, value));
        let mut touched = Vec::new();
        for (name, wanted) in want.into_iter().flat_map(Node::members) {
            let (name, wanted) = unwrapped(name, wanted);
            let live = marks.list_partner(wanted).or(marks.partner(wanted));
            match marks.outcome(wanted) {
                Outcome::Secret { is_rotated: true } => {
                    self.inside(name, |it| it.omitted.push(it.path.clone()))
                }
                Outcome::Changed => {
                    touched.extend(live.map(|live| (name, Touch::InPart(Some(wanted)), live)));
                }
                Outcome::Value(_) => touched.extend(live.map(|live| (name, Touch::Whole, live))),
                Outcome::Fields(fields) => {
                    let written = have.members().filter(|(name, _)| fields.contains_key(*name));
                    touched.extend(written.map(|(name, live)| (name, Touch::Whole, live)));
                }
                _ => {}
            }
        }
        for (name, live) in have.members().map(|(name, it)| unwrapped(name, it)) {
            match marks.fate(live) {
                Fate::Removed => touched.push((name, Touch::Whole, live)),
                Fate::Trimmed => touched.push((name, Touch::InPart(None), live)),
                _ => {}
            }
        }

        let mut members = Map::new();
        for (name, touch, live) in touched {
            let is_divisible = self.inside(name, |it| it.divisible_lists.contains(&it.path));
            match (touch, live.shape()) {
                (Touch::InPart(wanted), Shape::Object)
                    if wanted.is_none_or(|it| it.shape() == Shape::Object) && !is_divisible =>
                {
                    let inner = self
                        .inside(name, |it| it.old_members(wanted, live, place.member(name), marks));
                    if !inner.is_empty() {
                        members.insert(name.to_owned(), inner.into());
                    }
                }
                (Touch::InPart(wanted), Shape::List) if is_divisible => {
                    let old = self.inside(name, |it| {
                        it.old_elements(wanted, live, place.member(name), marks)
                    });
                    if !old.is_empty() {
                        members.insert(name.to_owned(), old.into());
                    }
                }
                _ => self.add_member(name, live, (have, place), &mut members),
            }
        }
        members
    }

    /// The elements of a live list that a write removes, and the parts of those that it changes.
    fn old_elements(
        &mut self,
        want: Option<Node<'_>>,
        have: Node<'_>,
        place: Place<'_>,
        marks: &Marks<'_>,
    ) -> Vec<Value> {
        let outer = self.path.len();
        let mut old = Vec::new();
        for wanted in want.into_iter().flat_map(one_or_many) {
            let is_changed = *marks.outcome(wanted) == Outcome::Changed;
            let Some(live) = marks.partner(wanted).filter(|_| is_changed) else { continue };
            let keys = wanted.members().filter(|(_, value)| marks.is_key(*value));
            let mut element: Map<_, _> =
                keys.map(|(name, it)| (name.to_owned(), it.to_value())).collect();
            self.path.push_str("[*]");
            let changed = match element.is_empty() {
                true => self.value(live, place.element()).and_then(|it| it.as_object().cloned()),
                false => Some(self.old_members(Some(wanted), live, place.element(), marks)),
            };
            self.path.truncate(outer);
            if let Some(changed) = changed.filter(|it| !it.is_empty()) {
                element.extend(changed);
                old.push(element.into());
            }
        }
        for live in
            have.elements().filter(|it| matches!(marks.fate(*it), Fate::Removed | Fate::Trimmed))
        {
            let lost = self.omitted.len() + self.holes.len();
            let element = self.elements(have, vec![live], place);
            // Put back without its secret, it would be empty.
            if self.omitted.len() + self.holes.len() == lost || marks.fate(live) == Fate::Trimmed {
                old.extend(element.iter().filter_map(Value::as_array).flatten().cloned());
            }
        }
        old
    }

    fn inside<T>(&mut self, name: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.path.len();
        push_name(&mut self.path, name);
        let result = work(self);
        self.path.truncate(outer);
        result
    }
}

/// How a write changes a live member.
enum Touch<'w> {
    Whole,
    /// Something inside it, by the wanted value if there is one.
    InPart(Option<Node<'w>>),
}

/// Such a list's elements cannot even be named.
fn has_secret_key(elements: &[Node<'_>], place: Place<'_>) -> bool {
    let is_secret = |name: &str| place.element().member(name).facts().secret != Secret::No;
    let mut scalars =
        elements.iter().flat_map(|it| it.members()).filter(|(_, value)| !value.is_container());
    scalars.any(|(name, _)| {
        is_secret(name)
            && match place.facts().key.as_deref() {
                Some(Key::FirstOf(keys)) => {
                    keys.iter().flat_map(|key| &key.fields).any(|field| *field == [name])
                }
                key => key.is_some(),
            }
    })
}

/// What an element is sorted by: itself, or its first scalar member.
fn first_text(element: Node<'_>) -> &str {
    let mut scalars =
        element.members().map(|(_, value)| value).filter(|value| !value.is_container());
    scalars.next().unwrap_or(element).text()
}
