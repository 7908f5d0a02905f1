//! Queued writes that take effect together or not at all.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::failure::{Failure, Outcome};
use super::fields::bad_value;
use super::kinds::{Fields, text};
use super::uri::{Place, link};
use super::write::{Command, Device};
use crate::faults::Faults;

const TIMEOUT: Duration = Duration::from_secs(120);
/// Like the device's, ids do not fit in 32 bits.
const FIRST_ID: u64 = 1_700_000_000_000_000;

#[derive(Default)]
pub(super) struct Transactions {
    by_id: BTreeMap<u64, Transaction>,
    opened: u64,
}

struct Transaction {
    id: u64,
    opened: Duration,
    state: &'static str,
    validate_only: bool,
    failure: String,
    /// In order of evaluation, each with its id.
    commands: Vec<(usize, Command)>,
    queued: usize,
}

impl Transactions {
    pub(super) fn expire(&mut self, now: Duration) {
        self.by_id.retain(|_, transaction| now < transaction.opened + TIMEOUT);
    }

    pub(super) fn queue(&mut self, id: &str, command: Command) -> Outcome<Value> {
        let transaction = self.find(id)?;
        transaction.check_open()?;
        transaction.queued += 1;
        transaction.commands.push((transaction.queued, command));
        Ok(transaction.show_command(transaction.commands.len() - 1))
    }

    /// Answers a request under `/mgmt/tm/transaction`; `path` is what follows that.
    pub(super) fn handle(
        &mut self,
        device: &mut Device,
        request: &Command,
        path: &[&str],
        now: Duration,
        faults: &mut Faults,
    ) -> Outcome<Value> {
        match (request.method.as_str(), path) {
            ("POST", []) => {
                let mut opened = self.open(now);
                if let Some(fields) = opened.as_object_mut().filter(|_| faults.is_on("release-11"))
                {
                    fields.shift_remove("validateOnly");
                }
                Ok(opened)
            }
            ("GET", []) => {
                Ok(json!({"items": self.by_id.values().map(Transaction::show).collect::<Vec<_>>()}))
            }
            ("GET", [id]) => Ok(self.find(id)?.show()),
            ("DELETE", [id]) => {
                let id = self.find(id)?.id;
                self.by_id.remove(&id);
                Ok(Value::Null)
            }
            ("PATCH" | "PUT", [id]) => {
                if faults.strikes("transaction-expired") {
                    self.by_id.clear();
                }
                let mut body = request.body.clone();
                body.retain(|field, _| field != "validateOnly" || !faults.is_on("release-11"));
                let mut reply = self.find(id)?.commit(device, &body)?;
                if faults.strikes("transaction-async") {
                    reply["state"] = "VALIDATING".into();
                }
                Ok(reply)
            }
            ("GET", [id, "commands"]) => {
                let transaction = self.find(id)?;
                let items: Value = (0..transaction.commands.len())
                    .map(|at| transaction.show_command(at))
                    .collect();
                Ok(json!({"kind": "tm:transaction:commandscollectionstate", "items": items}))
            }
            (_, [id, "commands", command]) => self.find(id)?.edit_command(command, request),
            (method, _) => Err(Failure::bad_method(method)),
        }
    }

    fn open(&mut self, now: Duration) -> Value {
        self.opened += 1;
        let transaction = Transaction {
            id: FIRST_ID + self.opened,
            opened: now,
            state: "STARTED",
            validate_only: false,
            failure: String::new(),
            commands: Vec::new(),
            queued: 0,
        };
        self.by_id.entry(transaction.id).or_insert(transaction).show()
    }

    fn find(&mut self, id: &str) -> Outcome<&mut Transaction> {
        let found = id.parse().ok().and_then(|id| self.by_id.get_mut(&id));
        found.ok_or_else(|| Failure::api(404, 2, format!("Transaction {id} was not found.")))
    }
}

impl Transaction {
    fn check_open(&self) -> Outcome<()> {
        let closed = || Failure::api(400, 2, format!("Transaction {} is {}.", self.id, self.state));
        (self.state == "STARTED").then_some(()).ok_or_else(closed)
    }

    fn commit(&mut self, device: &mut Device, body: &Fields) -> Outcome<Value> {
        // One that was only validated may still be committed.
        if !self.validate_only {
            self.check_open()?;
        }
        if text(body, "state") != "VALIDATING" {
            return Err(bad_value("state", &text(body, "state").into()));
        }
        self.validate_only = body.get("validateOnly") == Some(&Value::Bool(true));
        let commands = || self.commands.iter().map(|(_, command)| command);
        let outcome = if self.commands.is_empty() {
            Err(Failure::invalid("there is no command to commit in the transaction."))
        } else if commands().any(changes_default_domain_vlans) {
            Err(Failure::configuration(
                "the VLANs of route domain 0 cannot change in a transaction.",
            ))
        } else if let Some(path) =
            commands().find_map(|command| deleted_monitor_in_use(device, command))
        {
            Err(Failure::invalid(format!("01070083:3: Monitor {path} is in use.")))
        } else {
            device.run(commands(), !self.validate_only)
        };
        self.state = if outcome.is_ok() { "COMPLETED" } else { "FAILED" };
        outcome.map(|_| self.show()).map_err(|failure| {
            self.failure = failure.message;
            Failure::api(400, 2, format!("transaction failed:{}", self.failure))
        })
    }

    fn edit_command(&mut self, id: &str, request: &Command) -> Outcome<Value> {
        let at = self.commands.iter().position(|(own, _)| own.to_string() == id);
        let at = at.ok_or_else(|| Failure::not_found("command", id))?;
        match request.method.as_str() {
            "GET" => Ok(self.show_command(at)),
            "DELETE" => {
                self.commands.remove(at);
                Ok(Value::Null)
            }
            "PATCH" => {
                let order = request.body.get("evalOrder").unwrap_or(&Value::Null);
                let to = (0..self.commands.len()).find(|to| *order == to + 1);
                let to = to.ok_or_else(|| bad_value("evalOrder", order))?;
                let command = self.commands.remove(at);
                self.commands.insert(to, command);
                Ok(self.show_command(to))
            }
            method => Err(Failure::bad_method(method)),
        }
    }

    fn show(&self) -> Value {
        json!({
            "transId": self.id,
            "state": self.state,
            "timeoutSeconds": TIMEOUT.as_secs(),
            "asyncExecution": false,
            "validateOnly": self.validate_only,
            "executionTimeout": 300,
            "executionTime": 0,
            "failureReason": self.failure,
            "kind": "tm:transactionstate",
            "selfLink": link(&format!("transaction/{}", self.id)),
        })
    }

    fn show_command(&self, at: usize) -> Value {
        let (id, command) = &self.commands[at];
        json!({
            "method": command.method,
            "uri": format!("https://localhost/mgmt/tm/{}", command.path),
            "body": command.body,
            "evalOrder": at + 1,
            "commandId": id,
            "kind": "tm:transaction:commandsstate",
            "selfLink": link(&format!("transaction/{}/commands/{id}", self.id)),
        })
    }
}

fn changes_default_domain_vlans(command: &Command) -> bool {
    let id = command.path.strip_prefix("net/route-domain/");
    matches!(id, Some("0" | "~Common~0")) && command.body.contains_key("vlans")
}

/// The device checks a monitor's users as they were before the transaction.
fn deleted_monitor_in_use(device: &Device, command: &Command) -> Option<String> {
    let is_delete = command.method == "DELETE" && command.path.starts_with("ltm/monitor/");
    match device.store.locate(&command.path).ok().filter(|_| is_delete)? {
        Place::Object { object, .. } => {
            device.store.users(&object.key).next().map(|_| object.path())
        }
        _ => None,
    }
}
