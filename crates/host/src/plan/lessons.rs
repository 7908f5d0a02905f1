//! Differences that could become learned rules.

use serde_json::Value;
use trueup_engine::inspect::Lesson;

use crate::secrets::Secrets;

/// What could be learned about one resource.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Lessons {
    /// The URI that rules are matched against.
    pub uri: String,
    pub all: Vec<Lesson>,
}

impl Lessons {
    /// Keeps what a write can have caused. A value that is just what it was before the write is
    /// a write that did not happen.
    pub(crate) fn since(mut self, before: &Self) -> Self {
        let elements = |lesson: &Lesson| {
            lesson.reads_back.as_ref().and_then(Value::as_array).cloned().unwrap_or_default()
        };
        let is_as_before = |now: &Lesson, before: &Lesson| match now.is_elements {
            _ if (&now.path, now.is_elements) != (&before.path, before.is_elements) => false,
            false => now.reads_back == before.reads_back,
            true => {
                // Each wanted element that is still missing needs a new one that could stand for it.
                let (live, missing) = (
                    elements(now),
                    now.sent.as_ref().and_then(Value::as_array).map_or(0, Vec::len),
                );
                live.len() < missing || elements(before).iter().any(|old| live.contains(old))
            }
        };
        self.all.retain(|now| !before.all.iter().any(|before| is_as_before(now, before)));
        self
    }

    pub(crate) fn hide(&mut self, secrets: &Secrets) {
        secrets.hide(&mut self.uri);
        for lesson in &mut self.all {
            secrets.hide(&mut lesson.path);
            secrets.hide_in_pair(&mut lesson.reads_back, &mut lesson.sent);
        }
    }
}
