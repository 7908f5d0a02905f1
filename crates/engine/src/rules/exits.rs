//! The ways out of one place, sorted so that a step down need not try every pattern.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::groups::Progress;
use crate::glob::Glob;
use crate::members::Names;
use crate::path::Step;
use crate::sorting::Sorting;

/// One step down into a document.
#[derive(Clone, Copy)]
pub(super) enum Move<'m> {
    Member(&'m str),
    /// With every label that the element goes by.
    Element(&'m [String]),
}

/// The patterns whose next step depends on the name or key. Each is held as it was before it.
pub(super) struct Exits {
    names: Names,
    /// Sorted, by the hash of the folded name or key.
    spelled_out: Vec<(u64, Progress)>,
    /// Sorted, by their last byte. In lower case, where case does not count.
    globs: Vec<(Option<u8>, Glob, Progress)>,
}

impl Exits {
    pub(super) fn new<'s>(steps: impl Iterator<Item = (&'s Step, Progress)>, names: Names) -> Self {
        let (mut spelled_out, mut globs) = (Vec::new(), Vec::new());
        for (step, progress) in steps {
            match step {
                Step::Name(word) | Step::ExactName(word) | Step::Key(word) => {
                    spelled_out.push((hash(word, names), progress));
                }
                Step::Names(glob) if names == Names::Insensitive => {
                    globs.push((glob.to_lowercase(), progress));
                }
                Step::Names(glob) => globs.push((glob.clone(), progress)),
                Step::AnyElement | Step::AnyOne | Step::AnyDepth => {}
            }
        }
        spelled_out.sort_unstable();
        let mut globs: Vec<_> =
            globs.into_iter().map(|(glob, it)| (glob.last_byte(), glob, it)).collect();
        globs.order_by_key(|(last, ..)| *last);
        Self { names, spelled_out, globs }
    }

    /// The patterns that a move's name or labels let on. `step` is the one that each waits for.
    pub(super) fn taken<'s>(
        &self,
        by: Move<'_>,
        step: impl Fn(Progress) -> &'s Step,
    ) -> Vec<Progress> {
        let names = self.names;
        match by {
            Move::Member(name) => {
                let is_named = |progress: &Progress| match step(*progress) {
                    Step::ExactName(expected) => expected == name,
                    Step::Name(expected) => names.are_same(expected, name),
                    _ => false,
                };
                let folded = match names {
                    _ if self.globs.is_empty() => name.into(),
                    Names::Insensitive if !name.is_ascii() => name.to_lowercase().into(),
                    _ => names.fold(name),
                };
                // A name that is only a prefix, as `a:` is, folds to nothing.
                let last = folded
                    .bytes()
                    .last()
                    .or(name.bytes().last())
                    .map(|last| self.ending_in(Some(last)));
                let candidates = self.ending_in(None).iter().chain(last.unwrap_or_default());
                let fitting = candidates.filter(|(_, glob, _)| {
                    glob.matches(&folded) || names == Names::Local && glob.matches(name)
                });
                self.like(name).filter(is_named).chain(fitting.map(|(.., it)| *it)).collect()
            }
            Move::Element(labels) => {
                let is_named = |label: &String, progress| {
                    matches!(step(progress), Step::Key(key)
                        if label == key || names == Names::Insensitive && names.are_same(label, key))
                };
                let named =
                    |label| self.like(String::as_str(label)).filter(move |it| is_named(label, *it));
                labels.iter().flat_map(named).collect()
            }
        }
    }

    fn ending_in(&self, last: Option<u8>) -> &[(Option<u8>, Glob, Progress)] {
        let later = &self.globs[self.globs.partition_point(|it| it.0 < last)..];
        &later[..later.partition_point(|it| it.0 == last)]
    }

    fn like(&self, word: &str) -> impl Iterator<Item = Progress> {
        let hash = hash(word, self.names);
        let first = self.spelled_out.partition_point(|(other, _)| *other < hash);
        self.spelled_out[first..].iter().take_while(move |it| it.0 == hash).map(|it| it.1)
    }
}

fn hash(word: &str, names: Names) -> u64 {
    FixedState::default().hash_one(names.fold(word))
}
