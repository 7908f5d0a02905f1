//! Resource Manager's errors: what they say, and what to do about each.

use serde_json::Value;
use trueup_sdk::{Error, ErrorKind, HttpResponse, Result};

use crate::id::is;

const BAD_TOKEN: [&str; 4] = [
    "AuthenticationFailed",
    "ExpiredAuthenticationToken",
    "InvalidAuthenticationToken",
    "InvalidAuthenticationTokenAudience",
];

/// Something that the write needs is busy, or has not replicated yet.
const NOT_YET: [&str; 10] = [
    "AnotherOperationInProgress",
    "ConflictingDatabaseOperation",
    "ConflictingServerOperation",
    "ServerIsBusy",
    "ServiceBusy",
    "PrincipalNotFound",
    "ReferencedResourceNotProvisioned",
    "RetryableError",
    "RetryableErrorDueToAnotherOperation",
    "StorageAccountOperationInProgress",
];

/// What the code or the message of a 404 holds, in lower case, if it is about a mistake in the id.
const WRONG_ADDRESS: [&str; 13] = [
    "invalidapiversion",
    "invalidresourcenamespace",
    "invalidresourcetype",
    "invalidsubscription",
    "missingsubscription:",
    "no http resource was found",
    "no route registered",
    "noregisteredproviderfound",
    " providernotfound",
    " resourcetypenotfound",
    "resourcetypenotsupported",
    " subscriptionnotfound",
    " tenantnotfound",
];

/// Resource Manager puts these on whatever it passes on from a provider.
const OWN_HEADERS: [&str; 3] =
    ["x-ms-request-id", "x-ms-correlation-request-id", "x-ms-routing-request-id"];

pub(super) const UNREGISTERED: &str = "MissingSubscriptionRegistration";

const HINTS: [(&str, &str); 10] = [
    ("AuthorizationFailed", "give the identity a role on this scope"),
    ("ExpiredAuthenticationToken", "get a new token, or use a credential that can renew it"),
    ("InvalidResourceType", "check the type and the api-version in the uri"),
    (UNREGISTERED, "run `az provider register`, or give the target `register_providers: true`"),
    ("NoRegisteredProviderFound", "check the api-version and the location"),
    ("ParentResourceNotFound", "create the parent, or add it to the manifest"),
    ("ResourceGroupNotFound", "create the group, or add it to the manifest"),
    ("RoleAssignmentExists", "it exists under another name; use that name in the uri"),
    ("ScopeLocked", "remove the management lock"),
    ("SubscriptionNotFound", "check the subscription id and the identity's tenant"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remedy {
    /// Nothing will work with this credential.
    LogIn,
    Retry,
    /// Repeat a write. In reply to a poll it is the operation's result.
    RetryWrite,
    /// A write may have been carried out all the same.
    FindOut,
    /// The resource has changed since it was read.
    ReadAgain,
    None,
}

pub(super) struct Refusal {
    /// `None` for an operation that failed after it was accepted.
    status: Option<u16>,
    /// The error's own code first, then those of its details.
    codes: Vec<String>,
    text: String,
}

impl Refusal {
    pub(super) fn of(reply: &HttpResponse) -> Self {
        let mut refusal = Self::read(Some(reply.status), &reply.json().unwrap_or_default());
        if refusal.text.is_empty() {
            refusal.text = reply.describe_page();
        }
        refusal.introduced(&format!("HTTP {}", reply.status), reply)
    }

    /// An operation that ended in `state`, as told by the successful `reply`.
    pub(super) fn of_operation(state: &str, reply: &HttpResponse) -> Self {
        let mut refusal = Self::read(None, &reply.json().unwrap_or_default());
        if refusal.text.is_empty() {
            refusal.text = "Azure gave no reason; see the activity log".into();
        }
        refusal.introduced(&format!("the operation ended as {state}"), reply)
    }

    /// Whether a reply says that the resource does not exist. A 404 can also be about the
    /// subscription or the type, or come from a proxy.
    pub(super) fn means_absent(reply: &HttpResponse) -> bool {
        if reply.status != 404 {
            return false;
        }
        let refusal = Self::of(reply);
        let code = refusal.codes.first().map(|code| code.to_lowercase().replace([' ', '_'], ""));
        let is_plain =
            |code: String| ["notfound", "notexist", "404"].iter().any(|it| code.contains(it));
        // Providers have codes and bodies of their own.
        let is_from_azure = OWN_HEADERS.iter().any(|name| reply.header(name).is_some())
            && (reply.body.is_empty() || reply.json().is_ok());
        let text = refusal.text.to_lowercase();
        let is_misaddressed = WRONG_ADDRESS.iter().any(|sign| text.contains(sign));
        (code.is_some_and(is_plain) || is_from_azure) && !is_misaddressed
    }

    /// The namespace that an unregistered subscription's refusal quotes.
    pub(super) fn quoted_namespace(&self) -> Option<&str> {
        let (namespace, _) = self.text.split_once("namespace '")?.1.split_once('\'')?;
        namespace.chars().all(|it| it.is_ascii_alphanumeric() || it == '.').then_some(namespace)
    }

    /// SQL has a code for each sort of work. Redis has only `Conflict`, which can also be final.
    fn is_busy(&self) -> bool {
        self.codes.iter().any(|code| code.ends_with("InProgress"))
            || self.has("Conflict") && self.text.contains("busy processing")
    }

    /// In reply to a poll: whether it is Azure's word on the operation, and not on the poll.
    pub(super) fn is_a_result(&self) -> bool {
        !self.codes.is_empty() && !matches!(self.status, Some(401 | 403 | 404))
    }

    pub(super) fn has(&self, code: &str) -> bool {
        self.codes.iter().any(|found| is(found, code))
    }

    pub(super) fn remedy(&self) -> Remedy {
        let has_any = |codes: &[&str]| codes.iter().any(|code| self.has(code));
        match self.status {
            Some(401) if has_any(&BAD_TOKEN) => Remedy::LogIn,
            Some(408 | 429 | 500 | 502 | 503) => Remedy::Retry,
            Some(504) => Remedy::FindOut,
            Some(412) => Remedy::ReadAgain,
            _ if self.has("PreconditionFailed") => Remedy::ReadAgain,
            Some(409) | None if self.is_busy() => Remedy::RetryWrite,
            _ if has_any(&NOT_YET) => Remedy::RetryWrite,
            _ => Remedy::None,
        }
    }

    /// As the result of a write. If it may yet succeed, the host reads and compares again.
    pub(super) fn into_failed_write(self) -> Error {
        let kind = match self.remedy() {
            Remedy::RetryWrite | Remedy::FindOut | Remedy::ReadAgain => ErrorKind::Stale,
            _ => ErrorKind::Failed,
        };
        let is_in_doubt = self.remedy() == Remedy::FindOut;
        Error::of_kind(kind, Error::from(self).message).in_doubt(is_in_doubt)
    }

    fn read(status: Option<u16>, body: &Value) -> Self {
        let mut refusal = Self { status, codes: Vec::new(), text: String::new() };
        // Some providers leave out the wrapper.
        refusal.gather(member(body, "error").filter(|it| it.is_object()).unwrap_or(body));
        refusal
    }

    fn gather(&mut self, error: &Value) {
        let text = |name| member(error, name)?.as_str().filter(|text| !text.is_empty());
        self.codes.extend(text("code").map(String::from));
        let said = [text("code"), text("message")].into_iter().flatten().collect::<Vec<_>>();
        let said = said.join(": ");
        if !self.text.contains(&said) {
            let separator = if self.text.is_empty() { "" } else { "; " };
            self.text = format!("{}{separator}{said}", self.text);
        }
        for detail in member(error, "details").and_then(Value::as_array).into_iter().flatten() {
            self.gather(detail);
        }
    }

    fn introduced(self, lead: &str, reply: &HttpResponse) -> Self {
        let id = reply.header("x-ms-correlation-request-id").or(reply.header("x-ms-request-id"));
        // Only Azure's own failures need tracing. Without the id, two plans give the same bytes.
        let id = id.filter(|_| self.status.is_none_or(|status| status >= 500));
        let trace = id.map(|id| format!(" (request {id})")).unwrap_or_default();
        Self { text: format!("{lead}: {}{trace}", self.text), ..self }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match HINTS.iter().find(|(code, _)| refusal.has(code)) {
            Some((_, hint)) => Self::new(format!("{}; {hint}", refusal.text)),
            None => Self::new(refusal.text),
        }
    }
}

/// The JSON object in a successful reply.
pub(super) fn read_object(reply: &HttpResponse) -> Result<Value> {
    if !reply.is_success() {
        return Err(Refusal::of(reply).into());
    }
    Some(reply.json()?)
        .filter(Value::is_object)
        .ok_or_else(|| Error::new(format!("the HTTP {} reply is not a JSON object", reply.status)))
}

/// Whether a body is an error and nothing else, where there is no status to tell.
pub(crate) fn is_error_reply(body: &Value) -> bool {
    let has = |name| member(body, name).is_some();
    let is_a_resource = ["id", "name", "properties"].into_iter().any(has);
    !is_a_resource
        && (has("error") || has("message"))
        && !Refusal::read(None, body).codes.is_empty()
}

/// App Service writes these names with a capital.
fn member<'v>(object: &'v Value, name: &str) -> Option<&'v Value> {
    object.as_object()?.iter().find(|(found, _)| is(found, name)).map(|(_, value)| value)
}
