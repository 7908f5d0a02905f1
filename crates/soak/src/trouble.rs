//! What goes wrong in a run, and when.

use fastrand::Rng;
use nix::sys::signal::Signal;

use crate::vendors::Vendor;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fault {
    /// The connection closes.
    Drop(When),
    /// The connection closes, and the request takes effect a few requests later.
    Late,
    /// The connection closes in the middle of the reply.
    Break,
    /// The reply is sound, but its body lacks its end.
    Shorten,
    /// No reply comes.
    Hang(When),
    /// A proxy answers in HTML, with this status.
    Page(u16, When),
    /// Tokens and transactions are forgotten, and for a while nothing is served.
    Restart,
    ExpireTokens,
    /// One of the simulator's own faults.
    Named(&'static str),
    /// Another administrator changes something.
    Edit,
}

/// Relative to the request's taking effect.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum When {
    Before,
    After,
}

/// A signal for the process, at one of the requests before or after the plan is approved.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    pub signal: Signal,
    pub when: When,
    is_approved: bool,
    requests_to_go: usize,
}

/// By default, none.
#[derive(Default)]
pub(crate) struct Trouble {
    pub rng: Rng,
    /// Each seed has only a few sorts, so that each can strike often and in any pairing.
    faults: Vec<Fault>,
    /// The chance of a fault for a request of the plan, a later read, and a write.
    chances: [f64; 3],
    streak: Option<Streak>,
    ending: Option<Ending>,
    /// What the simulator is doing when the run starts.
    pub at_start: Option<&'static str>,
    pub edits_at_prompt: usize,
}

/// A fault that goes on, which is what exhausts retries.
struct Streak {
    fault: Fault,
    left: usize,
    spares_reads: bool,
}

impl Trouble {
    pub(crate) fn generate(vendor: &Vendor, mut rng: Rng) -> Self {
        let faults = (0..rng.usize(..=4)).map(|_| fault(vendor, &mut rng)).collect();
        let chances = [[0.0, 0.0, 0.1], [0.0, 0.05, 0.25], [0.1, 0.4, 0.7]];
        let chances = chances.map(|choices| choices[rng.usize(..3)]);
        let signals = [Signal::SIGKILL, Signal::SIGKILL, Signal::SIGTERM, Signal::SIGINT];
        let ending = (rng.u8(..5) < 2).then(|| Ending {
            signal: signals[rng.usize(..signals.len())],
            when: when(&mut rng),
            is_approved: rng.u8(..8) > 0,
            requests_to_go: rng.usize(..20),
        });
        let at_start = rng.choice(vendor.starting).copied().filter(|_| rng.u8(..10) == 0);
        let edits_at_prompt = if rng.u8(..3) == 0 { rng.usize(1..=3) } else { 0 };
        Self { rng, faults, chances, streak: None, ending, at_start, edits_at_prompt }
    }

    /// Trouble for a plan, which is never approved or killed.
    pub(crate) fn of_reads(vendor: &Vendor, rng: Rng) -> Self {
        let mut trouble = Self { ending: None, ..Self::generate(vendor, rng) };
        trouble.faults.retain(|fault| !matches!(fault, Fault::Hang(_)));
        trouble
    }

    pub(crate) fn may_hang(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault, Fault::Hang(_)))
    }

    /// The fault that meets the next request.
    pub(crate) fn strike(&mut self, is_approved: bool, is_write: bool) -> Option<Fault> {
        let streak =
            self.streak.as_mut().filter(|it| it.left > 0 && (is_write || !it.spares_reads));
        if let Some(streak) = streak {
            streak.left -= 1;
            return Some(streak.fault);
        }
        let chance = self.chances[if is_write { 2 } else { usize::from(is_approved) }];
        let fault = *self.rng.choice(&self.faults).filter(|_| self.rng.f64() < chance)?;
        let left = self.rng.usize(1..12);
        self.streak = match fault {
            Fault::Restart => {
                let outage = [Fault::Drop(When::Before), Fault::Page(503, When::Before)];
                Some(Streak { fault: outage[self.rng.usize(..2)], left, spares_reads: false })
            }
            Fault::Hang(_) | Fault::Edit => None,
            _ if self.rng.u8(..4) > 0 => None,
            _ => Some(Streak { fault, left, spares_reads: is_write && self.rng.bool() }),
        };
        Some(fault)
    }

    /// The signal that comes with the next request.
    pub(crate) fn ending(&mut self, is_approved: bool) -> Option<Ending> {
        let ending = self.ending.as_mut().filter(|it| it.is_approved == is_approved)?;
        match ending.requests_to_go.checked_sub(1) {
            Some(left) => ending.requests_to_go = left,
            None => return self.ending.take(),
        }
        None
    }
}

fn fault(vendor: &Vendor, rng: &mut Rng) -> Fault {
    let mut named = |names: &[&'static str]| Fault::Named(names[rng.usize(..names.len())]);
    let (throttle, quirk) = (named(vendor.throttles), named(vendor.quirks));
    match rng.u8(..20) {
        0..3 => Fault::Drop(when(rng)),
        3 => Fault::Late,
        4 => Fault::Break,
        5 => Fault::Shorten,
        6 => Fault::Hang(when(rng)),
        7..10 => Fault::Page([200, 403, 404, 429, 500, 502, 503][rng.usize(..7)], When::Before),
        // Only these can honestly follow a request that took effect.
        10 => Fault::Page([200, 500, 502, 504][rng.usize(..4)], When::After),
        11 => Fault::Restart,
        12 => Fault::ExpireTokens,
        13 => throttle,
        14..18 => quirk,
        _ => Fault::Edit,
    }
}

fn when(rng: &mut Rng) -> When {
    if rng.bool() { When::Before } else { When::After }
}
