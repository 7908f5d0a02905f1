//! Sending a change's requests, and waiting for the tenants that they move.

use std::time::Duration;

use trueup_sdk::{Action, Backoff, Error, Request, Result, Write};

use super::client::{Client, IfLost};
use super::refusal::Refusal;
use super::{images, read, restarts};
use crate::context::Context;
use crate::path::{Path, Step};
use crate::tenant::{self, Progress, Settings};
use crate::{actions, order, snmp, write};

pub(super) struct Writer<'w> {
    pub client: &'w Client,
    pub wait_for: Duration,
    pub write: &'w Write,
    /// An update's deletes of entries that are still in use. A later write may let go of them.
    pub postponed: Vec<Request>,
    /// Whether any request so far has, or may have, taken effect.
    pub may_have_written: bool,
}

impl Writer<'_> {
    pub(super) fn run(&mut self) -> Result<()> {
        self.carry_out().map_err(|error| error.in_doubt(self.may_have_written))
    }

    fn carry_out(&mut self) -> Result<()> {
        let (requests, context) =
            (&self.write.requests, Context::decode(&self.write.location.context));
        let [request] = &requests[..] else { return self.run_all(requests) };
        // A fresh read would find a tenant's change made, and not wait for the tenant.
        let has_tenant = tenants(request)?.next().is_some();
        let if_lost = if has_tenant { IfLost::Repeat } else { IfLost::Reread };
        let Some(refusal) = send(self.client, request, if_lost, &mut self.may_have_written)? else {
            if request.uri == actions::IMPORT {
                return images::wait(self.client, request, self.wait_for);
            }
            return self.wait_for_tenants(request);
        };
        let path = Path::parse(&request.uri)?;
        // The device may hold the condition against its whole datastore, which always exists.
        if refusal.fails_precondition()
            && !request.headers.is_empty()
            && !read::exists(self.client, &path)?
        {
            return self.run_all(&[Request::new(
                &request.method,
                &request.uri,
                request.body.clone(),
            )]);
        }
        // The entry that is in the way may be this write's own, from a try that got no reply.
        if refusal.fails_precondition() && self.may_have_written {
            self.wait_for_tenants(request)?;
        }
        if refusal.breaks_reference() && request.method == "PUT" && self.is_update() {
            let live = read::document(self.client, &path)?;
            let edits = write::instead_of_put(&path, &request.body, &live, context);
            if edits.iter().any(deletes_referable) {
                return self.run_all(&edits);
            }
        }
        match Vec::from_iter(Settings::by_tenant(&path, &request.body)).as_slice() {
            // Some versions fix more of a deployed tenant than the rules know of.
            [(name, written)] if refusal.needs_stopped_tenant() && context.allows_outage => {
                self.client.host.note(&format!("stopping tenant `{name}`: this change needs it"));
                let start = written.running_state().is_none().then(|| tenant::start(name));
                let requests = [tenant::stop(name), request.clone()].into_iter().chain(start);
                self.run_all(&Vec::from_iter(requests))
            }
            _ => Err(refusal.into_error(&request.method)),
        }
    }

    /// A fresh read could not tell how far a series had come, so a lost request is repeated,
    /// which is harmless. If one fails, the tenants that were stopped for it are started again.
    fn run_all(&mut self, requests: &[Request]) -> Result<()> {
        for name in restarted(requests)? {
            self.client.host.remind(&restarts::task(&name)).map_err(|error| {
                Error::new(format!("tenant `{name}` is not stopped, because a later run could not know to start it: {error}"))
            })?;
        }
        let mut stopped = Vec::new();
        let outcome = requests.iter().try_for_each(|request| {
            let sent = self.send_or_fail(request);
            // A stop that seems to have failed may have taken effect.
            let may_be_stopped =
                |name: &String| self.may_have_written && *request == tenant::stop(name);
            stopped.extend(tenants(request)?.filter(may_be_stopped));
            sent?;
            self.wait_for_tenants(request)
        });
        outcome.map_err(|mut error| {
            for name in stopped {
                let start = tenant::start(&name);
                let started =
                    self.send_or_fail(&start).and_then(|()| self.wait_for_tenants(&start));
                error.message += &match started {
                    Ok(()) => format!("; tenant `{name}` is deployed again"),
                    Err(cause) => format!("; tenant `{name}` may not be running again: {cause}"),
                };
            }
            error
        })
    }

    fn send_or_fail(&mut self, request: &Request) -> Result<()> {
        let Some(refusal) = send(self.client, request, IfLost::Repeat, &mut self.may_have_written)?
        else {
            return Ok(());
        };
        if refusal.breaks_reference() && deletes_referable(request) && self.is_update() {
            self.postponed.push(request.clone());
            return Ok(());
        }
        Err(refusal.into_error(&request.method))
    }

    fn is_update(&self) -> bool {
        self.write.action == Action::Update
    }

    /// A write returns long before a tenant has reached its running state.
    fn wait_for_tenants(&self, request: &Request) -> Result<()> {
        let mut backoff = Backoff::new(self.wait_for);
        for (name, written) in Settings::by_tenant(&Path::parse(&request.uri)?, &request.body) {
            if written.running_state() == Some(tenant::DEPLOYED) {
                self.client.host.forget(&restarts::task(&name));
            }
            loop {
                let tenant = read::document(self.client, &tenant::path(&name))?;
                let Some(progress) = Progress::of(&tenant).filter(|it| !it.is_settled()) else {
                    break;
                };
                if progress.cannot_start() {
                    return Err(Error::new(format!(
                        "the change was accepted, but {}",
                        progress.describe(&name)
                    )));
                }
                let progress = progress.describe(&name);
                if !backoff.wait(&self.client.host, None, &progress)? {
                    return Err(Error::new(format!(
                        "the change was accepted, but {progress}; check it, or raise `wait_for`"
                    )));
                }
            }
        }
        Ok(())
    }
}

/// Sends the postponed deletes, latest first, as what was written later refers to what came before.
pub(super) fn catch_up(client: &Client, postponed: &[Request]) -> Result<()> {
    let mut failures = Vec::new();
    for request in postponed.iter().rev() {
        let refusal = send(client, request, IfLost::Repeat, &mut false)?;
        let error = refusal.map(|refusal| refusal.into_error(&request.method));
        failures.extend(error.map(|error| format!("{} is still there: {error}", request.uri)));
    }
    if failures.is_empty() { Ok(()) } else { Err(Error::new(failures.join("; "))) }
}

fn send(
    client: &Client,
    request: &Request,
    if_lost: IfLost,
    may_have_written: &mut bool,
) -> Result<Option<Refusal>> {
    let reply = client.write(request, if_lost, may_have_written)?;
    let was_gone = request.method == "DELETE" && Refusal::means_absent(&reply);
    Ok((!reply.is_success() && !was_gone).then(|| Refusal::of(&reply)))
}

/// The tenants that these requests stop, and later deploy again.
fn restarted(requests: &[Request]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for request in requests {
        for (name, written) in Settings::by_tenant(&Path::parse(&request.uri)?, &request.body) {
            if written.running_state() == Some(tenant::DEPLOYED)
                && requests.contains(&tenant::stop(&name))
            {
                names.push(name);
            }
        }
    }
    Ok(names)
}

fn deletes_referable(request: &Request) -> bool {
    let Ok(path) = Path::parse(&request.uri) else { return false };
    match &*request.method {
        "DELETE" => order::is_referable(&path),
        // A community is removed by a PUT of the others, which keeps its name out of the URI.
        "PUT" => path.join(Step::member("community")).is(snmp::COMMUNITIES),
        _ => false,
    }
}

fn tenants(request: &Request) -> Result<impl Iterator<Item = String>> {
    Ok(Settings::by_tenant(&Path::parse(&request.uri)?, &request.body).into_keys())
}
