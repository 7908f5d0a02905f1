//! Sending requests so that all of them take effect, or none.

use serde_json::{Value, json};
use trueup_sdk::{Error, ErrorKind, HttpRequest, Request, Result};

use super::client::{Client, Repeat};
use super::reply::{Cause, Failure, Outcome};

const TRANSACTIONS: &str = "/mgmt/tm/transaction";
const FEWEST_TO_EXPIRE: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Apply,
    /// The device checks the requests, and changes nothing.
    Validate,
}

/// Sends a request by itself.
pub(super) fn send_alone(client: &Client, request: &Request) -> Result<()> {
    let sent = HttpRequest::new(&request.method, &request.uri).json(&request.body);
    client.host.check_running()?;
    client.write(&sent).map_err(|failure| match failure.cause {
        Cause::Uncertain | Cause::Duplicate => failure.stale(),
        Cause::NotFound if request.method == "DELETE" => failure.stale(),
        _ => failure.into(),
    })
}

/// `on_expiry` is told how many requests had been queued when the transaction ran out of time.
pub(super) fn send_together(
    client: &Client,
    requests: &[&Request],
    purpose: Purpose,
    on_expiry: &dyn Fn(usize),
) -> Result<()> {
    let opened = client.call("POST", TRANSACTIONS, &json!({}), Repeat::Safe)?;
    let id = opened["transId"].as_u64();
    let id = id.ok_or_else(|| Error::new("the device opened a transaction without an id"))?;
    let transaction = Transaction { client, id, uri: format!("{TRANSACTIONS}/{id}"), on_expiry };
    // A release before 12.0 may skip the word that it does not know, and commit.
    let outcome = if purpose == Purpose::Validate && opened["validateOnly"].is_null() {
        Err(Error::of_kind(
            ErrorKind::Unsupported,
            "this release cannot check changes without making them",
        ))
    } else {
        transaction.carry_out(requests, purpose)
    };
    if outcome.is_err() || purpose == Purpose::Validate {
        client.try_once("DELETE", &transaction.uri, &Value::Null);
    }
    outcome
}

struct Transaction<'c> {
    client: &'c Client,
    id: u64,
    uri: String,
    on_expiry: &'c dyn Fn(usize),
}

impl Transaction<'_> {
    fn carry_out(&self, requests: &[&Request], purpose: Purpose) -> Result<()> {
        for (queued, request) in requests.iter().enumerate() {
            self.client.host.check_running()?;
            // Nothing takes effect before the commit.
            self.queue(request).map_err(|failure| self.error(failure, queued).in_doubt(false))?;
        }
        self.client.host.check_running()?;
        self.commit(purpose).map_err(|failure| self.error(failure, requests.len()))
    }

    fn error(&self, failure: Failure, queued: usize) -> Error {
        match failure.cause {
            Cause::Uncertain | Cause::Duplicate => failure.stale(),
            // What the device no longer finds is the transaction itself: it has expired.
            Cause::NotFound if failure.message.contains(&self.id.to_string()) => {
                // One this small was lost, as in a restart, and did not run out of time.
                if queued >= FEWEST_TO_EXPIRE {
                    (self.on_expiry)(queued);
                }
                failure.stale()
            }
            _ => failure.into(),
        }
    }

    fn queue(&self, request: &Request) -> Outcome<()> {
        let request = HttpRequest::new(&request.method, &request.uri)
            .json(&request.body)
            .header("X-F5-REST-Coordination-Id", &self.id.to_string());
        self.client.write(&request)
    }

    fn commit(&self, purpose: Purpose) -> Outcome<()> {
        let body = json!({"state": "VALIDATING", "validateOnly": purpose == Purpose::Validate});
        match self.client.call("PATCH", &self.uri, &body, Repeat::Never) {
            Ok(reply) => verdict(&reply).unwrap_or_else(|| self.wait(None)),
            // It may still be running, and a read now would see the old configuration.
            Err(lost) if lost.cause == Cause::Uncertain => self.wait(Some(&lost.message)),
            Err(failure) => Err(failure),
        }
    }

    /// `lost` is why the commit got no reply, in which case it may never have begun.
    fn wait(&self, lost: Option<&str>) -> Outcome<()> {
        let uncertain = |message| Failure { cause: Cause::Uncertain, message };
        let ending = |status: &Value| match lost.filter(|_| status["state"] == "STARTED") {
            Some(lost) => Some(Err(uncertain(lost.into()))),
            None => verdict(status),
        };
        match self.client.poll(&self.uri, "the transaction", |status| ending(status).map(Ok)) {
            Ok(ending) => ending,
            Err(failure) if failure.cause == Cause::Unfinished => Err(failure),
            // That its status cannot be read does not mean that it failed.
            Err(failure) => Err(uncertain(lost.map_or(failure.message, Into::into))),
        }
    }
}

/// `None` while the transaction has not ended.
fn verdict(status: &Value) -> Option<Outcome<()>> {
    match status["state"].as_str()? {
        "COMPLETED" | "VALIDATION_SUCCEEDED" => Some(Ok(())),
        "FAILED" => {
            let reason = status["failureReason"].as_str().unwrap_or_default();
            Some(Err(Failure::of_transaction(reason)))
        }
        _ => None,
    }
}
