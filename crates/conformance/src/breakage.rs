//! The ways in which any HTTP service fails, played between a plugin and its stand-in.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use trueup_host::{HttpError, HttpErrorKind, HttpRequest, HttpResponse, Options};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Breakage {
    /// An error whose body echoes the request, credentials and all.
    Status(u16),
    /// A proxy's or a portal's page, with a status that says all is well.
    LoginPage,
    CutShort,
    NoReply,
    Unreachable,
}

impl Breakage {
    pub(crate) const OF_READS: [Self; 10] = [
        Self::Status(302),
        Self::Status(401),
        Self::Status(403),
        Self::Status(429),
        Self::Status(500),
        Self::Status(503),
        Self::LoginPage,
        Self::CutShort,
        Self::NoReply,
        Self::Unreachable,
    ];

    /// Options under which this meets each request that `breaks` picks, by its number from 0.
    /// Such a request never reaches the service.
    pub(crate) fn when(
        self,
        breaks: impl Fn(usize, &HttpRequest) -> bool + Send + Sync + 'static,
    ) -> Options {
        let (mut options, count) = (Options::default(), AtomicUsize::new(0));
        options.http = Some(Arc::new(move |outgoing| {
            if breaks(count.fetch_add(1, Ordering::Relaxed), &outgoing.request) {
                self.reply_to(&outgoing.request)
            } else {
                outgoing.send()
            }
        }));
        options
    }

    fn reply_to(self, request: &HttpRequest) -> Result<HttpResponse, HttpError> {
        let (status, body) = match self {
            Self::Status(status) => {
                let echo = json!([request.headers, String::from_utf8_lossy(&request.body)]);
                let echo = format!("refused: {echo}");
                (status, json!({"message": echo, "error": echo}).to_string())
            }
            Self::LoginPage => (200, "<html><title>Sign in</title></html>".into()),
            Self::CutShort => (200, r#"{"name": "a"#.into()),
            Self::NoReply => return Err(HttpError::of_kind(HttpErrorKind::NoReply, "no reply")),
            Self::Unreachable => {
                return Err(HttpError::of_kind(HttpErrorKind::Unreachable, "no connection"));
            }
        };
        let mut response = HttpResponse::default();
        response.status = status;
        response.body = body.into_bytes();
        Ok(response)
    }
}
