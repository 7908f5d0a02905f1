//! The loop that gets one request answered.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::sync::{OnceLock, PoisonError, RwLock};
use std::time::Duration;

use serde_json::Value;

use super::{Api, Repeat, Verdict};
use crate::{Backoff, Error, ErrorKind, Host, HttpRequest, HttpResponse, Result, Target};

const MOST_PAGES: usize = 5_000;
/// After this many requests in a row that got no reply or no login, the others are not sent.
const MOST_STRIKES: u8 = 3;

/// A run's requests to one target.
pub struct Client<A> {
    /// The host that it sends through.
    pub host: Host,
    /// The API that it speaks.
    pub api: A,
    retry_for: Duration,
    wait_for: Duration,
    /// Held alone until the first answer and after a refused credential, so that a bad password is
    /// not tried by several threads at once.
    turn: RwLock<()>,
    /// A target that has answered before and is now out of reach is taken to be restarting.
    has_answered: AtomicBool,
    /// The last request waited in vain for the whole target, so the next ones do not wait again.
    is_down: AtomicBool,
    strikes: AtomicU8,
    /// Why no request can succeed, once that is known.
    dead_end: OnceLock<Error>,
}

/// What came of a request and its retries.
#[non_exhaustive]
pub struct Attempts {
    /// The first reply that another try would not improve, whatever its status.
    pub reply: Result<HttpResponse>,
    /// Whether one of the tries failed in a way that does not rule out its effect.
    pub is_in_doubt: bool,
}

/// A try that is worth another.
struct Setback {
    error: Error,
    delay: Option<Duration>,
    is_about_target: bool,
}

enum Try {
    Ended(Result<HttpResponse>),
    Again(Setback),
}

impl<A: Api> Client<A> {
    /// It sends nothing yet.
    pub fn new(api: A, target: &Target, host: Host) -> Self {
        Self {
            host,
            api,
            retry_for: target.retry_for,
            wait_for: target.wait_for,
            turn: RwLock::default(),
            has_answered: AtomicBool::new(false),
            is_down: AtomicBool::new(false),
            strikes: AtomicU8::new(0),
            dead_end: OnceLock::new(),
        }
    }

    /// The reply to a GET, or `None` if the API says that there is nothing.
    pub fn find(&self, url: &str) -> Result<Option<HttpResponse>> {
        let request = HttpRequest::new("GET", url);
        let reply = self.send(&request, Repeat::Safe).reply?;
        match self.api.classify(&reply, Repeat::Safe) {
            Verdict::Done => Ok(Some(reply)),
            Verdict::Absent => Ok(None),
            _ => Err(self.api.error(&request, &reply)),
        }
    }

    /// Makes a write. If it is not known to have failed, the error has the host read again.
    pub fn write(&self, request: &HttpRequest) -> Result<HttpResponse> {
        let Attempts { reply, is_in_doubt } = self.send(request, Repeat::Never);
        let error = match reply {
            Ok(reply) if reply.is_success() => return Ok(reply),
            Ok(reply) => self.api.error(request, &reply),
            Err(error) => error,
        };
        Err(if is_in_doubt { Error::of_kind(ErrorKind::Stale, error.message) } else { error })
    }

    /// Sends a request until it has a lasting answer, or the target's `retry_for` is spent.
    pub fn send(&self, request: &HttpRequest, repeat: Repeat) -> Attempts {
        let mut is_in_doubt = false;
        let reply = self.retry(request, repeat, &mut is_in_doubt);
        Attempts { reply, is_in_doubt }
    }

    /// Sends a request that is not worth a wait, and returns whether it succeeded.
    pub fn try_once(&self, request: &HttpRequest) -> bool {
        let ended = self.try_logged_in(request, Repeat::Never, &mut false);
        matches!(ended, Try::Ended(Ok(reply)) if reply.is_success())
    }

    /// Every item of a list that comes in pages. `open` takes a page apart: into its items, and
    /// the URL of the next page if there is one.
    pub fn pages(
        &self,
        first: HttpResponse,
        open: impl Fn(&HttpResponse) -> Result<(Vec<Value>, Option<String>)>,
    ) -> Result<Vec<Value>> {
        let (mut items, mut next) = open(&first)?;
        let mut visited = HashSet::new();
        while let Some(url) = next {
            if visited.len() + 1 == MOST_PAGES {
                return Err(Error::new(format!("the list has over {MOST_PAGES} pages")));
            }
            let request = HttpRequest::new("GET", &url);
            if !visited.insert(url) {
                return Err(Error::new("the list's pages go round in a circle"));
            }
            let reply = self.send(&request, Repeat::Safe).reply?;
            if !reply.is_success() {
                return Err(self.api.error(&request, &reply));
            }
            let (more, after) = open(&reply)?;
            items.extend(more);
            next = after;
        }
        Ok(items)
    }

    /// Calls `look` until it has a result, for up to the target's `wait_for`. `None` if that ran out.
    pub fn poll<T, E: From<Error>>(
        &self,
        waiting_for: &str,
        mut look: impl FnMut() -> std::result::Result<Option<T>, E>,
    ) -> std::result::Result<Option<T>, E> {
        let mut backoff = Backoff::new(self.wait_for);
        loop {
            let found = look()?;
            if found.is_some()
                || !backoff.wait(&self.host, None, &format!("waiting for {waiting_for}"))?
            {
                return Ok(found);
            }
        }
    }

    fn retry(
        &self,
        request: &HttpRequest,
        repeat: Repeat,
        is_in_doubt: &mut bool,
    ) -> Result<HttpResponse> {
        let mut backoff = Backoff::new(self.retry_for);
        loop {
            let Setback { error, delay, is_about_target } =
                match self.try_logged_in(request, repeat, is_in_doubt) {
                    Try::Ended(ended) => return ended,
                    Try::Again(setback) => setback,
                };
            let was_down = is_about_target && self.is_down.load(Relaxed);
            if !was_down && backoff.wait(&self.host, delay, &format!("retrying after {error}"))? {
                continue;
            }
            self.is_down.fetch_or(is_about_target, Relaxed);
            let spent = Error::new(format!("{error}; no time is left in `retry_for`"));
            // Each further request would cost a whole time-out.
            return Err(if error.kind == ErrorKind::NoReply { self.strike(spent) } else { spent });
        }
    }

    /// One try, or two if the target has forgotten the credential.
    fn try_logged_in(&self, request: &HttpRequest, repeat: Repeat, is_in_doubt: &mut bool) -> Try {
        if self.has_answered.load(Relaxed) {
            let shared = self.turn.read().unwrap_or_else(PoisonError::into_inner);
            if let Ok(outcome) = self.try_with_credential(request, repeat, is_in_doubt) {
                return outcome;
            }
            drop(shared);
            return self.try_alone(request, repeat, is_in_doubt, 1);
        }
        self.try_alone(request, repeat, is_in_doubt, 2)
    }

    fn try_alone(
        &self,
        request: &HttpRequest,
        repeat: Repeat,
        is_in_doubt: &mut bool,
        mut tries: u8,
    ) -> Try {
        let _alone = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        loop {
            tries -= 1;
            match self.try_with_credential(request, repeat, is_in_doubt) {
                Ok(outcome) => return outcome,
                Err(refusal) if tries == 0 => return Try::Ended(Err(self.strike(refusal))),
                Err(_) => {}
            }
        }
    }

    /// An error means that the credential was refused, and has been discarded.
    fn try_with_credential(
        &self,
        request: &HttpRequest,
        repeat: Repeat,
        is_in_doubt: &mut bool,
    ) -> Result<Try> {
        if let Some(error) = self.dead_end.get() {
            return Ok(Try::Ended(Err(error.clone())));
        }
        let credential = match self.api.credential(&self.host) {
            Ok(credential) => credential,
            Err(error) if error.kind == ErrorKind::NoReply => return Ok(again(error)),
            Err(error) if error.kind == ErrorKind::Unreachable => {
                return Ok(self.out_of_reach(error));
            }
            Err(error) => return Ok(Try::Ended(Err(self.give_up(error)))),
        };
        let reply = match self.api.exchange(&self.host, request, &credential) {
            Ok(reply) => reply,
            Err(error) if error.kind == ErrorKind::Unreachable => {
                return Ok(self.out_of_reach(error));
            }
            Err(error) if error.kind == ErrorKind::NoReply => {
                *is_in_doubt = true;
                return Ok(if repeat == Repeat::Never {
                    Try::Ended(Err(error))
                } else {
                    again(error)
                });
            }
            Err(error) => return Ok(Try::Ended(Err(error))),
        };

        *is_in_doubt |= matches!(reply.status, 408 | 500..=502 | 504..);
        let error = || self.api.error(request, &reply);
        let verdict = self.api.classify(&reply, repeat);
        if verdict == Verdict::LogIn {
            self.api.discard(&self.host, &credential);
            return Err(error());
        }
        self.has_answered.fetch_or(reply.status != 401, Relaxed);
        self.strikes.store(0, Relaxed);
        *is_in_doubt |= verdict == Verdict::InDoubt;
        Ok(match verdict {
            Verdict::Busy(delay) => {
                Try::Again(Setback { error: error(), delay, is_about_target: false })
            }
            Verdict::Unavailable => again(error()),
            Verdict::InDoubt if repeat != Repeat::Never => again(error()),
            _ => {
                self.is_down.store(false, Relaxed);
                Try::Ended(Ok(reply))
            }
        })
    }

    /// A target that never answered is not restarting: its address is wrong, or it is off.
    fn out_of_reach(&self, error: Error) -> Try {
        if self.has_answered.load(Relaxed) {
            again(error)
        } else {
            Try::Ended(Err(self.give_up(error)))
        }
    }

    /// Counts a failure that every later request may meet too.
    fn strike(&self, error: Error) -> Error {
        let is_last = self.strikes.fetch_add(1, Relaxed) + 1 >= MOST_STRIKES;
        if is_last || !self.has_answered.load(Relaxed) { self.give_up(error) } else { error }
    }

    fn give_up(&self, error: Error) -> Error {
        self.dead_end.get_or_init(|| Error::new(error.message)).clone()
    }
}

fn again(error: Error) -> Try {
    Try::Again(Setback { error, delay: None, is_about_target: true })
}
