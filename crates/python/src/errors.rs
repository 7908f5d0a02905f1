//! Mistakes, as the package's exceptions.

use pyo3::PyErr;
use trueup_host::{Error, Problem};

pyo3::import_exception!(trueup._errors, InvalidError);

pub(crate) fn invalid(error: impl Into<Error>) -> PyErr {
    let problems: Vec<_> = match error.into() {
        Error::Invalid(problems) => problems.iter().cloned().collect(),
        other => vec![Problem::new(other.to_string())],
    };
    let parts =
        |problem: &Problem| (problem.place(), problem.message.clone(), problem.help.clone());
    InvalidError::new_err((problems.iter().map(parts).collect::<Vec<_>>(),))
}
