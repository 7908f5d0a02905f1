//! Failures that stop a run before it starts. A resource's own failure is in its report.

use std::path::PathBuf;

use trueup_doc::{Problem, Problems};

/// Why a plugin, a rule file or a manifest cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Every mistake in the files that were read.
    #[error(transparent)]
    Invalid(#[from] Problems),
    /// A plugin could not be loaded.
    #[error("cannot load the plugin{}: {cause}", path.as_ref().map(|it| format!(" {}", it.display())).unwrap_or_default())]
    #[non_exhaustive]
    Plugin {
        /// Its file, unless it is built in.
        path: Option<PathBuf>,
        /// One line with the cause and the remedy.
        cause: String,
    },
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem.into())
    }
}
