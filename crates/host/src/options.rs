//! How a caller steers and watches a run.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{HttpError, HttpResponse, Outgoing};

/// What to report, and how to watch and stop a run. Start from `Options::default()`.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Also list values that are spelled differently but mean the same.
    pub explain: bool,
    /// Also list the requests that would be sent.
    pub show_requests: bool,
    /// Also give each resource's live and wanted configuration, whole.
    pub show_configs: bool,
    /// In an offline diff, work out what [`Report::learn`](crate::Report::learn) would record.
    pub learn: bool,
    /// Count each secret that cannot be compared as a change, so that it is written.
    pub rotate_secrets: bool,
    /// Delete unmanaged resources, on each target where at most this many would go.
    pub prune: Option<usize>,
    /// Apply to this many targets at a time, each wave read back before the next. Targets that
    /// depend on each other count as one. By default there is one wave.
    pub targets_at_once: Option<usize>,
    /// Start no write once anything has failed or not stuck.
    pub stop_at_failure: bool,
    /// Write to a target although its plan has errors. Its deletes are still held back.
    pub keep_going: bool,
    /// Make each delete an error, and each update that removes an object from a list.
    pub forbid_deletes: bool,
    /// Import what another tool, such as AS3, manages too.
    pub adopt: bool,
    /// Import what the resources refer to as well.
    pub follow_references: bool,
    /// Where a run leaves notes for the next. By default `$XDG_STATE_HOME/trueup`, or the
    /// platform's place for such files.
    pub state_folder: Option<PathBuf>,
    /// Called from any thread as work goes on.
    pub on_event: Option<Arc<Listener>>,
    /// Sends each request in place of trueup's own HTTP client.
    pub http: Option<Arc<HttpClient>>,
    /// Waits in place of trueup, between tries and polls. A test can return sooner.
    pub sleep: Option<Arc<Sleeper>>,
    /// Set it to stop the run: no new read or write starts, and waits end.
    pub stop: Arc<AtomicBool>,
}

/// It is called from several threads at once. Any status is a success. An error means that no
/// reply came, and is [`Unreachable`](crate::HttpErrorKind::Unreachable) only if nothing was sent.
/// It must follow no redirect, since a request carries credentials.
type HttpClient = dyn Fn(Outgoing<'_>) -> Result<HttpResponse, HttpError> + Send + Sync;
type Sleeper = dyn Fn(Duration) + Send + Sync;
type Listener = dyn Fn(Event<'_>) + Send + Sync;

/// Progress. Its text holds no secret.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum Event<'a> {
    /// The plan has read and compared another resource.
    Read { done: usize, total: usize },
    /// A write is starting.
    Writing { done: usize, total: usize, target: &'a str, uri: &'a str },
    /// A plugin is waiting for its target.
    Waiting { target: &'a str, reason: &'a str },
    /// A request has ended. `status` is `None` if no reply came.
    Exchange { target: &'a str, method: &'a str, url: &'a str, status: Option<u16>, time: Duration },
    /// What was written is being read back.
    ReadingBack { done: usize, total: usize },
}

pub(crate) const STOPPED: &str = "the run was stopped";

impl Options {
    pub(crate) fn emit(&self, event: Event<'_>) {
        if let Some(listener) = &self.on_event {
            listener(event);
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Returns whether the whole time passed without the run being stopped.
    pub(crate) fn pause(&self, time: Duration) -> bool {
        const SLICE: Duration = Duration::from_millis(50);
        if let Some(sleep) = &self.sleep {
            sleep(time);
            return !self.is_stopped();
        }
        let started = Instant::now();
        while !self.is_stopped() && started.elapsed() < time {
            std::thread::sleep(time.saturating_sub(started.elapsed()).min(SLICE));
        }
        !self.is_stopped()
    }
}
