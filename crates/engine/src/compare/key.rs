//! What tells the elements of one list apart.

use std::hash::{BuildHasher, Hasher};

use serde_json::Value;

use super::join::Hash;
use crate::custom::Side;
use crate::doc::{Node, Shape};
use crate::finding::HIDDEN;
use crate::members::Names;
use crate::rules::Place;
use crate::rules::fact::{Key, KeyFields, Secret};
use crate::scalar::Scalars;

pub(crate) struct ListKey<'k> {
    fields: Vec<KeyField<'k>>,
    joined_by: Option<&'k str>,
    names: Names,
}

struct KeyField<'k> {
    path: Vec<&'k str>,
    place: Place<'k>,
}

pub(super) enum Bucket {
    /// The key in its canonical form.
    Joined(String),
    /// Keys that differ may share it, so `is_same` confirms a match.
    Fields(String),
}

impl<'k> ListKey<'k> {
    /// The keys that the rules offer for a list, best first.
    pub(crate) fn candidates(list: Place<'k>, sample: Node<'k>) -> impl Iterator<Item = Self> {
        let rule = list.facts().key.as_deref().filter(|_| sample.shape() == Shape::Object);
        let (listed, inferred): (&[KeyFields], _) = match rule {
            Some(Key::FirstOf(listed)) => (listed, None),
            Some(Key::Beside(member)) => (&[], Self::beside(list, sample, member)),
            None => (&[], None),
        };
        let listed = listed.iter().map(move |key| {
            let paths = key.fields.iter().map(|path| path.iter().map(String::as_str).collect());
            Self::new(list, paths, key.joined_by.as_deref())
        });
        listed.chain(inferred).filter(|key| !key.fields.is_empty())
    }

    fn beside(list: Place<'k>, sample: Node<'k>, member: &str) -> Option<Self> {
        list.element().facts().names.get(sample, member)?;
        let scalars = sample.members().filter(|(_, value)| !value.is_container());
        Some(Self::new(list, scalars.map(|(name, _)| vec![name]), None))
    }

    fn new(
        list: Place<'k>,
        paths: impl Iterator<Item = Vec<&'k str>>,
        joined_by: Option<&'k str>,
    ) -> Self {
        let element = list.element();
        let field = |path: Vec<&'k str>| KeyField {
            place: path.iter().fold(element, |place, name| place.member(name)),
            path,
        };
        Self { fields: paths.map(field).collect(), joined_by, names: element.facts().names }
    }

    #[inline]
    fn values<'n>(&self, element: Node<'n>) -> impl Iterator<Item = Option<Node<'n>>> {
        (0..self.fields.len()).map(move |field| self.value(element, field))
    }

    #[inline(always)]
    fn value<'n>(&self, element: Node<'n>, field: usize) -> Option<Node<'n>> {
        let mut value = element;
        if !self.is_bare(element) {
            for name in &self.fields[field].path {
                value = self.names.get(value, name)?;
            }
        } else if field + 1 < self.fields.len() {
            return None;
        }
        (!value.is_container() && !value.is_null()).then_some(value)
    }

    pub(super) fn is_joined(&self) -> bool {
        self.joined_by.is_some()
    }

    /// Whether an element is just the last field of a joined key, as `a` is of `{name: a}`.
    #[inline]
    pub(super) fn is_bare(&self, element: Node<'_>) -> bool {
        self.joined_by.is_some() && !element.is_container()
    }

    /// Whether the element has any part of it.
    #[inline]
    pub(super) fn is_in(&self, element: Node<'_>) -> bool {
        (0..self.fields.len()).rev().any(|field| self.value(element, field).is_some())
    }

    /// A hash of the key as it is spelled; `None` if the element has no part of it.
    #[inline]
    pub(super) fn raw_hash(&self, element: Node<'_>, hashes: &impl BuildHasher) -> Option<Hash> {
        let (mut hasher, mut is_keyed) = (hashes.build_hasher(), false);
        for field in 0..self.fields.len() {
            let value = self.value(element, field);
            let bytes = value.map(Node::bytes);
            hasher.write_usize(bytes.map_or(usize::MAX, <[u8]>::len));
            hasher.write(bytes.unwrap_or_default());
            is_keyed |= value.is_some();
        }
        is_keyed.then(|| hasher.finish().into())
    }

    /// What keys share if they mean the same.
    pub(super) fn bucket(
        &self,
        element: Node<'_>,
        side: Side,
        scalars: Scalars<'_>,
    ) -> Result<Bucket, String> {
        if let Some(joined) = self.joined(element, side, scalars)? {
            return Ok(Bucket::Joined(joined));
        }
        let mut bucket = String::new();
        for (field, value) in self.fields.iter().zip(self.values(element)) {
            if let Some(value) = value {
                bucket += &scalars.bucket(&field.place.facts().comparisons, value, side)?;
            }
            bucket.push('\0');
        }
        Ok(Bucket::Fields(bucket))
    }

    /// Every form that the key is compared in. A key that a rule names shares one with each
    /// element that it means.
    pub(super) fn forms(&self, element: Node<'_>, side: Side, scalars: Scalars<'_>) -> Vec<String> {
        let mut forms = match self.fields.iter().zip(self.values(element)).last() {
            Some((field, Some(value))) => {
                scalars.forms(&field.place.facts().comparisons, value, side)
            }
            _ => vec![String::new()],
        };
        forms.extend(self.joined(element, side, scalars).ok().flatten());
        forms
    }

    pub(super) fn is_same(
        &self,
        want: Node<'_>,
        have: Node<'_>,
        scalars: Scalars<'_>,
    ) -> Result<bool, String> {
        if let Some(joined) = self.joined(want, Side::Want, scalars)? {
            return Ok(self.joined(have, Side::Have, scalars)? == Some(joined));
        }
        for (field, values) in self.fields.iter().zip(self.values(want).zip(self.values(have))) {
            let is_same = match values {
                (Some(want), Some(have)) => {
                    want.bytes() == have.bytes()
                        || scalars.same_by(&field.place.facts().comparisons, want, have)?.is_some()
                }
                (want, have) => want.is_none() && have.is_none(),
            };
            if !is_same {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The same for two wanted elements.
    pub(super) fn is_same_wanted(
        &self,
        one: Node<'_>,
        other: Node<'_>,
        scalars: Scalars<'_>,
    ) -> Result<bool, String> {
        match self.joined(one, Side::Want, scalars)? {
            Some(joined) => Ok(self.joined(other, Side::Want, scalars)? == Some(joined)),
            None => self.is_same(one, other, scalars),
        }
    }

    pub(super) fn is_ignored(&self) -> bool {
        self.fields.iter().any(|field| field.place.facts().is_ignored)
    }

    /// An element with nothing but its key.
    pub(crate) fn skeleton(&self, element: Node<'_>) -> Value {
        let mut skeleton = Value::Null;
        for (field, value) in
            self.fields.iter().zip(self.values(element)).filter(|(_, it)| it.is_some())
        {
            *field.path.iter().fold(&mut skeleton, |holder, name| &mut holder[name]) =
                value.map(Node::to_value).into();
        }
        skeleton
    }

    pub(crate) fn last_field_name(&self) -> &str {
        self.fields.last().and_then(|field| field.path.last()).map_or("", |name| name)
    }

    /// Whether a member was already compared as part of a joined key.
    #[inline]
    pub(super) fn has_settled(&self, member: &str) -> bool {
        self.joined_by.is_some() && self.fields.iter().any(|field| field.path == [member])
    }

    /// The key as a path shows it.
    pub(crate) fn label(
        &self,
        element: Node<'_>,
        side: Side,
        scalars: Scalars<'_>,
    ) -> Option<String> {
        let parts: Vec<_> = self.values(element).flatten().map(Node::text).collect();
        if parts.is_empty() {
            return None;
        }
        if self.fields.iter().any(|field| field.place.facts().secret != Secret::No) {
            return Some(HIDDEN.into());
        }
        Some(self.joined(element, side, scalars).ok().flatten().unwrap_or_else(|| parts.join(",")))
    }

    pub(crate) fn last_field_text<'n>(&self, element: Node<'n>) -> &'n str {
        self.values(element).flatten().last().map_or("", Node::text)
    }

    fn joined(
        &self,
        element: Node<'_>,
        side: Side,
        scalars: Scalars<'_>,
    ) -> Result<Option<String>, String> {
        let Some(normaliser) = self.joined_by else { return Ok(None) };
        let parts: Vec<_> = self.values(element).map(|value| value.map(Node::text)).collect();
        let parts = serde_json::to_string(&parts).map_err(|error| error.to_string())?;
        scalars.custom.normalise(normaliser, &parts, side, scalars.context)
    }
}
