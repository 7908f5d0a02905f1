//! A plugin's session with one target, and the services that the host lends to it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use trueup_sdk::{Error, ErrorKind, HttpRequest, HttpResponse, Result};

use super::SentSecrets;
use super::reminders::Reminders;
use crate::http::Http;
use crate::manifest::Target;
use crate::options::STOPPED;
use crate::secrets::Secrets;
use crate::vendor::{Connection, Services};
use crate::{Event, Options};

/// Connects when first used.
pub(crate) struct Session<'m> {
    pub sent: SentSecrets,
    target: &'m Target,
    services: Arc<TargetServices>,
    connection: OnceLock<Result<Box<dyn Connection>>>,
}

struct TargetServices {
    target: String,
    http: Http,
    options: Options,
    secrets: Arc<Secrets>,
    notes: Mutex<Vec<String>>,
    reminders: Reminders,
}

impl<'m> Session<'m> {
    pub(super) fn new(target: &'m Target, options: &Options, secrets: &Arc<Secrets>) -> Self {
        let services = TargetServices {
            target: target.name.clone(),
            http: Http::new(target.connection.clone()),
            options: options.clone(),
            secrets: Arc::clone(secrets),
            notes: Mutex::default(),
            reminders: Reminders::new(super::state::folder_of(target, options)),
        };
        let sent = SentSecrets::new(super::state::folder_of(target, options));
        Self { sent, target, services: Arc::new(services), connection: OnceLock::new() }
    }

    pub(crate) fn connection(&self) -> Result<&dyn Connection> {
        let Target { vendor, settings, .. } = self.target;
        let connect = || vendor.backend().connect(settings, Arc::clone(&self.services) as _);
        self.connection.get_or_init(connect).as_deref().map_err(Clone::clone)
    }

    /// The reminders that earlier runs left.
    pub(crate) fn reminders(&self) -> Vec<String> {
        self.services.reminders.inherit()
    }

    pub(crate) fn note(&self, message: String) {
        self.services.note(message);
    }

    /// What has been noted since the last call.
    pub(super) fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.services.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Logs out.
    pub(super) fn close(&self) {
        if let Some(Ok(connection)) = self.connection.get() {
            connection.close();
        }
    }
}

impl TargetServices {
    fn exchange(&self, request: HttpRequest) -> Result<HttpResponse> {
        let outgoing = self.http.outgoing(&self.target, request)?;
        match &self.options.http {
            Some(client) => client(outgoing),
            None => outgoing.send(),
        }
    }
}

impl Services for TargetServices {
    fn send(&self, request: HttpRequest) -> Result<HttpResponse> {
        if self.options.on_event.is_none() {
            return self.exchange(request);
        }
        let (method, url) = (request.method.clone(), request.url.clone());
        let started = Instant::now();
        let response = self.exchange(request);
        self.options.emit(Event::Exchange {
            target: &self.target,
            method: &method,
            url: &loggable(&url, &self.secrets),
            status: response.as_ref().ok().map(|it| it.status),
            time: started.elapsed(),
        });
        response
    }

    fn sleep(&self, time: Duration) -> Result<()> {
        if self.options.pause(time) {
            Ok(())
        } else {
            Err(Error::of_kind(ErrorKind::NoReply, STOPPED))
        }
    }

    fn progress(&self, message: &str) {
        let reason = &self.secrets.hidden_however_ordinary(message);
        self.options.emit(Event::Waiting { target: &self.target, reason });
    }

    fn note(&self, message: String) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(message);
    }

    fn hide(&self, secret: &str) {
        self.secrets.add(secret);
    }

    fn remind(&self, task: &str) -> Result<()> {
        self.reminders.add(task).map_err(Error::new)
    }

    fn forget(&self, task: &str) {
        self.reminders.remove(task);
    }
}

/// A whole URL is a link from a reply or a login service, whose query may be a signature.
fn loggable(url: &str, secrets: &Secrets) -> String {
    match url.split_once('?') {
        Some((before, _)) if !url.starts_with('/') => secrets.hidden(before) + "?...",
        _ => secrets.hidden(url),
    }
}
