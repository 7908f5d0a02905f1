//! Finding an object's members by name, in linear time however large the object is.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::document::{Members, Node};

/// When two spellings name one member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Names {
    #[default]
    Exact,
    Insensitive,
    /// Whatever stands before a colon does not count.
    Local,
}

impl Names {
    pub fn fold(self, name: &str) -> Cow<'_, str> {
        match self {
            Self::Exact => name.into(),
            Self::Insensitive if has_capital(name) => name.to_lowercase().into(),
            Self::Insensitive => name.into(),
            Self::Local => name.split_once(':').map_or(name, |(_, local)| local).into(),
        }
    }

    pub fn are_same(self, one: &str, other: &str) -> bool {
        match self {
            Self::Insensitive if one.is_ascii() && other.is_ascii() => {
                one.eq_ignore_ascii_case(other)
            }
            _ => self.fold(one) == self.fold(other),
        }
    }

    /// One look-up, for when a [`Finder`] would not be used again.
    #[inline(always)]
    pub fn get<'a>(self, object: Node<'a>, name: &str) -> Option<Node<'a>> {
        match object.get(name) {
            None if self != Self::Exact => self.respelled(object, name),
            exact => exact,
        }
    }

    #[inline(never)]
    fn respelled<'a>(self, object: Node<'a>, name: &str) -> Option<Node<'a>> {
        object.members().find(|(found, _)| self.are_same(found, name)).map(|(_, value)| value)
    }
}

fn has_capital(name: &str) -> bool {
    if name.is_ascii() {
        name.bytes().any(|byte| byte.is_ascii_uppercase())
    } else {
        name.chars().any(char::is_uppercase)
    }
}

/// Members looked at before an index pays for itself.
const SCAN_BUDGET: usize = 512;

type Named<'a> = (&'a str, Node<'a>);

/// Looks up many members of one object.
///
/// Both sides usually list members in the same order, so a scan resumes after the last hit.
pub struct Finder<'a> {
    object: Option<Node<'a>>,
    rest: Option<Members<'a>>,
    scanned: usize,
    index: Option<Box<Index<'a>>>,
}

#[derive(Default)]
struct Index<'a> {
    exact: HashMap<&'a str, Node<'a>>,
    folded: HashMap<Cow<'a, str>, Vec<Named<'a>>>,
}

impl<'a> Finder<'a> {
    #[inline]
    pub fn new(object: Option<Node<'a>>) -> Self {
        Self { object, rest: object.map(Node::raw_members), scanned: 0, index: None }
    }

    #[inline(always)]
    pub fn exact(&mut self, name: &str) -> Option<Node<'a>> {
        let (object, rest) = (self.object?, self.rest.as_mut()?);
        if self.scanned > SCAN_BUDGET {
            return self.indexed(object, name);
        }
        for _ in 0..2 {
            for (found, value) in rest.by_ref() {
                if found.spells(name) {
                    return Some(value);
                }
                self.scanned += 1;
            }
            *rest = object.raw_members();
        }
        None
    }

    #[cold]
    fn indexed(&mut self, object: Node<'a>, name: &str) -> Option<Node<'a>> {
        let exact = &mut self.index.get_or_insert_default().exact;
        if exact.is_empty() {
            for (name, value) in object.members() {
                exact.entry(name).or_insert(value);
            }
        }
        exact.get(name).copied()
    }

    /// The members that `name` could be another spelling of.
    pub fn respelled(&mut self, name: &str, names: Names) -> Vec<Named<'a>> {
        let Some(object) = self.object.filter(|_| names != Names::Exact) else { return Vec::new() };
        if self.scanned <= SCAN_BUDGET {
            return object.members().filter(|(found, _)| names.are_same(found, name)).collect();
        }
        let folded = &mut self.index.get_or_insert_default().folded;
        if folded.is_empty() {
            for member in object.members() {
                folded.entry(names.fold(member.0)).or_default().push(member);
            }
        }
        folded.get(&*names.fold(name)).cloned().unwrap_or_default()
    }
}
