//! A rule's path, and how specific it is.

use crate::Problem;
use crate::path::{self, Step};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    pub steps: Vec<Step>,
    /// Starts at the root of the vendor's data model, not of the resource's `config`.
    pub is_in_model: bool,
    /// Empty if it was not written as a path.
    pub written: String,
}

impl Pattern {
    pub(crate) fn new(mut steps: Vec<Step>) -> Self {
        // `/a/**` is what lies inside `/a`; a lone `**` includes the root.
        if steps.len() > 1 && steps.last() == Some(&Step::AnyDepth) {
            steps.insert(steps.len() - 1, Step::AnyOne);
        }
        Self { steps, is_in_model: false, written: String::new() }
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Problem> {
        let is_dotted = ["$.", "$[", "."].iter().any(|start| text.starts_with(start));
        let steps = if is_dotted { Err("it is JSONPath or jq".into()) } else { path::parse(text) };
        steps.map(|steps| Self { written: text.into(), ..Self::new(steps) }).map_err(|cause| {
            Problem::new(format!("`{text}` is not a path: {cause}"))
                .help("write it like /list[key]/name, with * for any name and ** for any depth")
        })
    }

    /// Compared step by step from the left: a name beats a wildcard, which beats `**`.
    pub(crate) fn specificity(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().map(|step| match step {
            Step::AnyDepth => 0,
            Step::AnyOne => 1,
            Step::AnyElement => 2,
            Step::Names(glob) => 2 + glob.literal_length(),
            Step::Name(_) | Step::Key(_) => usize::MAX - 1,
            Step::ExactName(_) => usize::MAX,
        })
    }
}
