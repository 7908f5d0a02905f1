//! One device: routes each request, and commits a write whole or not at all.

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimePrinter;
use serde_json::{Map, Value, json};

use super::images::Images;
use super::login::Logins;
use super::platform::{Platform, factory_configuration, join};
use super::query::{Query, cut};
use super::refusal::{MEDIA_TYPE, Outcome, Refusal, ensure, yang_reply};
use super::schema::ROOT;
use super::tenants::{Tenants, size_disks};
use super::tree::{at, local, tidy};
use super::uri::{Target, find};
use super::view::View;
use super::{checks, edit};
use crate::faults::Faults;
use crate::http::{Reply, Request};
use crate::service::{Service, random_mac, random_word};

/// Each root, with the fault that takes it away.
const ROOTS: [(&str, &str); 2] =
    [("/api/data", "restconf-root-only"), ("/restconf/data", "api-root-only")];
const RESTARTS_LISTENER: [&str; 2] = ["system/aaa/tls/config", "system/security/services"];

pub(super) struct Device {
    password: String,
    base_mac: String,
    logins: Logins,
    platform: Platform,
    tree: Value,
    /// What only the other platforms have, so that choosing a platform changes no store.
    shelved: Value,
    /// A stand-in for each password set through `set-password`.
    password_marks: Map<String, Value>,
    tenants: Tenants,
    images: Images,
    commits: u64,
    committed_at: Timestamp,
    ticks: u64,
    connections_to_drop: u8,
}

impl Service for Device {
    fn credentials(&self) -> Map<String, Value> {
        let settings = [("username", "admin"), ("password", &self.password)];
        settings.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
    }

    fn handle(&mut self, request: &Request, faults: &mut Faults) -> Reply {
        self.ticks += 1;
        if !request.from_console && self.connections_to_drop > 0 {
            self.connections_to_drop -= 1;
            return Reply::dropped();
        }
        if faults.strikes("listener-restart") {
            return Reply::dropped();
        }
        self.admit(request, faults).unwrap_or_else(|refusal| refusal.into_reply(faults))
    }

    fn store(&self) -> Value {
        let mut store = join(&self.tree, &self.shelved);
        if !self.password_marks.is_empty() {
            store["passwords"] = self.password_marks.clone().into();
        }
        store
    }
}

impl Device {
    pub(super) fn new() -> Self {
        let password = random_word(32);
        let (tree, shelved) = Platform::RSeries.split(factory_configuration());
        Self {
            logins: Logins::new(&password),
            password,
            base_mac: random_mac(),
            platform: Platform::RSeries,
            tree,
            shelved,
            password_marks: Map::new(),
            tenants: Tenants::default(),
            images: Images::default(),
            commits: 0,
            committed_at: Timestamp::now(),
            ticks: 0,
            connections_to_drop: 0,
        }
    }

    fn admit(&mut self, request: &Request, faults: &mut Faults) -> Outcome<Reply> {
        let path = ROOTS.iter().find_map(|(root, fault)| {
            let path = request.path.strip_prefix(root)?;
            ((path.is_empty() || path.starts_with('/')) && !faults.strikes(fault)).then_some(path)
        });
        let Some(path) = path else {
            return Ok(Reply::text(404, "text/html", "<html><body>Not Found</body></html>"));
        };
        let token = if request.from_console {
            None
        } else {
            self.logins.admit(request, matches!(path, "" | "/"), &self.tree, faults)?
        };
        let mut reply =
            self.route(path, request, faults).unwrap_or_else(|no| no.into_reply(faults));
        reply.headers.extend(token.map(|token| ("x-auth-token", token)));
        Ok(reply)
    }

    fn route(&mut self, path: &str, request: &Request, faults: &mut Faults) -> Outcome<Reply> {
        if request.method == "GET" && path == "/openconfig-system:system/state" {
            let state =
                json!({"openconfig-system:state": {"f5-system-state:base-mac": self.base_mac}});
            return Ok(yang_reply(200, &state));
        }
        if let Some(outcome) = self.images.handle(path, request, &mut self.tree, faults) {
            return outcome;
        }
        let target = Target::parse(path)?;
        let query = Query::parse(request, faults)?;
        let platform = if request.from_console {
            self.platform.for_console(&target.steps)
        } else {
            Platform::chosen(faults)
        };
        if platform != self.platform {
            (self.tree, self.shelved) = platform.split(join(&self.tree, &self.shelved));
            self.platform = platform;
        }
        if !target.steps.first().map_or(target.rest.is_empty(), |step| platform.has(step.node)) {
            return Err(Refusal::not_found());
        }
        let reply = match request.method.as_str() {
            "GET" | "HEAD" => self.read(&target, &query, request, faults)?,
            _ => self.write(&target, request, faults)?,
        };
        let modified = DateTimePrinter::new().timestamp_to_rfc9110_string(&self.committed_at);
        Ok(reply
            .with_header("etag", self.etag())
            .with_header("last-modified", modified.unwrap_or_default()))
    }

    fn etag(&self) -> String {
        let suffix = if self.platform == Platform::RSeries { "" } else { "@master" };
        format!("\"1735-689600-{}{suffix}\"", self.commits)
    }

    fn read(
        &mut self,
        target: &Target,
        query: &Query,
        request: &Request,
        faults: &mut Faults,
    ) -> Outcome<Reply> {
        let mut view = View {
            tree: &self.tree,
            platform: self.platform,
            tenants: &mut self.tenants,
            faults,
            with_state: query.with_state,
            ticks: self.ticks,
        };
        let (name, mut value) = view.read(target)?;
        let is_current = request.header("if-none-match") == Some(&self.etag());
        if is_current && !faults.strikes("conditions-ignored") {
            return Ok(Reply::empty(304));
        }
        if value.is_null() {
            return Ok(Reply::empty(204));
        }
        if let Some(depth) = query.depth {
            cut(&mut value, depth);
        }
        Ok(yang_reply(200, &json!({name: value})))
    }

    fn write(&mut self, target: &Target, request: &Request, faults: &mut Faults) -> Outcome<Reply> {
        self.check_preconditions(target, request, faults)?;
        if !target.rest.is_empty() {
            return self.set_password(target, request);
        }
        let mut new = self.tree.clone();
        let reply = edit::apply(&mut new, &target.steps, request, faults)?;
        let kept = at(&self.tree, "system/logging/config");
        if request.method == "DELETE" && !kept.is_null() && faults.is_on("hostname-outlives") {
            new["openconfig-system:system"]["logging"]["f5-openconfig-system-logging:config"] =
                kept.clone();
        }
        size_disks(&mut new);
        let new = tidy(&ROOT, new);
        checks::check(&self.tree, &new, self.platform, faults)?;
        self.tenants.check(&self.tree, &new, self.platform, faults)?;

        self.tenants.commit(&self.tree, &new);
        let restarts = RESTARTS_LISTENER.iter().any(|path| at(&self.tree, path) != at(&new, path));
        if restarts && !request.from_console {
            self.connections_to_drop = 1;
        }
        if new != self.tree {
            self.tree = new;
            self.committed_at = Timestamp::now();
            self.commits += 1;
        }
        Ok(if faults.strikes("reply-lost") {
            Reply::dropped()
        } else if request.method == "PATCH" && faults.strikes("patch-200") {
            yang_reply(200, &request.json().unwrap_or_default())
        } else {
            reply
        })
    }

    fn check_preconditions(
        &self,
        target: &Target,
        request: &Request,
        faults: &mut Faults,
    ) -> Outcome {
        let is_yang = request.header("content-type").is_some_and(|it| it.starts_with(MEDIA_TYPE));
        if !is_yang && !request.from_console && !request.body.is_empty() {
            return Err(Refusal::new(415, "malformed-message", "unsupported media type"));
        }
        let is_stale =
            request.header("if-match").is_some_and(|tag| tag != "*" && tag != self.etag());
        let is_taken = request.header("if-none-match") == Some("*")
            && find(&self.tree, &target.steps).is_ok_and(|found| !found.is_null());
        if (is_stale || is_taken) && !faults.strikes("conditions-ignored") {
            return Err(Refusal::new(412, "operation-failed", "precondition failed"));
        }
        match ["lock-denied", "in-use"].into_iter().find(|tag| faults.strikes(tag)) {
            Some(tag) => Err(Refusal::new(409, tag, "the configuration database is locked")),
            None => Ok(()),
        }
    }

    fn set_password(&mut self, target: &Target, request: &Request) -> Outcome<Reply> {
        let is_action = matches!(&target.rest[..], [action] if local(action) == "set-password");
        let user = find(&self.tree, &target.steps)?["username"].as_str().filter(|_| is_action);
        let user = user.ok_or_else(Refusal::not_found)?.to_owned();
        if request.method != "POST" {
            return Err(Refusal::not_allowed());
        }
        let body = request.json().unwrap_or_default();
        let password = at(&body, "password").as_str().or(at(&body, "input/password").as_str());
        let password = password.unwrap_or_default();
        ensure(password.len() >= 6, || "the password must have at least 6 characters".into())?;
        self.password_marks.insert(user.clone(), random_word(16).into());
        self.logins.passwords.insert(user, password.into());
        Ok(Reply::empty(204))
    }
}
