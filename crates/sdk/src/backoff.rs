//! Waiting between tries, for a bounded time.

use std::time::{Duration, Instant};

use crate::{Host, Result};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// Pauses that double, until a time limit is spent.
#[derive(Debug)]
pub struct Backoff {
    started: Instant,
    limit: Duration,
    pause: Duration,
    /// The pauses so far. They count in full even if the host cuts them short, as in a test.
    waited: Duration,
}

impl Backoff {
    /// Starts the clock.
    pub fn new(limit: Duration) -> Self {
        // A short limit still has room for several tries.
        Self {
            started: Instant::now(),
            limit,
            pause: FIRST_PAUSE.min(limit / 16),
            waited: Duration::ZERO,
        }
    }

    /// Waits, and returns whether there is time for another try. `asked` is a delay that the
    /// target named; `reason` is shown meanwhile.
    pub fn wait(&mut self, host: &Host, asked: Option<Duration>, reason: &str) -> Result<bool> {
        let left = self.limit.saturating_sub(self.started.elapsed().max(self.waited));
        if left.is_zero() || asked.is_some_and(|asked| asked > left) {
            return Ok(false);
        }
        // A target that keeps asking for no delay at all is still not hammered.
        let pause = asked.map_or(self.pause, |asked| asked.max(self.pause / 10));
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        self.waited += pause;
        host.progress(reason);
        host.sleep(pause.min(left)).map(|()| true)
    }
}
