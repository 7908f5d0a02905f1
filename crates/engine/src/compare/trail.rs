//! Where the walk is. The trail lives on the stack, and becomes a path only for a finding.

use super::key::ListKey;
use super::named::NamedKeys;
use crate::custom::Side;
use crate::doc::Node;
use crate::path::{push_key, push_name};
use crate::rules::{Facts, Place};
use crate::scalar::Scalars;
use crate::shapes::Hint;

#[derive(Clone, Copy)]
pub(super) struct At<'t> {
    pub place: Place<'t>,
    pub step: Option<(&'t At<'t>, Crumb<'t>)>,
}

#[derive(Clone, Copy)]
pub(super) enum Crumb<'t> {
    Member(&'t str, Holders<'t>),
    Element(Element<'t>),
}

/// The two objects that a member is looked up in.
#[derive(Clone, Copy)]
pub(super) struct Holders<'t> {
    pub want: Option<Node<'t>>,
    pub have: Option<Node<'t>>,
}

#[derive(Clone, Copy)]
pub(super) struct Element<'t> {
    pub node: Node<'t>,
    pub side: Side,
    pub position: usize,
    pub key: Option<&'t ListKey<'t>>,
    /// Its list holds numbers, so a number in a rule's path is a value and not a position.
    pub is_among_numbers: bool,
}

/// How elements appear in a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Labels {
    All,
    KeysOnly,
    None,
}

impl<'t> At<'t> {
    pub(super) fn root(place: Place<'t>) -> Self {
        Self { place, step: None }
    }

    #[inline]
    pub(super) fn facts(&self) -> &'t Facts {
        self.place.facts()
    }

    #[inline]
    pub(super) fn member(&'t self, name: &'t str, place: Place<'t>, holders: Holders<'t>) -> Self {
        Self { place, step: Some((self, Crumb::Member(name, holders))) }
    }

    #[inline]
    pub(super) fn element(
        &'t self,
        element: Element<'t>,
        named: &NamedKeys,
        scalars: Scalars<'_>,
    ) -> Self {
        let place = self.place.labelled_element(|| named.labels(&element, self.place, scalars));
        Self { place, step: Some((self, Crumb::Element(element))) }
    }

    #[inline]
    pub(super) fn as_element(&self) -> Option<&Element<'t>> {
        match &self.step {
            Some((_, Crumb::Element(element))) => Some(element),
            _ => None,
        }
    }

    /// What the way here says about whether the value is a secret.
    pub(super) fn hint(&self) -> Hint {
        match &self.step {
            None => Hint::None,
            Some((list, Crumb::Element(_))) => list.hint(),
            Some((holder, Crumb::Member(name, sides))) => {
                holder.hint().of_member(name, &[sides.want, sides.have])
            }
        }
    }

    pub(super) fn path(&self, labels: Labels, scalars: Scalars<'_>) -> String {
        let mut path = String::new();
        self.write(&mut path, labels, scalars);
        if !path.starts_with('/') {
            path.insert(0, '/');
        }
        path
    }

    fn write(&self, path: &mut String, labels: Labels, scalars: Scalars<'_>) {
        let Some((parent, crumb)) = &self.step else { return };
        parent.write(path, labels, scalars);
        match crumb {
            Crumb::Member(name, _) => push_name(path, name),
            Crumb::Element(element) => match (labels, element.key_label(scalars)) {
                (Labels::All | Labels::KeysOnly, Some(label)) => push_key(path, &label),
                (Labels::All, None) => push_key(path, &element.position.to_string()),
                _ => path.push_str("[*]"),
            },
        }
    }
}

impl<'t> Element<'t> {
    #[inline]
    pub(super) fn new(
        node: Node<'t>,
        side: Side,
        position: usize,
        key: Option<&'t ListKey<'t>>,
    ) -> Self {
        Self { node, side, position, key, is_among_numbers: false }
    }

    pub(super) fn key_label(&self, scalars: Scalars<'_>) -> Option<String> {
        self.key?.label(self.node, self.side, scalars)
    }
}
