//! Following a write to its end, in each of the ways that Azure reports one.

use std::time::Duration;

use trueup_sdk::{Backoff, Error, ErrorKind, HttpResponse, Request, Result};

use super::client::{Client, retry_after};
use super::refusal::{Refusal, read_object};
use super::state::State;
use crate::id::parameter;

const ACCEPTED: u16 = 202;

pub(super) struct Operation<'o> {
    client: &'o Client,
    request: &'o Request,
    name: &'o str,
    backoff: Backoff,
}

impl<'o> Operation<'o> {
    pub(super) fn new(
        client: &'o Client,
        request: &'o Request,
        name: &'o str,
        wait_for: Duration,
    ) -> Self {
        Self { client, request, name, backoff: Backoff::new(wait_for) }
    }

    /// Returns once the write that got this reply has succeeded.
    pub(super) fn follow(mut self, reply: HttpResponse) -> Result<()> {
        if let Some(url) = link(&reply, "Azure-AsyncOperation") {
            return self.watch_status(&url, reply);
        }
        let location = link(&reply, "Location").filter(|url| self.is_worth_polling(url, &reply));
        let result = match location {
            Some(url) => self.await_result(url, reply)?,
            None => reply,
        };
        if self.request.method == "DELETE" {
            self.await_absence(result)
        } else {
            self.watch_resource(result)
        }
    }

    /// Beside a 200 or 201, `Location` is often just the resource's id, or on a provider's own host.
    fn is_worth_polling(&self, url: &str, reply: &HttpResponse) -> bool {
        let query = url.split_once('?').map_or("", |(_, query)| query);
        let has_version = parameter(query, "api-version").is_some();
        if reply.status == ACCEPTED {
            let own_path = self.request.uri.split('?').next().unwrap_or_default();
            return has_version || !url.to_lowercase().ends_with(&own_path.to_lowercase());
        }
        let body = reply.json().unwrap_or_default();
        let is_open = matches!(State::of(&body), State::Running(_) | State::Unusual(_));
        is_open && has_version && self.client.is_on_origin(url)
    }

    /// Returns Azure's last word on a POST, which may come only after a wait.
    pub(super) fn answer(mut self, reply: HttpResponse) -> Result<HttpResponse> {
        match link(&reply, "Location").filter(|_| reply.status == ACCEPTED) {
            Some(url) => self.await_result(url, reply),
            None => Ok(reply),
        }
    }

    /// A status document tells the outcome, inside an HTTP 200 even for a failure.
    fn watch_status(&mut self, url: &str, first: HttpResponse) -> Result<()> {
        let mut reply = first.clone();
        loop {
            reply = self.poll(url, &reply)?;
            // That URL lies outside the resource, where a role on just the resource does not reach.
            if reply.status == 403
                && Refusal::of(&reply).has("AuthorizationFailed")
                && self.shows_progress(&first)
            {
                return self.watch_resource(first);
            }
            let status = read_object(&reply).map_err(lost_track)?;
            match status["status"].as_str().map(State::named) {
                Some(State::Succeeded) => return Ok(()),
                Some(State::Failed(state)) => return Err(failed(state, &reply)),
                Some(State::Running(_) | State::Unusual(_)) => {}
                None => return Err(lost_track(Error::new("the reply has no `status`"))),
            }
        }
    }

    /// Whether the resource itself will tell when the write has ended. After a 202 it may look
    /// finished while it still has its old values.
    fn shows_progress(&self, first: &HttpResponse) -> bool {
        let is_running = matches!(State::of(&first.json().unwrap_or_default()), State::Running(_));
        is_running && first.status != ACCEPTED && self.request.method != "DELETE"
    }

    /// The first reply that is not a 202 is the one that the write itself would have given.
    fn await_result(&mut self, mut url: String, mut reply: HttpResponse) -> Result<HttpResponse> {
        loop {
            reply = self.poll(&url, &reply)?;
            if reply.status != ACCEPTED {
                let is_gone = self.request.method == "DELETE" && Refusal::means_absent(&reply);
                let is_result = reply.is_success() || is_gone || Refusal::of(&reply).is_a_result();
                return if is_result { Ok(reply) } else { Err(unreadable(&reply)) };
            }
            url = link(&reply, "Location").unwrap_or(url);
        }
    }

    fn watch_resource(&mut self, mut reply: HttpResponse) -> Result<()> {
        if !reply.is_success() {
            return Err(Refusal::of(&reply).into_failed_write());
        }
        // After a bare 202, a new resource is not found until it is ready.
        let may_be_absent = reply.status == ACCEPTED;
        loop {
            if reply.is_success() && reply.status != ACCEPTED {
                match State::of(&reply.json().unwrap_or_default()) {
                    State::Succeeded => return Ok(()),
                    State::Failed(state) => return Err(failed(state, &reply)),
                    State::Running(_) | State::Unusual(_) => {}
                }
            } else if !(reply.is_success() || (may_be_absent && Refusal::means_absent(&reply))) {
                return Err(unreadable(&reply));
            }
            reply = self.poll(&self.request.uri, &reply)?;
        }
    }

    fn await_absence(&mut self, mut reply: HttpResponse) -> Result<()> {
        let is_accepted = reply.status == ACCEPTED;
        while is_accepted && reply.is_success() {
            reply = self.poll(&self.request.uri, &reply)?;
            if let State::Failed(state) = State::of(&reply.json().unwrap_or_default()) {
                return Err(failed(state, &reply));
            }
        }
        if reply.is_success() || Refusal::means_absent(&reply) {
            return Ok(());
        }
        Err(if is_accepted { unreadable(&reply) } else { Refusal::of(&reply).into_failed_write() })
    }

    fn poll(&mut self, url: &str, previous: &HttpResponse) -> Result<HttpResponse> {
        let reason = format!("waiting for Azure to finish with {}", self.name);
        if !self.backoff.wait(&self.client.host, retry_after(previous), &reason)? {
            return Err(lost_track(Error::new("no time is left in `wait_for`")));
        }
        self.client.get(url).map_err(lost_track)
    }
}

fn link(reply: &HttpResponse, header: &str) -> Option<String> {
    reply.header(header).filter(|link| reply.is_success() && !link.is_empty()).map(Into::into)
}

fn failed(state: &str, reply: &HttpResponse) -> Error {
    Refusal::of_operation(state, reply).into_failed_write()
}

/// A poll that is refused says nothing of the operation.
fn unreadable(reply: &HttpResponse) -> Error {
    lost_track(Refusal::of(reply).into())
}

fn lost_track(cause: Error) -> Error {
    let message = format!("Azure accepted the write and may still be carrying it out: {cause}");
    Error::of_kind(ErrorKind::NoReply, message)
}
