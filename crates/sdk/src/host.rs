//! What the host lends to a session: HTTP, time and a way to report.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::boundary::{Caller, operation};
use crate::{Error, ErrorKind, Result};

/// The host's services for one target. It sets TLS, proxies and time-outs, and follows no redirect.
#[derive(Clone)]
pub struct Host {
    caller: Caller,
    /// Where a request with only a path goes, if not to the target's `url`.
    unit: Option<String>,
}

impl Host {
    pub(crate) fn new(caller: Caller) -> Self {
        Self { caller, unit: None }
    }

    /// The same services for one of the target's [units](crate::Target::units).
    #[must_use]
    pub fn on(&self, unit: &str) -> Self {
        Self { caller: self.caller.clone(), unit: Some(unit.to_owned()) }
    }

    /// Sends one request. Any status is a success here; an error means that no reply came.
    pub fn send(&self, request: &HttpRequest) -> Result<HttpResponse> {
        if let Some(unit) = self.unit.as_ref().filter(|_| request.url.starts_with('/')) {
            return self
                .send(&HttpRequest { url: format!("{unit}{}", request.url), ..request.clone() });
        }
        let (response, body) =
            self.caller.call_with_bytes(operation::SEND, request, &request.body)?;
        Ok(HttpResponse { body, ..response })
    }

    /// Waits. An error means that the run is being stopped.
    pub fn sleep(&self, time: Duration) -> Result<()> {
        self.caller.call(operation::SLEEP, &time)
    }

    /// Fails as [`ErrorKind::Skipped`] if the run is being stopped. The host checks this before each
    /// write, so only a plugin that makes several in one call needs to.
    pub fn check_running(&self) -> Result<()> {
        let skipped =
            |stop| Error::of_kind(ErrorKind::Skipped, format!("not written, because {stop}"));
        self.sleep(Duration::ZERO).map_err(skipped)
    }

    /// Says what a long wait is for. It is shown only while it lasts.
    pub fn progress(&self, message: &str) {
        self.tell(operation::PROGRESS, message);
    }

    /// Says something that the user should still see after the run.
    pub fn note(&self, message: &str) {
        self.tell(operation::NOTE, message);
    }

    /// Keeps a secret that the plugin came by itself, such as a token, out of all output.
    pub fn hide(&self, secret: &str) {
        self.tell(operation::HIDE, secret);
    }

    /// Records on disk that `task` has to be done, before the write that makes it necessary. If
    /// the run ends without [`forget`](Self::forget), the next one's
    /// [`Session::unfinished`](crate::Session::unfinished) gets it. It must hold no secret.
    pub fn remind(&self, task: &str) -> Result<()> {
        self.caller.call(operation::REMIND, &task)
    }

    /// Says that `task` is done or no longer needed, whichever run recorded it.
    pub fn forget(&self, task: &str) {
        self.tell(operation::FORGET, task);
    }

    fn tell(&self, operation: &str, text: &str) {
        // A host that cannot listen is no reason to fail a write.
        drop(self.caller.call::<()>(operation, &text));
    }
}

/// An HTTP request.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct HttpRequest {
    /// The method.
    pub method: String,
    /// A path and query on the target, already encoded, or a whole URL on the target's origin.
    pub url: String,
    /// Lets `url` be on another origin, such as a token service. Never set it for a link that
    /// came in a reply.
    pub may_leave_origin: bool,
    /// The headers.
    pub headers: Vec<(String, String)>,
    /// The body.
    #[serde(skip)]
    pub body: Vec<u8>,
}

impl HttpRequest {
    /// A request with no headers or body.
    pub fn new(method: &str, url: &str) -> Self {
        Self { method: method.into(), url: url.into(), ..Self::default() }
    }

    /// Adds a header.
    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sets a JSON body, unless it is null.
    #[must_use]
    pub fn json(self, body: &Value) -> Self {
        if body.is_null() { self } else { self.body("application/json", body.to_string()) }
    }

    /// Sets the body and its type.
    #[must_use]
    pub fn body(self, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self.header("Content-Type", content_type) }
    }
}

/// An HTTP reply.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct HttpResponse {
    /// The status code.
    pub status: u16,
    /// The headers.
    pub headers: Vec<(String, String)>,
    /// The body.
    #[serde(skip)]
    pub body: Vec<u8>,
}

impl HttpResponse {
    /// The first header of this name, in any case.
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(found, _)| found.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Whether the status is 2xx.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The delay that its `Retry-After` asks for.
    pub fn retry_after(&self) -> Option<Duration> {
        self.header("Retry-After")?.trim().parse().ok().map(Duration::from_secs)
    }

    /// The body as JSON.
    pub fn json(&self) -> Result<Value> {
        let body = self.body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.body);
        serde_json::from_slice(body).map_err(|error| {
            Error::new(format!("the HTTP {} reply is not JSON: {error}", self.status))
        })
    }

    /// The title of an HTML error page, or else a word on what the body is. The body itself is
    /// never quoted: a cut-off secret could not be recognised and hidden.
    pub fn describe_page(&self) -> String {
        let page = String::from_utf8_lossy(&self.body);
        let title = page.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
        match title {
            Some((title, _)) => title.split_whitespace().collect::<Vec<_>>().join(" "),
            None if page.trim().is_empty() => "an empty reply".into(),
            None => "a reply that is not in the API's error format".into(),
        }
    }
}
