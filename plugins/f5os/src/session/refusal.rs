//! A reply that says no, as an error that a person can act on.

use serde_json::Value;
use trueup_sdk::{Error, ErrorKind, HttpResponse};

use crate::context::ALLOW_OUTAGE;
use crate::tree;

const WHILE_DEPLOYED: &str = "in deployed state";

pub(super) struct Refusal {
    status: u16,
    tags: Vec<String>,
    cause: String,
}

impl Refusal {
    pub(super) fn of(reply: &HttpResponse) -> Self {
        let body = reply.json().unwrap_or_default();
        // The envelope comes with and without its module.
        let errors = tree::member(&body, "errors").and_then(|it| tree::member(it, "error"));
        let errors = errors.map_or(&[][..], tree::elements);
        let causes: Vec<_> = errors.iter().map(describe).filter(|it| !it.is_empty()).collect();
        Self {
            status: reply.status,
            tags: errors.iter().filter_map(|it| field(it, "error-tag")).map(Into::into).collect(),
            cause: if causes.is_empty() { reply.describe_page() } else { causes.join("; ") },
        }
    }

    /// A 404 without RESTCONF's own words comes from the web server or a proxy, and says nothing
    /// of the resource.
    pub(super) fn means_absent(reply: &HttpResponse) -> bool {
        reply.status == 404 && reply.json().is_ok_and(|it| tree::member(&it, "errors").is_some())
    }

    /// Whether the same request may succeed shortly: a lock is held, or the server is starting.
    pub(super) fn is_passing(&self) -> bool {
        let is_locked = self.tags.iter().any(|tag| tag == "lock-denied" || tag == "in-use");
        self.status == 409 && is_locked || (502..=504).contains(&self.status)
    }

    pub(super) fn fails_precondition(&self) -> bool {
        self.status == 412
    }

    pub(super) fn needs_stopped_tenant(&self) -> bool {
        self.cause.contains(WHILE_DEPLOYED)
    }

    pub(super) fn breaks_reference(&self) -> bool {
        self.cause.contains("illegal reference")
    }

    /// `doing` is the method, or a word such as `login`.
    pub(super) fn into_error(self, doing: &str) -> Error {
        let has_vanished = doing == "PATCH"
            && (self.status == 404 || self.cause.contains("patch to a nonexistent resource"));
        let kind =
            if has_vanished || self.status == 412 { ErrorKind::Stale } else { ErrorKind::Failed };
        let hint = self.hint(doing).map(|hint| format!("; {hint}")).unwrap_or_default();
        Error::of_kind(kind, format!("{doing} got HTTP {}: {}{hint}", self.status, self.cause))
    }

    fn hint(&self, doing: &str) -> Option<String> {
        Some(match (doing, self.status) {
            ("login", 401) => {
                "check `username` and `password`, or wait if logins are limited".into()
            }
            ("login", 404) => "check `url`, or set `api_root` to /api or /restconf".into(),
            (_, 300..=399) => "give the HTTPS address as `url`".into(),
            (_, 403) => "check the user's role".into(),
            (_, 404) => "check the uri, and that this platform has what it names".into(),
            _ if self.breaks_reference() => {
                "create what is referred to first, and detach it before it is deleted".into()
            }
            _ if self.needs_stopped_tenant() => {
                format!("`options: {{{ALLOW_OUTAGE}: true}}` lets trueup stop and restart it")
            }
            _ => return None,
        })
    }
}

fn field<'e>(error: &'e Value, name: &str) -> Option<&'e str> {
    tree::member(error, name)?.as_str().map(str::trim).filter(|text| !text.is_empty())
}

fn describe(error: &Value) -> String {
    let parts = [
        field(error, "error-message").map(String::from),
        field(error, "error-tag").map(|tag| format!("({tag})")),
        field(error, "error-path").map(|path| format!("at {path}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gateways_404_is_not_an_absent_resource() {
        let means_absent = |body: &str| {
            let mut reply = HttpResponse::default();
            reply.status = 404;
            reply.body = body.into();
            Refusal::means_absent(&reply)
        };
        assert!(means_absent(r#"{"ietf-restconf:errors": {"error": []}}"#));
        assert!(!means_absent(r#"{"message": "no route"}"#));
        assert!(!means_absent(""));
    }
}
