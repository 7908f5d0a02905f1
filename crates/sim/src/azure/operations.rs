//! Long-running operations: how one starts, is polled and ends.

use std::time::Duration;

use serde_json::json;

use super::error::{Outcome, Refusal};
use super::estate::Change;
use super::id::Id;
use super::{Arm, Call, ZERO_GUID, kinds, random_guid};
use crate::http::{Reply, Request};

/// An operation ends at its second poll, or after this long if nobody looks.
const LONGEST_RUN: Duration = Duration::from_secs(10);

/// How a client learns that a write has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Immediate,
    /// 200 or 201 with `Azure-AsyncOperation`. Reads show the new values at once.
    AsyncOperation,
    /// 202 with `Location`. Reads show the new values only at the end.
    Location,
    /// As `Location`, with `Azure-AsyncOperation` too.
    BothHeaders,
    /// No header: the resource's `provisioningState` tells.
    Resource,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verb {
    Create,
    Update,
    Retag,
    Delete,
}

pub(super) struct Operation {
    name: String,
    id: Id,
    verb: Verb,
    /// What is still to be committed, if the operation succeeds.
    pending: Change,
    ending: &'static str,
    polled: bool,
    deadline: Duration,
}

impl Arm {
    pub(super) fn start(
        &mut self,
        id: &Id,
        verb: Verb,
        mut pending: Change,
        call: &mut Call,
    ) -> Outcome<Reply> {
        if call.faults.is_on("lagging-read") {
            self.remember_for_lag(id);
        }
        let form = choose_form(id, verb, call);
        let status = if verb == Verb::Create { 201 } else { 200 };
        if form == Form::Immediate {
            self.estate.commit(pending);
            return match verb {
                Verb::Delete => Ok(Reply::empty(200)),
                Verb::Create if kinds::of(id).links_to_itself => {
                    let location = call.request.path.clone();
                    Ok(self.show(status, id)?.with_header("location", location))
                }
                _ => self.show(status, id),
            };
        }
        let deferred = verb == Verb::Delete || matches!(form, Form::Location | Form::BothHeaders);
        if !deferred {
            self.estate.commit(std::mem::take(&mut pending));
        }
        self.estate.set_state(id, if verb == Verb::Delete { "Deleting" } else { "Updating" });
        let mut reply = if deferred { Reply::empty(202) } else { self.show(status, id)? };

        let name = random_guid();
        if form != Form::Resource {
            let origin = self.link_origin("foreign-poll-link", call.faults);
            if form != Form::Location {
                let link = link(&origin, "operations", &name, call);
                reply = reply.with_header("azure-asyncoperation", link);
            }
            if form != Form::AsyncOperation {
                reply =
                    reply.with_header("location", link(&origin, "operationresults", &name, call));
            }
        }
        let ending = [("failed-operation", "Failed"), ("canceled-operation", "Canceled")]
            .into_iter()
            .find(|(fault, _)| call.faults.strikes(fault))
            .map_or("Succeeded", |(_, ending)| ending);
        let (id, deadline) = (id.clone(), call.request.now + LONGEST_RUN);
        self.running.push(Operation { name, id, verb, pending, ending, polled: false, deadline });
        Ok(self.ask_to_wait(reply, call))
    }

    pub(super) fn poll(
        &mut self,
        name: &str,
        by_location: bool,
        call: &mut Call,
    ) -> Outcome<Reply> {
        if self.advance(|operation| operation.name == name) {
            let reply = if by_location {
                let link = link(&self.url, "operationresults", name, call);
                Reply::empty(202).with_header("location", link)
            } else {
                Reply::json(200, &json!({"name": name, "status": "InProgress"}))
            };
            return Ok(self.ask_to_wait(reply, call));
        }
        let unknown = || Refusal::new(404, "OperationNotFound", "There is no such operation.");
        let Operation { id, verb, ending, .. } = self.finished.get(name).ok_or_else(unknown)?;
        let failure = match *ending {
            "Failed" => Some(Refusal::new(400, "ProvisioningFailed", "The provider gave up.")),
            "Canceled" => Some(Refusal::new(409, "OperationCanceled", "It was canceled.")),
            _ => None,
        };
        let mut status = json!({"name": name, "status": ending});
        match (by_location, failure) {
            (true, Some(failure)) => return Err(failure),
            (true, None) if *verb == Verb::Delete => return Ok(Reply::empty(200)),
            (true, None) => return self.show(200, id),
            (false, Some(failure)) => status["error"] = failure.body(),
            (false, None) => {}
        }
        Ok(Reply::json(200, &status))
    }

    /// Counts a read of the resource as a poll. Returns whether an operation still runs on it.
    pub(super) fn watch(&mut self, id: &Id) -> bool {
        let key = id.key();
        self.advance(|operation| operation.id.key() == key)
    }

    pub(super) fn ask_to_wait(&self, reply: Reply, call: &mut Call) -> Reply {
        reply.with_header("retry-after", if call.faults.strikes("retry-after") { "1" } else { "0" })
    }

    /// A top-level resource and its children take one operation at a time.
    pub(super) fn check_idle(&mut self, id: &Id, request: &Request) -> Outcome {
        let blocks = |running: &Operation| id.is_within(running.id.root());
        if request.from_console {
            self.finish(blocks);
        }
        let Some(Operation { id: busy, verb, .. }) = self.running.iter().find(|op| blocks(op))
        else {
            return Ok(());
        };
        let code = match (busy.is_group(), verb) {
            (true, Verb::Delete) => "ResourceGroupBeingDeleted",
            _ if busy.root().is_a("Microsoft.Cache/redis") => {
                let message = "The resource is busy processing a previous update request.";
                return Err(Refusal::new(409, "Conflict", message));
            }
            _ if busy.root().is_a("Microsoft.Sql/servers") => "ServerOperationInProgress",
            _ => "AnotherOperationInProgress",
        };
        Err(Refusal::new(409, code, format!("An operation is running on {}.", busy.text())))
    }

    pub(super) fn finish_overdue(&mut self, now: Duration) {
        self.finish(|operation| operation.deadline <= now);
    }

    fn advance(&mut self, chosen: impl Fn(&Operation) -> bool) -> bool {
        self.finish(|operation| operation.polled && chosen(operation));
        let running = self.running.iter_mut().find(|operation| chosen(operation));
        running.map(|operation| operation.polled = true).is_some()
    }

    fn finish(&mut self, chosen: impl Fn(&Operation) -> bool) {
        for mut operation in self.running.extract_if(.., |operation| chosen(operation)) {
            let pending = std::mem::take(&mut operation.pending);
            // Its group may have been deleted in the meantime.
            if operation.ending == "Succeeded" && self.estate.check_parents(&operation.id).is_err()
            {
                operation.ending = "Canceled";
            }
            if operation.ending == "Succeeded" {
                self.estate.commit(pending);
            }
            self.estate.set_state(&operation.id, operation.ending);
            self.finished.insert(operation.name.clone(), operation);
        }
    }
}

fn choose_form(id: &Id, verb: Verb, call: &mut Call) -> Form {
    let kind = kinds::of(id);
    match verb {
        _ if call.request.from_console => Form::Immediate,
        // Clients never poll after writing a group, or after a tags-only PATCH.
        Verb::Retag => Form::Immediate,
        Verb::Create | Verb::Update if id.is_group() => Form::Immediate,
        _ if call.faults.strikes("poll-async-operation") => Form::AsyncOperation,
        _ if call.faults.strikes("poll-location") => Form::Location,
        Verb::Delete => kind.delete,
        _ if call.faults.strikes("poll-resource") => Form::Resource,
        Verb::Create => kind.create,
        Verb::Update => kind.update,
    }
}

fn link(origin: &str, collection: &str, name: &str, call: &Call) -> String {
    format!("{origin}/subscriptions/{ZERO_GUID}/{collection}/{name}?api-version={}", call.version)
}
