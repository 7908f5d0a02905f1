//! A Python function as the HTTP client.

use pyo3::exceptions::{PyConnectionRefusedError, PyOSError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use trueup_host::{HttpError, HttpErrorKind, HttpRequest, HttpResponse, Outgoing};

pub(crate) fn send(client: &Py<PyAny>, outgoing: Outgoing<'_>) -> Result<HttpResponse, HttpError> {
    let HttpRequest { method, url, headers, body, .. } = outgoing.request;
    Python::attach(|py| {
        let mut response = HttpResponse::default();
        let request = (outgoing.target, method, url, headers, PyBytes::new(py, &body));
        (response.status, response.headers, response.body) = (client.call1(py, request))
            .and_then(|reply| reply.extract(py))
            .map_err(|error| HttpError::of_kind(kind(py, &error), error.to_string()))?;
        Ok(response)
    })
}

fn kind(py: Python<'_>, error: &PyErr) -> HttpErrorKind {
    if error.is_instance_of::<PyConnectionRefusedError>(py) {
        HttpErrorKind::Unreachable
    } else if error.is_instance_of::<PyOSError>(py) {
        HttpErrorKind::NoReply
    } else {
        HttpErrorKind::Failed
    }
}
