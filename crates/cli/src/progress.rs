//! Showing that long work is going on.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use trueup_host::Event;

use crate::output;
use crate::render::printable;

/// In a log, work that has gone on this long earns a line.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

const MOST_UPDATES: usize = 2000;

/// A spinner on a terminal, and an occasional line anywhere else. Always on standard error.
#[derive(Clone)]
pub(crate) struct Progress(Arc<Mutex<State>>);

struct State {
    spinner: Option<ProgressBar>,
    is_verbose: bool,
    step: String,
    last_line: Instant,
}

impl Progress {
    pub(crate) fn new(is_verbose: bool) -> Self {
        Self(Arc::new(Mutex::new(State {
            spinner: None,
            is_verbose,
            step: String::new(),
            last_line: Instant::now(),
        })))
    }

    pub(crate) fn show(&self, event: Event<'_>) {
        // A large plan reads far more each second than anyone can see.
        if matches!(event, Event::Read { done, total } if done % (1 + total / MOST_UPDATES) != 0) {
            return;
        }
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut wait = String::new();
        match event {
            Event::Read { done, total } => state.step = format!("Reading {done}/{total}"),
            Event::Writing { done, total, target, uri } => {
                state.step = format!("Writing {}/{total}: {target} {uri}", done + 1)
            }
            Event::ReadingBack { done, total } => {
                state.step = format!("Reading back {done}/{total}")
            }
            Event::Waiting { target, reason } => wait = format!(" ({target}: {reason})"),
            Event::Exchange { target, method, url, status, time } if state.is_verbose => {
                let status = status.map_or_else(|| "no reply".into(), |status| status.to_string());
                let log = || {
                    output::tell(&format!(
                        "{target}: {method} {url} -> {status} ({} ms)",
                        time.as_millis()
                    ))
                };
                return state.spinner.as_ref().map_or_else(log, |spinner| spinner.suspend(log));
            }
            _ => return,
        }
        let message = printable(format!("{}{wait}", state.step).trim()).into_owned();
        if std::io::stderr().is_terminal() {
            state.spinner.get_or_insert_with(spinner).set_message(message);
        } else if state.last_line.elapsed() >= LOG_INTERVAL {
            state.last_line = Instant::now();
            output::aside(&format!("{message}\n"));
        }
    }

    /// Makes way for other output. The next event starts it again.
    pub(crate) fn clear(&self) {
        let spinner = self.0.lock().unwrap_or_else(PoisonError::into_inner).spinner.take();
        spinner.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}
