//! The faults, and the replies of those that stand in for the real answer.
//!
//! To a fault, a write is a request that changes the configuration: one sent alone, or a commit.

use serde_json::Value;

use super::auth;
use super::failure::Failure;
use super::fields::conflict;
use super::virtuals::{duplicate_profiles, mixed_families};
use crate::faults::{Fault, Faults};
use crate::http::{Reply, Request};

pub(super) const FAULTS: &[Fault] = &[
    fault("bad-password", "a login gets 401, as for a wrong password"),
    fault("token-limit", "a login gets 400: the user holds too many tokens"),
    fault("brief-tokens", "a login gets a token that lives two seconds"),
    fault("token-expired", "a request with a token gets 401: it has expired"),
    fault("token-unknown", "a request with a token gets 401: it does not exist"),
    fault("auth-lost", "a request gets the sporadic 401 that no credentials were seen"),
    fault("restarting", "any request, a login too, gets the 503 HTML page of a restart"),
    fault("not-registered", "a request gets 404: the URI path is not registered"),
    fault("busy", "a request gets 503: an asynchronous task is running"),
    fault("mcpd-lost", "a request gets 500: the connection to mcpd is lost"),
    fault("not-found", "a read of an object gets 404, as while mcpd restarts"),
    fault("slow-pages", "an expanded read of over 30 objects gets the 500 HTML timeout page"),
    fault("already-exists", "a create takes effect but gets 409, as if another client was first"),
    fault("in-use", "a delete gets 400: the object is in use"),
    fault("invalid-json", "a write gets 400: its body is not JSON"),
    fault("syntax-error", "a write gets 400: two properties conflict"),
    fault("duplicate-profiles", "a write gets 400: a virtual server lists duplicate profiles"),
    fault("mixed-families", "a write gets 400: destination and mask are of different families"),
    fault("timeout-before-write", "a write gets the 500 HTML timeout page and has no effect"),
    fault("timeout-after-write", "a write takes effect, then gets the 500 HTML timeout page"),
    fault("drop-before-write", "the connection closes and the write has no effect"),
    fault("drop-after-write", "a write takes effect, then the connection closes"),
    fault("transaction-expired", "a transaction has vanished when it is committed"),
    fault("transaction-async", "a commit answers VALIDATING, so its result must be polled"),
    fault("upload-fails", "an upload chunk gets 500"),
    fault("save-fails", "saving the configuration fails"),
    fault("standby", "the failover status is STANDBY"),
    fault("failover", "in a pair, a unit goes to standby as it takes a write"),
    fault("release-11", "a transaction does not know validateOnly, and commits"),
    fault("sync-pending", "the sync status stays Changes Pending"),
    fault("sync-disconnected", "the sync status is Disconnected"),
];

const fn fault(name: &'static str, about: &'static str) -> Fault {
    Fault { name, about }
}

/// The reply of the first of these faults that strikes.
fn first(faults: &mut Faults, names: &[&str], path: &str) -> Option<Reply> {
    let name = *names.iter().find(|name| faults.strikes(name))?;
    let object = path.rsplit('/').next().unwrap_or_default().replace('~', "/");
    let failure = match name {
        "bad-password" => Failure::framework(401, auth::REFUSED),
        "token-limit" => Failure::framework(400, auth::TOO_MANY),
        "token-expired" => Failure::framework(401, auth::EXPIRED),
        "token-unknown" => Failure::framework(401, auth::UNKNOWN),
        "auth-lost" => Failure::framework(401, auth::MISSING),
        "restarting" => return Some(page(503, "Configuration Utility restarting...")),
        "not-registered" => Failure::unregistered(path),
        "busy" => Failure::api(503, 32_964_609, "There is an active asynchronous task executing."),
        "mcpd-lost" => {
            Failure::api(500, 32_768_001, "The connection to mcpd has been lost, try again.")
        }
        "not-found" => Failure::not_found("object", &object),
        "already-exists" => Failure::duplicate("object", &object, "Common"),
        "in-use" => Failure::in_use("object", &object, "Virtual Server", "/Common/other"),
        "invalid-json" => Failure::bad_json(),
        "syntax-error" => conflict("enabled", "disabled"),
        "duplicate-profiles" => duplicate_profiles(path),
        "mixed-families" => mixed_families(&object),
        "upload-fails" => Failure::framework(500, "The chunk could not be written."),
        "timeout-before-write" | "timeout-after-write" | "slow-pages" => {
            return Some(page(500, "AsyncContext timeout"));
        }
        _ => return Some(Reply::dropped()),
    };
    Some(failure.into())
}

fn page(status: u16, title: &str) -> Reply {
    let html = format!("<html><head><title>{title}</title></head><body>{title}</body></html>");
    Reply::text(status, "text/html", html)
}

pub(super) fn is_write(request: &Request) -> bool {
    let Some(path) = request.path.strip_prefix("/mgmt/tm/") else { return false };
    let path = path.trim_end_matches('/');
    if path.starts_with("transaction") {
        let validates = request.json().is_some_and(|body| body["validateOnly"] == true);
        return request.method == "PATCH" && !validates && !path.contains("/commands");
    }
    let is_command =
        matches!(path, "cm" | "sys/config" | "sys/failover") || path.starts_with("task/");
    request.method != "GET" && !is_command && request.header(super::TRANSACTION_HEADER).is_none()
}

/// A reply that takes the place of handling the request.
pub(super) fn before(request: &Request, faults: &mut Faults) -> Option<Reply> {
    let (method, path) = (request.method.as_str(), request.path.as_str());
    let (is_config, is_write) = (path.starts_with("/mgmt/tm/"), is_write(request));
    let has_token = request.header("x-f5-auth-token").is_some();
    let chances: [(bool, &[&str]); 8] = [
        (true, &["restarting"]),
        (path.starts_with("/mgmt/shared/authn/login"), &["bad-password", "token-limit"]),
        (is_config && has_token, &["token-expired", "token-unknown"]),
        (is_config, &["auth-lost", "not-registered", "busy", "mcpd-lost"]),
        (is_config && method == "GET" && path.contains('~'), &["not-found"]),
        (path.contains("/file-transfer/"), &["upload-fails"]),
        (is_write && method == "DELETE", &["in-use"]),
        (
            is_write,
            &[
                "invalid-json",
                "syntax-error",
                "duplicate-profiles",
                "mixed-families",
                "timeout-before-write",
                "drop-before-write",
            ],
        ),
    ];
    chances.iter().filter(|(applies, _)| *applies).find_map(|(_, names)| first(faults, names, path))
}

/// A reply that takes the place of a write's success.
pub(super) fn after(request: &Request, faults: &mut Faults) -> Option<Reply> {
    const NAMES: [&str; 3] = ["already-exists", "timeout-after-write", "drop-after-write"];
    let names = if request.method == "POST" { &NAMES[..] } else { &NAMES[1..] };
    is_write(request).then(|| first(faults, names, &request.path))?
}

/// The reply to a read that takes the device too long to put together.
pub(super) fn too_slow(request: &Request, shown: &Value, faults: &mut Faults) -> Option<Reply> {
    let is_large = shown["items"].as_array().is_some_and(|items| items.len() > 30);
    let is_expanded = request.parameter("expandSubcollections").is_some_and(|it| it == "true");
    (is_large && is_expanded).then(|| first(faults, &["slow-pages"], &request.path))?
}
