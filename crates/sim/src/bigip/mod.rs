//! The BIG-IP iControl REST API.
//!
//! `kinds.json` lists the objects and their fields. `write` and `read` serve all of them alike,
//! and call on a module per family for the rules that a table cannot state.

mod address;
mod auth;
mod data_groups;
mod factory;
mod failure;
mod fields;
mod files;
mod kinds;
mod misbehaviour;
mod network;
mod pair;
mod plain;
mod policies;
mod pools;
mod profiles;
mod read;
mod store;
mod system;
mod transactions;
mod uri;
mod virtuals;
mod write;

use serde_json::{Map, Value};

use self::auth::Accounts;
use self::failure::{Failure, Outcome};
use self::kinds::Fields;
use self::system::System;
use self::transactions::Transactions;
use self::write::{Command, Device};
use crate::faults::Faults;
use crate::http::{Reply, Request, decode};
use crate::service::{Service, Vendor};

pub(crate) const VENDOR: Vendor = Vendor {
    name: "bigip",
    faults: misbehaviour::FAULTS,
    build: |_| Box::new(BigIp::new()),
    build_pair: Some(pair::build),
};

const TRANSACTION_HEADER: &str = "x-f5-rest-coordination-id";

struct BigIp {
    accounts: Accounts,
    device: Device,
    system: System,
    transactions: Transactions,
}

impl Service for BigIp {
    fn credentials(&self) -> Map<String, Value> {
        let pairs = [("username", auth::USER), ("password", &self.accounts.password)];
        pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
    }

    fn handle(&mut self, request: &Request, faults: &mut Faults) -> Reply {
        if let Some(reply) = misbehaviour::before(request, faults) {
            return reply;
        }
        match self.route(request, faults) {
            Ok(body) if let Some(reply) = misbehaviour::too_slow(request, &body, faults) => reply,
            Ok(body) => misbehaviour::after(request, faults).unwrap_or_else(|| match body {
                Value::Null => Reply::text(200, "application/json; charset=utf-8", ""),
                body => Reply::json(200, &body),
            }),
            Err(failure) => failure.into(),
        }
    }

    fn store(&self) -> Value {
        self.device.store.dump(factory::is_as_recorded)
    }
}

impl BigIp {
    fn new() -> Self {
        let device = factory::device();
        let system = System::new(&device.store);
        Self { accounts: Accounts::new(), device, system, transactions: Transactions::default() }
    }

    fn route(&mut self, request: &Request, faults: &mut Faults) -> Outcome<Value> {
        let path: Vec<_> = request.path.trim_matches('/').split('/').collect();
        let (method, now) = (request.method.as_str(), request.now);
        if method == "POST" && path == ["mgmt", "shared", "authn", "login"] {
            return self.accounts.log_in(&body(request)?, now, faults.strikes("brief-tokens"));
        }
        self.accounts.admit(request)?;
        match (method, &path[..]) {
            ("POST", ["mgmt", "tm", "util", "unix-rm"]) => {
                Ok(self.device.uploads.remove(&body(request)?.into()))
            }
            (_, ["mgmt", "tm", rest @ ..]) => self.configure(request, rest, faults),
            ("GET", ["mgmt", "shared", "authz", "tokens"]) => Ok(self.accounts.list(now)),
            (_, ["mgmt", "shared", "authz", "tokens", name]) => {
                self.accounts.token(method, name, &body(request)?)
            }
            ("POST", ["mgmt", "shared", "file-transfer", "uploads", name]) => {
                self.device.uploads.receive(&decode(name), request)
            }
            _ => Err(Failure::unregistered(&request.path)),
        }
    }

    fn configure(
        &mut self,
        request: &Request,
        path: &[&str],
        faults: &mut Faults,
    ) -> Outcome<Value> {
        let Self { device, system, transactions, .. } = self;
        let command = Command {
            method: request.method.clone(),
            path: path.join("/"),
            query: request.query.clone(),
            body: body(request)?,
        };
        transactions.expire(request.now);
        if let Some(id) = request.header(TRANSACTION_HEADER) {
            if command.method == "GET" || path.first() == Some(&"transaction") {
                return Err(Failure::api(400, 2, "Only writes can be added to a transaction."));
            }
            return transactions.queue(id, command);
        }
        if let ["transaction", rest @ ..] = path {
            return transactions.handle(device, &command, rest, request.now, faults);
        }
        if let Some(outcome) = system.handle(&device.store, &command, path, faults) {
            return outcome;
        }
        if command.method == "GET" {
            return device.store.read(&command.path, &command.query);
        }
        Ok(match device.run([&command], true)?.and_then(|key| device.store.get(&key)) {
            Some(object) => device.store.show(object, false).into(),
            // A command is echoed, and a delete has no body.
            None if command.method == "POST" => command.body.into(),
            None => Value::Null,
        })
    }
}

fn body(request: &Request) -> Outcome<Fields> {
    match request.json() {
        Some(Value::Object(fields)) => Ok(fields),
        _ if request.body.is_empty() => Ok(Fields::new()),
        _ => Err(Failure::bad_json()),
    }
}
