//! What a rule can say about a value.

use std::sync::Arc;

use crate::doc::{Doc, Node};
use crate::glob::Glob;
use crate::members::Names;
use crate::scalar::Comparison;

/// One statement of a rule. `table.rs` defines each.
#[derive(Debug, Clone)]
pub(crate) enum Fact {
    Comparison(Vec<Comparison>),
    Updatable(Updatable),
    ReadOnly(ReadOnly),
    WriteOnly(bool),
    Secret(Secret),
    Masks(Arc<[Glob]>),
    Default(Arc<Doc>),
    Unset(Arc<Doc>),
    Names(Names),
    ReadFrom(Arc<ReadFrom>),
    Reference(Arc<str>),
    Unmentioned(Unmentioned),
    SentWhole(bool),
    List(Order),
    Key(Option<Arc<Key>>),
    Unique(Unique),
    Rank(Arc<str>),
    Single(bool),
    ServerAdded(Arc<Doc>),
    Unmanaged(Arc<Doc>),
    QuerySeesText(bool),
}

impl Fact {
    /// Whether it also holds for everything inside the value.
    pub(crate) fn is_inherited(&self) -> bool {
        match self {
            Self::Secret(secret) => *secret != Secret::Scalar,
            _ => matches!(self, Self::Comparison(_) | Self::Updatable(_) | Self::Names(_)),
        }
    }

    pub(crate) fn removes(&self) -> bool {
        matches!(self, Self::Unmentioned(fate) if *fate != Unmentioned::Keep)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Updatable {
    #[default]
    Yes,
    No,
    /// A number may grow, and a flag may be switched on.
    Upward,
}

/// Whether two wanted elements with one key are a mistake.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(crate) enum Unique {
    #[default]
    Yes,
    No,
    /// Only for elements that have this member.
    With(Arc<str>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum ReadOnly {
    #[default]
    No,
    Yes,
    /// Only an object is; a scalar of the same name is configuration.
    Objects,
    /// It says what the resource is, so a wanted value that differs was meant for another.
    Checked,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Secret {
    #[default]
    No,
    /// Never shown or compared.
    Yes,
    /// Never shown. Only whether it is set can be compared.
    Encrypted,
    /// Never shown, but compared like any other value.
    Compared,
    /// The same, but not if it is an object, nor for what that holds.
    Scalar,
}

/// What becomes of a live value that `want` does not mention.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unmentioned {
    Keep,
    Remove,
    /// The same, but only from an object that `want` mentions.
    RemoveFromMentioned,
    /// Named in `remove`: it goes as a whole, and `want` may not set it.
    Forbid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Ordered,
    Set,
}

/// How the elements of a list are told apart.
#[derive(Debug)]
pub(crate) enum Key {
    /// The first of these sets of fields that the elements carry.
    FirstOf(Vec<KeyFields>),
    /// The scalars that stand beside this member.
    Beside(String),
}

#[derive(Debug, Clone)]
pub(crate) struct KeyFields {
    /// Each field, as the names that lead to it from the element.
    pub fields: Vec<Vec<String>>,
    /// A normaliser that joins the fields, given as a JSON list, into one key.
    pub joined_by: Option<Arc<str>>,
}

/// Where a live value stands when GET and PUT differ in shape.
#[derive(Debug)]
pub(crate) struct ReadFrom {
    pub is_from_root: bool,
    /// In the first of them, `*` stands for the field's own name.
    pub names: Vec<String>,
}

impl ReadFrom {
    /// The field that a member wraps and its value, if its name fits the first step: `x` for
    /// `xReference`.
    pub(super) fn unwrap<'n>(
        &self,
        member: &'n str,
        value: Node<'n>,
    ) -> Option<(&'n str, Node<'n>)> {
        let (first, rest) = self.names.split_first().filter(|_| !self.is_from_root)?;
        let (prefix, suffix) = first.split_once('*')?;
        let field =
            member.strip_suffix(suffix)?.strip_prefix(prefix).filter(|it| !it.is_empty())?;
        Some((field, rest.iter().try_fold(value, |node, name| node.get(name))?))
    }
}
