//! Putting a parameter's value at its disposition.
//!
//! A disposition that names one element of a list, or all of them, manages just that. So it is
//! resolved against the live list, whose other elements stay.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::compare::ListKey;
use crate::copy::Copier;
use crate::custom::Side;
use crate::doc::{Doc, Node, Shape};
use crate::path::Step;
use crate::rules::Place;
use crate::scalar::Scalars;

/// The field that identifies an element where no rule gives its list a key.
const DEFAULT_KEY: &str = "name";
const TAKEN: &str = "another field already put something else there";

/// The parameters of a kind whose place depends on what is live. Cheap to clone.
#[derive(Clone, Default)]
pub struct Placements(Option<Arc<(Value, Vec<Placement>)>>);

#[derive(Debug, Clone)]
pub(super) struct Placement {
    pub steps: Vec<Step>,
    pub value: Value,
}

/// A place in the rules, and what is live there.
#[derive(Clone, Copy)]
struct Site<'s> {
    place: Place<'s>,
    live: Option<Node<'s>>,
    scalars: Scalars<'s>,
}

impl Placement {
    /// A list that is spread under `[*]` is the whole list, and needs nothing live.
    pub(super) fn needs_live(&self) -> bool {
        let is_spread = |step: &Step| *step == Step::AnyElement && self.value.is_array();
        self.steps.iter().any(|step| !matches!(step, Step::Name(_)) && !is_spread(step))
    }

    pub(super) fn put(&self, body: &mut Value) -> Result<(), String> {
        put(body, &self.steps, self.value.clone(), None)
    }
}

impl Placements {
    /// `body` holds the other parameters.
    pub(super) fn new(body: &Value, placements: Vec<Placement>) -> Self {
        Self((!placements.is_empty()).then(|| Arc::new((body.clone(), placements))))
    }

    /// `config` with these parameters in their real places; `None` if there are none.
    pub(crate) fn resolve(
        &self,
        config: Option<Node<'_>>,
        live: Option<Node<'_>>,
        place: Place<'_>,
        scalars: Scalars<'_>,
    ) -> Result<Option<Doc>, String> {
        let Some((body, placements)) = self.0.as_deref() else { return Ok(None) };
        let mut body = body.clone();
        for Placement { steps, value } in placements {
            put(&mut body, steps, value.clone(), Some(Site { place, live, scalars }))?;
        }
        for (name, value) in config.into_iter().flat_map(Node::members) {
            body.as_object_mut()
                .map(|members| members.entry(name).or_insert_with(|| value.to_value()));
        }
        Ok(Some(Doc::from(&body)))
    }
}

/// Makes the objects and lists on the way. With a site, a value may replace a live one.
fn put(
    target: &mut Value,
    steps: &[Step],
    value: Value,
    site: Option<Site<'_>>,
) -> Result<(), String> {
    let Some((step, rest)) = steps.split_first() else {
        return match (target, value) {
            (target @ Value::Object(_), Value::Object(members)) => members
                .into_iter()
                .try_for_each(|(name, it)| put(target, &[Step::Name(name)], it, site)),
            (target, value) if target.is_null() || *target == value || site.is_some() => {
                *target = value;
                Ok(())
            }
            _ => Err(TAKEN.into()),
        };
    };
    if target.is_null() {
        *target = match step {
            Step::Name(_) => Map::new().into(),
            _ => site.map(Site::live_elements).unwrap_or_default().into(),
        };
    }
    let elements = match (step, target) {
        (Step::Name(name), Value::Object(members)) => {
            return put(
                members.entry(name).or_insert(Value::Null),
                rest,
                value,
                site.map(|it| it.member(name)),
            );
        }
        (Step::Key(_) | Step::AnyElement, Value::Array(elements)) => elements,
        _ => return Err(TAKEN.into()),
    };
    let values: Vec<_> = match (step, value) {
        (Step::Key(key), value) => vec![(find_or_add(elements, key, site)?, value)],
        (_, Value::Array(values)) if site.is_none() => {
            elements.resize(elements.len().max(values.len()), Value::Null);
            values.into_iter().enumerate().collect()
        }
        (_, value) => (0..elements.len()).map(|position| (position, value.clone())).collect(),
    };
    for (position, value) in values {
        let site = site.map(|site| site.element(&elements[position], position));
        put(&mut elements[position], rest, value, site)?;
    }
    Ok(())
}

/// The element with this key or, failing that, at this position. Only the next one can be added.
fn find_or_add(
    elements: &mut Vec<Value>,
    key: &str,
    site: Option<Site<'_>>,
) -> Result<usize, String> {
    let is_named = |element: &Value| {
        element[DEFAULT_KEY] == key
            || site.is_some_and(|it| it.labels(element).iter().any(|it| it == key))
    };
    if let Some(position) = elements.iter().position(is_named) {
        return Ok(position);
    }
    let key_field = site.and_then(Site::key_field);
    match key.parse::<usize>() {
        Ok(position) if position < elements.len() => return Ok(position),
        Ok(position) if position == elements.len() => elements.push(Value::Null),
        Ok(position) if site.is_some() && key_field.is_none() => {
            return Err(format!(
                "a disposition names element {position} of a list that has {}",
                elements.len()
            ));
        }
        _ => elements.push(json!({ key_field.as_deref().unwrap_or(DEFAULT_KEY): key })),
    }
    Ok(elements.len() - 1)
}

impl<'s> Site<'s> {
    fn member(self, name: &str) -> Self {
        let (place, names) = (self.place.member(name), self.place.facts().names);
        let wrapped = |holder: Node<'s>| {
            let mut members = holder
                .members()
                .filter_map(|(name, it)| self.place.member(name).facts().unwrap(name, it));
            members.find(|(field, _)| *field == name).map(|(_, inside)| inside)
        };
        Self {
            place,
            live: self.live.and_then(|live| names.get(live, name).or_else(|| wrapped(live))),
            ..self
        }
    }

    fn element(self, wanted: &Value, position: usize) -> Self {
        let label = self.labels(wanted).into_iter().next();
        let mut live = self.live.into_iter().flat_map(Node::elements);
        let live = match label {
            Some(label) => live.find(|it| {
                self.key(*it).and_then(|key| key.label(*it, Side::Have, self.scalars)).as_ref()
                    == Some(&label)
            }),
            None => live.nth(position),
        };
        Self { place: self.place.element(), live, ..self }
    }

    /// Each live element by its key alone, or whole if it has none.
    fn live_elements(self) -> Vec<Value> {
        let element = |live: Node<'s>| match self.key(live) {
            Some(key) => Some(key.skeleton(live)),
            None => Copier::writable(Side::Have).copy(live, self.place.element()),
        };
        let configured = |live: &Node<'s>| {
            crate::compare::extra_element(*live, self.place.facts())
                == crate::compare::Extra::Configured
        };
        self.live
            .into_iter()
            .flat_map(Node::elements)
            .filter(configured)
            .filter_map(element)
            .collect()
    }

    fn key<'n>(self, element: Node<'n>) -> Option<ListKey<'n>>
    where
        's: 'n,
    {
        let mut keys =
            ListKey::candidates(self.place, element).filter(|_| element.shape() == Shape::Object);
        keys.find(|key| !key.last_field_text(element).is_empty())
    }

    fn labels(self, element: &Value) -> Vec<String> {
        let element = Doc::from(element);
        let Some(key) = self.key(element.root()) else { return Vec::new() };
        let label = key.label(element.root(), Side::Want, self.scalars);
        label.into_iter().chain([key.last_field_text(element.root()).to_owned()]).collect()
    }

    /// The field that a new element's key goes into, if the list's rules give it a key.
    fn key_field(self) -> Option<String> {
        let nothing = Doc::from(&json!({}));
        let sample = self.live.and_then(|live| live.elements().next());
        let key = match sample {
            Some(sample) => self.key(sample),
            None => ListKey::candidates(self.place, nothing.root()).next(),
        };
        key.map(|key| key.last_field_name().to_owned())
    }
}
