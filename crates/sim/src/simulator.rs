//! A running simulator, and the handles that tests have on it.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use tempfile::NamedTempFile;

use crate::faults::Faults;
use crate::held::Held;
use crate::http::{Reply, Request};
use crate::server::{Handler, Server};
use crate::service::{Service, VENDORS, Vendor};

/// Why a simulator could not start or be adjusted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("there is no simulator named `{0}`; choose bigip, f5os or azure")]
    UnknownSimulator(String),
    #[error("`{name}` is not a fault; write NAME or NAME=TIMES, with one of: {known}")]
    UnknownFault { name: String, known: String },
    #[error("only the bigip simulator can be a pair")]
    NoPair,
    #[error("{place}: {cause}")]
    Seed { place: String, cause: String },
    #[error("cannot {doing}: {source}")]
    Io { doing: String, source: io::Error },
}

/// How to start a simulator.
#[derive(Debug, Default, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The port on 127.0.0.1; 0 takes a free one.
    pub port: u16,
    /// A file that gains one JSON line before each reply.
    pub log: Option<PathBuf>,
    /// A delay before each reply.
    pub latency: Duration,
    /// Faults to switch on, as [`Simulator::set_fault`] takes them.
    pub faults: Vec<String>,
    /// Serve two units that fail over and sync. The port, log and faults are the first one's.
    pub pair: bool,
    /// Serve plain HTTP, which spares thousands of short runs their handshakes.
    #[doc(hidden)]
    pub without_tls: bool,
}

/// One request that was served over the network.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exchange {
    /// The HTTP method.
    pub method: String,
    /// The path and query, as sent.
    pub path: String,
    /// The reply's status; 0 for a dropped connection.
    pub status: u16,
}

/// A simulated API that serves until it is dropped.
pub struct Simulator {
    target: Value,
    state: Arc<Mutex<State>>,
    server: Server,
    ca_file: NamedTempFile,
    peer: Option<Box<Self>>,
}

struct State {
    service: Box<dyn Service>,
    vendor: &'static Vendor,
    faults: Faults,
    started: Instant,
    skipped: Duration,
    exchanges: Vec<Exchange>,
    log: Option<File>,
    interceptor: Arc<dyn Fn(Held) + Send + Sync>,
}

impl Simulator {
    /// Starts the simulator called `name`: `bigip`, `f5os` or `azure`.
    pub fn start(name: &str, options: &Options) -> Result<Self, Error> {
        let vendor = vendor(name)?;
        if !options.pair {
            return Self::serve(vendor, options, vendor.build);
        }
        let [first, second] = vendor.build_pair.ok_or(Error::NoPair)?();
        let mut unit = Self::serve(vendor, options, |_| first)?;
        let plain = Options { port: 0, log: None, faults: Vec::new(), ..options.clone() };
        let peer = Self::serve(vendor, &plain, |_| second)?;
        let added = unit.ca_file.write_all(peer.server.certificate_pem.as_bytes());
        added.map_err(failed("write the certificate".into()))?;
        unit.target["url"] = json!([unit.target["url"], peer.target["url"]]);
        Ok(Self { peer: Some(Box::new(peer)), ..unit })
    }

    /// The second unit of a [pair](Options::pair). All else here is about the first.
    pub fn peer(&self) -> Option<&Self> {
        self.peer.as_deref()
    }

    fn serve(
        vendor: &'static Vendor,
        options: &Options,
        build: impl FnOnce(&str) -> Box<dyn Service>,
    ) -> Result<Self, Error> {
        let mut faults = Faults::new(vendor.faults);
        options.faults.iter().try_for_each(|fault| faults.set(fault))?;
        let log = options.log.as_ref().map(|path| {
            let opened = OpenOptions::new().create(true).append(true).open(path);
            opened.map_err(failed(format!("open the log {}", path.display())))
        });
        let log = log.transpose()?;

        let listening = || failed(format!("listen on 127.0.0.1:{}", options.port));
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).map_err(listening())?;
        let scheme = if options.without_tls { "http" } else { "https" };
        let url = format!("{scheme}://{}", listener.local_addr().map_err(listening())?);
        let service = build(&url);
        let credentials = service.credentials();
        let state = Arc::new(Mutex::new(State {
            service,
            vendor,
            faults,
            started: Instant::now(),
            skipped: Duration::ZERO,
            exchanges: Vec::new(),
            log,
            interceptor: Arc::new(Held::pass),
        }));
        let served = Arc::clone(&state);
        let server =
            Server::start(listener, options, move || handler(&served)).map_err(listening())?;
        let ca_file = save_certificate(&server.certificate_pem)
            .map_err(failed("write the certificate".into()))?;

        let mut target =
            Map::from_iter([("plugin".into(), vendor.name.into()), ("url".into(), url.into())]);
        target.extend(credentials);
        target.insert("ca_file".into(), ca_file.path().to_string_lossy().into());
        Ok(Self { target: target.into(), state, server, ca_file, peer: None })
    }

    /// The faults that a simulator knows, each with what it does.
    pub fn faults(name: &str) -> Result<Vec<(&'static str, &'static str)>, Error> {
        Ok(vendor(name)?.faults.iter().map(|fault| (fault.name, fault.about)).collect())
    }

    /// Settings that work unchanged as a manifest's target.
    pub fn target(&self) -> &Value {
        &self.target
    }

    /// Switches a fault on: `NAME` for good, `NAME=N` for its next N chances, `NAME=0` off.
    pub fn set_fault(&self, fault: &str) -> Result<(), Error> {
        lock(&self.state).faults.set(fault)
    }

    /// Hands each request to `interceptor`, which decides what becomes of it. A connection that is
    /// already open keeps the interceptor that it started with.
    #[doc(hidden)]
    pub fn intercept(&self, interceptor: impl Fn(Held) + Send + Sync + 'static) {
        lock(&self.state).interceptor = Arc::new(interceptor);
    }

    /// Moves the simulator's clock forward, so that tokens and transactions age.
    pub fn skip(&self, time: Duration) {
        lock(&self.state).skipped += time;
    }

    /// Makes a request as another administrator would, with no login, fault or log line.
    /// Returns the status and the body, which is null when empty.
    pub fn console(&self, method: &str, uri: &str, body: Option<&Value>) -> (u16, Value) {
        let (path, query) = uri.split_once('?').unwrap_or((uri, ""));
        let mut state = lock(&self.state);
        let request = Request {
            method: method.to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            headers: Vec::new(),
            body: body.map(Value::to_string).unwrap_or_default().into_bytes(),
            now: state.now(),
            from_console: true,
        };
        let mut no_faults = Faults::new(state.vendor.faults);
        let reply = state.service.handle(&request, &mut no_faults);
        (reply.status, serde_json::from_slice(&reply.body).unwrap_or_default())
    }

    /// Makes the requests in a file at the [console](Self::console). Each line is a JSON object
    /// with `method`, `path` and perhaps `body`.
    pub fn seed(&self, file: &Path) -> Result<(), Error> {
        let text = std::fs::read_to_string(file);
        let text = text.map_err(failed(format!("read {}", file.display())))?;
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let bad =
                |cause| Error::Seed { place: format!("{}:{}", file.display(), index + 1), cause };
            let request: Value = serde_json::from_str(line).unwrap_or_default();
            let (method, path) =
                request["method"].as_str().zip(request["path"].as_str()).ok_or_else(|| {
                    bad("write one JSON object a line, with `method`, `path` and `body`".into())
                })?;
            if let (status @ 400.., reply) = self.console(method, path, request.get("body")) {
                return Err(bad(format!("the request got HTTP {status}: {reply}")));
            }
        }
        Ok(())
    }

    /// The number of connections accepted so far.
    #[doc(hidden)]
    pub fn connections(&self) -> usize {
        self.server.connections.load(Ordering::Relaxed)
    }

    /// Everything configured. Equal stores mean that nothing was changed.
    pub fn store(&self) -> Value {
        lock(&self.state).service.store()
    }

    /// The requests served since the last call.
    pub fn take_exchanges(&self) -> Vec<Exchange> {
        std::mem::take(&mut lock(&self.state).exchanges)
    }
}

impl State {
    fn now(&self) -> Duration {
        self.started.elapsed() + self.skipped
    }

    fn serve(&mut self, request: Request) -> Reply {
        let request = Request { now: self.now(), ..request };
        let reply = self.service.handle(&request, &mut self.faults);
        let Request { method, mut path, query, .. } = request;
        if !query.is_empty() {
            path = format!("{path}?{query}");
        }
        if let Some(log) = &mut self.log {
            let line = json!({"method": method, "path": path, "status": reply.status});
            // A full disk must not change what the API answers.
            drop(log.write_all(format!("{line}\n").as_bytes()));
        }
        self.exchanges.push(Exchange { method, path, status: reply.status });
        reply
    }
}

fn handler(state: &Arc<Mutex<State>>) -> Handler {
    let (interceptor, state) = (Arc::clone(&lock(state).interceptor), Arc::clone(state));
    Arc::new(move |request, client| {
        let state = Arc::clone(&state);
        interceptor(Held::new(request, client, move |request| lock(&state).serve(request)));
    })
}

fn vendor(name: &str) -> Result<&'static Vendor, Error> {
    let found = VENDORS.iter().find(|vendor| vendor.name == name);
    found.ok_or_else(|| Error::UnknownSimulator(name.to_owned()))
}

fn save_certificate(pem: &str) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("trueup-sim-").suffix(".pem").tempfile()?;
    file.write_all(pem.as_bytes())?;
    Ok(file)
}

fn failed(doing: String) -> impl FnOnce(io::Error) -> Error {
    |source| Error::Io { doing, source }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
