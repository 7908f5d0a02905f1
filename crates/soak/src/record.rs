//! All that could be seen of one run, from outside.

use serde_json::Value;

use crate::shown::Shown;
use crate::tree::{Path, Tree};
use crate::world::PEER;

#[derive(Default)]
pub(crate) struct Record {
    /// The simulator's store at the start, and after each change to it.
    pub moments: Vec<Moment>,
    /// What was approved, and the index of the moment in which that happened.
    pub plan: Vec<Shown>,
    pub approved_at: Option<usize>,
    /// The path and body of each request that was not a GET.
    pub sent: Vec<String>,
    /// How many of those were writes or commits.
    pub writes: usize,
    /// The writes that began after trueup had acknowledged a signal.
    pub written_after_stop: Vec<String>,
    /// Whether a change of trueup's was not followed by a save.
    pub is_unsaved: bool,
    /// Whether it applied a saved plan, which leaves later drift alone.
    pub is_confined: bool,
    /// `None` if it was killed.
    pub status: Option<i32>,
    pub report: Value,
}

pub(crate) struct Moment {
    pub state: Tree,
    /// Where it differs from the one before.
    pub changes: Vec<Path>,
    pub author: Author,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Author {
    Trueup,
    Other,
}

impl Record {
    /// The moments that the plan can have seen.
    pub(crate) fn while_planning(&self) -> &[Moment] {
        &self.moments[..self.approved_at.map_or(self.moments.len(), |at| at + 1)]
    }

    pub(crate) fn has_changed(&self, author: Author, root: &[String]) -> bool {
        let moments = self.moments.iter().filter(|moment| moment.author == author);
        moments.flat_map(|moment| &moment.changes).any(|path| path.starts_with(root))
    }

    /// What the report says of each resource, but for the peer's. A run that could not start has none.
    pub(crate) fn reported(&self) -> impl Iterator<Item = &Value> {
        self.report["resources"].as_array().into_iter().flatten().filter(|it| it["target"] != PEER)
    }
}
