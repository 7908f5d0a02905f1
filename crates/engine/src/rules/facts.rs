//! Everything that holds at one place, once the rules have been weighed.

use std::sync::Arc;

use super::fact::{Fact, Key, Order, ReadFrom, ReadOnly, Secret, Unique, Unmentioned, Updatable};
use crate::doc::{Doc, Node, Shape};
use crate::glob::Glob;
use crate::members::Names;
use crate::scalar::Comparison;

#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub comparisons: Vec<Comparison>,
    pub comparator: Option<Arc<str>>,
    pub is_ignored: bool,
    pub updatable: Updatable,
    pub read_only: ReadOnly,
    pub is_write_only: bool,
    pub secret: Secret,
    /// A rule says so, which outweighs what its name suggests.
    pub is_no_secret: bool,
    pub masks: Option<Arc<[Glob]>>,
    pub default: Option<Arc<Doc>>,
    pub unset: Option<Arc<Doc>>,
    pub names: Names,
    pub read_from: Option<Arc<ReadFrom>>,
    pub reference: Option<Arc<str>>,
    pub unmentioned: Option<Unmentioned>,
    pub is_sent_whole: bool,
    pub order: Option<Order>,
    pub key: Option<Arc<Key>>,
    pub unique: Unique,
    pub rank: Option<Arc<str>>,
    pub takes_single: bool,
    pub server_added: Option<Arc<Doc>>,
    pub unmanaged: Option<Arc<Doc>>,
    pub query_sees_text: bool,
    /// Identical scalars here are the same, and nothing has to be said about them.
    pub is_plain: bool,
    whys: [Option<Arc<str>>; Topic::Other as usize + 1],
}

/// A fact that a finding can give as its reason.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Comparison,
    Comparator,
    Updatable,
    ReadOnly,
    WriteOnly,
    Secret,
    Masks,
    Default,
    Unset,
    Names,
    Reference,
    Unmentioned,
    Order,
    Key,
    ServerAdded,
    Unmanaged,
    Other,
}

impl Facts {
    /// Weighs facts that come weakest first. `comparators` tells them from normalisers.
    pub(super) fn weigh<'f>(
        stated: impl Iterator<Item = (&'f Fact, &'f Arc<str>, bool)>,
        comparators: &[String],
    ) -> Self {
        let mut facts = Self::default();
        for (fact, why, is_inherited) in stated {
            if let Fact::Comparison(all) = fact {
                facts.set_comparison(all, why, is_inherited, comparators);
            } else {
                let topic = facts.set(fact);
                facts.whys[topic as usize] = Some(Arc::clone(why));
            }
        }
        facts.is_plain = !facts.is_ignored
            && matches!(facts.read_only, ReadOnly::No | ReadOnly::Objects)
            && facts.secret == Secret::No
            && facts.unmentioned != Some(Unmentioned::Forbid);
        facts
    }

    /// A comparator decides one field. The comparisons below it still serve as its default.
    fn set_comparison(
        &mut self,
        all: &[Comparison],
        why: &Arc<str>,
        is_inherited: bool,
        comparators: &[String],
    ) {
        let (whole, scalar): (Vec<_>, Vec<_>) = all.iter().cloned().partition(|comparison| {
            matches!(comparison, Comparison::Custom(name) if comparators.iter().any(|it| **it == **name))
        });
        if !scalar.is_empty() {
            self.is_ignored = scalar.contains(&Comparison::Ignore);
            self.comparisons = scalar.into_iter().filter(|it| *it != Comparison::Exact).collect();
            self.comparator = None;
            self.whys[Topic::Comparison as usize] = Some(Arc::clone(why));
        }
        if let Some(comparator) = whole.first().filter(|_| !is_inherited) {
            self.is_ignored = false;
            self.comparator = Some(comparator.name().into());
            self.whys[Topic::Comparator as usize] = Some(Arc::clone(why));
        }
    }

    fn set(&mut self, fact: &Fact) -> Topic {
        fn put<T>(field: &mut T, value: T, topic: Topic) -> Topic {
            *field = value;
            topic
        }
        match fact.clone() {
            Fact::Comparison(_) => Topic::Comparison,
            Fact::Updatable(it) => put(&mut self.updatable, it, Topic::Updatable),
            Fact::ReadOnly(it) => put(&mut self.read_only, it, Topic::ReadOnly),
            Fact::WriteOnly(it) => put(&mut self.is_write_only, it, Topic::WriteOnly),
            Fact::Secret(it) => {
                self.is_no_secret = it == Secret::No;
                put(&mut self.secret, it, Topic::Secret)
            }
            Fact::Masks(it) => put(&mut self.masks, Some(it), Topic::Masks),
            Fact::Default(it) => put(&mut self.default, Some(it), Topic::Default),
            Fact::Unset(it) => put(&mut self.unset, Some(it), Topic::Unset),
            Fact::Names(it) => put(&mut self.names, it, Topic::Names),
            Fact::ReadFrom(it) => put(&mut self.read_from, Some(it), Topic::Other),
            Fact::Reference(it) => put(&mut self.reference, Some(it), Topic::Reference),
            Fact::Unmentioned(it) => put(&mut self.unmentioned, Some(it), Topic::Unmentioned),
            Fact::SentWhole(it) => put(&mut self.is_sent_whole, it, Topic::Other),
            Fact::List(it) => put(&mut self.order, Some(it), Topic::Order),
            Fact::Key(it) => put(&mut self.key, it, Topic::Key),
            Fact::Unique(it) => put(&mut self.unique, it, Topic::Other),
            Fact::Rank(it) => put(&mut self.rank, Some(it), Topic::Other),
            Fact::Single(it) => put(&mut self.takes_single, it, Topic::Other),
            Fact::ServerAdded(it) => put(&mut self.server_added, Some(it), Topic::ServerAdded),
            Fact::Unmanaged(it) => put(&mut self.unmanaged, Some(it), Topic::Unmanaged),
            Fact::QuerySeesText(it) => put(&mut self.query_sees_text, it, Topic::Other),
        }
    }

    pub(crate) fn why(&self, topic: Topic) -> Option<&Arc<str>> {
        self.whys[topic as usize].as_ref()
    }

    #[inline]
    pub(crate) fn is_read_only(&self, value: Node<'_>) -> bool {
        match self.read_only {
            ReadOnly::No => false,
            ReadOnly::Yes | ReadOnly::Checked => true,
            ReadOnly::Objects => value.shape() == Shape::Object,
        }
    }

    /// A boolean is never a secret, whatever its name.
    pub(crate) fn secret_for(&self, value: Node<'_>) -> Secret {
        match value.shape() {
            Shape::Boolean => Secret::No,
            Shape::Object if self.secret == Secret::Scalar => Secret::No,
            _ => self.secret,
        }
    }

    /// Whether a reply may leave the value out. A flag that is only named like a secret is shown.
    pub(crate) fn may_be_withheld(&self, value: Node<'_>) -> bool {
        self.is_write_only && self.secret_for(value) == self.secret
    }

    /// Whether a live value only stands for one that the service hides.
    pub(crate) fn is_mask(&self, value: Node<'_>) -> bool {
        let fits = |masks: &[Glob]| masks.iter().any(|mask| mask.matches(value.text()));
        value.shape() == Shape::Text && self.masks.as_deref().is_some_and(fits)
    }

    /// Whether a value is one way of saying "not set". Where there is a default, `false` is not.
    pub(crate) fn is_unset(&self, value: Node<'_>) -> bool {
        let lists = |unset: &Doc| unset.root().elements().any(|it| it.is_identical(value));
        !(value.shape() == Shape::Boolean && self.default.is_some())
            && self.unset.as_deref().is_some_and(lists)
    }

    /// The field and value inside a member such as `xReference`, as `read_from` lays them out.
    #[inline]
    pub(crate) fn unwrap<'n>(&self, name: &'n str, value: Node<'n>) -> Option<(&'n str, Node<'n>)> {
        self.read_from.as_ref().filter(|_| value.shape() == Shape::Object)?.unwrap(name, value)
    }
}
