//! A plugin's session with one target, and the services that the host lends to it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;
use trueup_sdk::boundary::{Caller, Found, Reply, Service, decode, operation, reply};
use trueup_sdk::{Error, ErrorKind, HttpRequest, HttpResponse, Live, Read, Result};

use crate::http::Http;
use crate::manifest::Target;
use crate::options::STOPPED;
use crate::secrets::Secrets;
use crate::{Event, Options};

/// Connects when first used.
pub(super) struct Session<'m> {
    target: &'m Target,
    services: Arc<Services>,
    plugin: OnceLock<Result<Caller>>,
}

struct Services {
    target: String,
    http: Http,
    options: Options,
    secrets: Arc<Secrets>,
    notes: Mutex<Vec<String>>,
    /// Where the results of each bulk read that is under way go.
    bulk_reads: Mutex<HashMap<u64, SyncSender<Found>>>,
}

impl<'m> Session<'m> {
    pub(super) fn new(target: &'m Target, options: &Options, secrets: &Arc<Secrets>) -> Self {
        let services = Services {
            target: target.name.clone(),
            http: Http::new(target.connection.clone()),
            options: options.clone(),
            secrets: Arc::clone(secrets),
            notes: Mutex::default(),
            bulk_reads: Mutex::default(),
        };
        Self { target, services: Arc::new(services), plugin: OnceLock::new() }
    }

    pub(super) fn read(&self, read: &Read) -> Result<Live> {
        let ((exists, mut live), body): ((bool, Live), _) =
            self.plugin()?.call_with_bytes(operation::READ, read, &[])?;
        live.body = exists.then_some(body);
        Ok(live)
    }

    /// Gives `take` what a bulk read finds, while the plugin goes on reading. A failure leaves
    /// the rest to single reads, which say what is wrong.
    pub(super) fn read_many(
        &self,
        reads: impl Serialize + Send,
        mut take: impl FnMut(usize, Live),
    ) {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let Ok(plugin) = self.plugin() else { return };
        let (call, (sender, received)) = (CALLS.fetch_add(1, Ordering::Relaxed), sync_channel(1));
        self.services.bulk_reads().insert(call, sender);
        let hang_up = || drop(self.services.bulk_reads().remove(&call));
        let ask = move || {
            drop(plugin.call::<()>(operation::READ_MANY, &(call, reads)));
            hang_up();
        };
        std::thread::scope(|scope| match std::thread::Builder::new().spawn_scoped(scope, ask) {
            Ok(_) => received.into_iter().for_each(|found: Found| found.unpack(&mut take)),
            Err(_) => hang_up(),
        });
    }

    pub(super) fn call<T: DeserializeOwned>(
        &self,
        operation: &str,
        input: &impl Serialize,
    ) -> Result<T> {
        self.plugin()?.call(operation, input)
    }

    pub(super) fn note(&self, message: String) {
        self.services.note(message);
    }

    /// What has been noted since the last call.
    pub(super) fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.services.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Logs out.
    pub(super) fn close(&self) {
        if let Some(Ok(plugin)) = self.plugin.get() {
            // Nothing more can be done about a logout that fails; the token expires by itself.
            drop(plugin.call::<()>(operation::CLOSE, &()));
        }
    }

    fn plugin(&self) -> Result<&Caller> {
        let Target { vendor, settings, .. } = self.target;
        let connect = || vendor.plugin.table.connect(settings, Lent(Arc::clone(&self.services)));
        self.plugin.get_or_init(connect).as_ref().map_err(Clone::clone)
    }
}

impl Services {
    fn send(&self, request: &HttpRequest, body: &[u8]) -> Result<HttpResponse> {
        let mut outgoing = self.http.outgoing(&self.target, request.clone())?;
        outgoing.request.body = body.to_vec();
        match &self.options.http {
            Some(client) => client(outgoing),
            None => outgoing.send(),
        }
    }

    fn bulk_reads(&self) -> MutexGuard<'_, HashMap<u64, SyncSender<Found>>> {
        self.bulk_reads.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, message: String) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(message);
    }
}

/// A whole URL is a link from a reply or a login service, whose query may be a signature.
fn loggable(url: &str, secrets: &Secrets) -> String {
    match url.split_once('?').filter(|_| !url.starts_with('/')) {
        Some((before, _)) => secrets.hidden(before) + "?...",
        None => secrets.hidden(url),
    }
}

struct Lent(Arc<Services>);

impl Service for Lent {
    fn answer(&self, operation: &str, json: &[u8], bytes: &[u8]) -> Result<Reply> {
        let Services { target, options, secrets, .. } = &*self.0;
        match operation {
            operation::SEND => {
                let (request, started): (HttpRequest, _) = (decode(json)?, Instant::now());
                let response = self.0.send(&request, bytes);
                if options.on_event.is_some() {
                    let (status, url) = (
                        response.as_ref().ok().map(|it| it.status),
                        &loggable(&request.url, secrets),
                    );
                    options.emit(Event::Exchange {
                        target,
                        method: &request.method,
                        url,
                        status,
                        time: started.elapsed(),
                    });
                }
                let response = response?;
                return Ok((reply(&response)?.0, response.body));
            }
            operation::FOUND => {
                let found = Found::receive(json, bytes)?;
                let sender = self.0.bulk_reads().get(&found.call).cloned();
                drop(sender.map(|sender| sender.send(found)));
            }
            operation::SLEEP if options.sleep(decode(json)?) => {}
            operation::SLEEP => return Err(Error::of_kind(ErrorKind::NoReply, STOPPED)),
            operation::PROGRESS => {
                options.emit(Event::Waiting {
                    target,
                    reason: &secrets.hidden_however_ordinary(&decode::<String>(json)?),
                });
            }
            operation::NOTE => self.0.note(decode(json)?),
            operation::HIDE => secrets.add(&decode::<String>(json)?),
            _ => {
                return Err(Error::of_kind(
                    ErrorKind::Unsupported,
                    format!("this host has no `{operation}`"),
                ));
            }
        }
        reply(&())
    }
}
