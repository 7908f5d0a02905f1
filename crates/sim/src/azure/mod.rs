//! Azure Resource Manager: a front door that checks login, rate and version, and the resource
//! providers behind it.

mod deployments;
mod draft;
mod envelope;
mod error;
mod estate;
mod faults;
mod id;
mod kinds;
mod login;
mod operations;
mod providers;
mod reads;
mod site_config;
mod tags;
mod throttle;
mod tree;
mod writes;

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use self::error::{Outcome, Refusal};
use self::estate::Estate;
use self::id::{Id, Route};
use self::login::Logins;
use self::operations::Operation;
use self::providers::Registrations;
use self::reads::Lag;
use self::throttle::Throttle;
use crate::faults::Faults;
use crate::http::{Reply, Request};
use crate::service::{Service, Vendor};

pub(crate) const VENDOR: Vendor = Vendor {
    build_pair: None,
    name: "azure",
    faults: &faults::ALL,
    build: |url| Box::new(Arm::new(url)),
};

/// The first subscription, and also the tenant that owns them all.
const ZERO_GUID: &str = "00000000-0000-0000-0000-000000000000";
/// It is not yet registered for any provider.
const NEW_SUBSCRIPTION: &str = "22222222-2222-2222-2222-222222222222";
const SUBSCRIPTIONS: [&str; 3] =
    [ZERO_GUID, "11111111-1111-1111-1111-111111111111", NEW_SUBSCRIPTION];
const LARGEST_BODY: usize = 4 * 1024 * 1024;

struct Arm {
    url: String,
    logins: Logins,
    throttle: Throttle,
    estate: Estate,
    registrations: Registrations,
    running: Vec<Operation>,
    finished: HashMap<String, Operation>,
    lagging: HashMap<String, Lag>,
}

/// A request that got past the front door.
struct Call<'a> {
    request: &'a Request,
    faults: &'a mut Faults,
    version: String,
}

impl Service for Arm {
    fn credentials(&self) -> Map<String, Value> {
        Map::from_iter([("token".into(), self.logins.secret().into())])
    }

    fn handle(&mut self, request: &Request, faults: &mut Faults) -> Reply {
        if request.method == "POST" && request.path.ends_with("/oauth2/v2.0/token") {
            return self.logins.issue(&self.url, request, faults);
        }
        self.estate.is_edited_by_hand = false;
        self.finish_overdue(request.now);
        self.estate.is_edited_by_hand = request.from_console;
        let reply = self.admit(request, faults).unwrap_or_else(|refusal| {
            let wrapped = !faults.strikes("bare-error");
            refusal.reply(wrapped)
        });
        self.throttle
            .report(request, reply)
            .with_header("x-ms-request-id", random_guid())
            .with_header("x-ms-correlation-request-id", random_guid())
    }

    fn store(&self) -> Value {
        self.estate.configured()
    }
}

impl Arm {
    fn new(url: &str) -> Self {
        Self {
            url: url.to_owned(),
            logins: Logins::new(),
            throttle: Throttle::default(),
            estate: Estate::default(),
            registrations: Registrations::default(),
            running: Vec::new(),
            finished: HashMap::new(),
            lagging: HashMap::new(),
        }
    }

    fn admit(&mut self, request: &Request, faults: &mut Faults) -> Outcome<Reply> {
        if !request.from_console {
            self.logins.check(request)?;
            self.throttle.admit(request, faults)?;
        }
        if request.body.len() > LARGEST_BODY {
            return Err(Refusal::new(413, "RequestEntityTooLarge", "The body is over 4 MiB."));
        }
        let version = api_version(request)?;
        let route = Route::parse(&request.path)?;
        faults::refuse(request, matches!(route, Route::Operation { .. }), faults)?;
        let reply = self.dispatch(route, &mut Call { request, faults, version })?;
        if is_write(request) && faults.strikes("timeout-after-write") {
            return Err(Refusal::new(504, "GatewayTimeout", "The provider did not answer."));
        }
        if is_write(request) && faults.strikes("drop-after-write") {
            return Ok(Reply::dropped());
        }
        Ok(reply)
    }

    fn dispatch(&mut self, route: Route, call: &mut Call) -> Outcome<Reply> {
        match (call.request.method.as_str(), route) {
            ("GET", Route::Operation { name, by_location }) => self.poll(&name, by_location, call),
            ("GET", Route::Provider(subscription, namespace)) => {
                let mut provider = providers::describe(&namespace, &self.estate);
                provider["registrationState"] =
                    self.registrations.look_at(&subscription, &namespace).into();
                Ok(Reply::json(200, &provider))
            }
            ("POST", Route::Registration(subscription, namespace)) => {
                let state = self.registrations.begin(&subscription, &namespace);
                Ok(Reply::json(200, &json!({"namespace": namespace, "registrationState": state})))
            }
            ("GET", Route::Subscriptions) => {
                Ok(Reply::json(200, &json!({"value": SUBSCRIPTIONS.map(subscription)})))
            }
            ("GET", Route::Resource(id)) if id.parent.is_none() => {
                Ok(Reply::json(200, &subscription(&id.name)))
            }
            (_, Route::Resource(id)) if id.parent.is_some() => self.serve_resource(&id, call),
            ("GET", Route::Collection(members)) => self.list(&members, call),
            ("POST", Route::Collection(action)) if deployments::is_validation(&action) => {
                self.validate(&action, call)
            }
            ("POST", Route::Collection(action)) => self.act(&action),
            (method, _) => Err(Refusal::method_not_allowed(method)),
        }
    }

    fn serve_resource(&mut self, id: &Id, call: &mut Call) -> Outcome<Reply> {
        if let Some(tagged) = tags::owner(id) {
            return self.serve_tags(tagged, call);
        }
        kinds::check_exists(id)?;
        self.estate.check_parents(id)?;
        let id = &self.estate.spelled(id);
        match call.request.method.as_str() {
            _ if site_config::covers(id) => self.serve_site_config(id, call.request),
            "GET" => self.get(id, call),
            "HEAD" => Ok(Reply::empty(if self.estate.get(id).is_some() { 204 } else { 404 })),
            "PUT" => self.put(id, call),
            "PATCH" => self.patch(id, call),
            "DELETE" => self.delete(id, call),
            method => Err(Refusal::method_not_allowed(method)),
        }
    }

    /// The origin for a link: this one, or under `fault` one where nothing listens.
    fn link_origin(&self, fault: &str, faults: &mut Faults) -> String {
        let host = if faults.strikes(fault) { "127.0.0.2" } else { "127.0.0.1" };
        self.url.replace("127.0.0.1", host)
    }
}

fn subscription(name: &str) -> Value {
    let id = format!("/subscriptions/{name}");
    json!({"id": id, "subscriptionId": name, "tenantId": ZERO_GUID, "state": "Enabled"})
}

fn is_write(request: &Request) -> bool {
    matches!(request.method.as_str(), "PUT" | "PATCH" | "DELETE")
}

fn api_version(request: &Request) -> Outcome<String> {
    const STAGES: [&str; 6] = ["", "-preview", "-beta", "-alpha", "-rc", "-privatepreview"];
    let version = request.parameter("api-version").ok_or_else(|| {
        Refusal::new(400, "MissingApiVersionParameter", "Every request needs ?api-version=.")
    })?;
    let date = version
        .split_at_checked(10)
        .filter(|(_, stage)| STAGES.iter().any(|known| known.eq_ignore_ascii_case(stage)))
        .and_then(|(date, _)| date.parse::<jiff::civil::Date>().ok());
    let message = format!("The api-version '{version}' is not supported.");
    match date {
        None => Err(Refusal::new(400, "InvalidApiVersionParameter", message)),
        Some(date) if date.year() < 2014 => {
            Err(Refusal::new(400, "NoRegisteredProviderFound", message))
        }
        Some(_) => Ok(version),
    }
}

fn random_guid() -> String {
    guid(&fastrand::u64(..).to_string())
}

/// A GUID that is always the same for one seed.
fn guid(seed: &str) -> String {
    let hex = sha1_smol::Sha1::from(seed).digest().to_string();
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..32]].join("-")
}
