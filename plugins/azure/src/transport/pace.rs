//! Keeping inside Resource Manager's rate limits, by mirroring its token buckets.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use trueup_sdk::{Host, HttpRequest, HttpResponse, Result};

use super::AT_ONCE;

struct Limit {
    /// Says how many requests are left.
    header: &'static str,
    size: f64,
    refill_per_second: f64,
}

const READS: Limit = Limit {
    header: "x-ms-ratelimit-remaining-subscription-reads",
    size: 250.0,
    refill_per_second: 25.0,
};
const WRITES: Limit = Limit {
    header: "x-ms-ratelimit-remaining-subscription-writes",
    size: 200.0,
    refill_per_second: 10.0,
};
const DELETES: Limit = Limit { header: "x-ms-ratelimit-remaining-subscription-deletes", ..WRITES };

/// Replies overtake each other, so the count in one may be too high by this much.
const STALENESS: f64 = 2.0 * AT_ONCE as f64;

/// One bucket for each subscription and limit.
#[derive(Default)]
pub(super) struct Pacer(Mutex<HashMap<(String, &'static str), Bucket>>);

struct Bucket {
    /// Below zero when requests are waiting for their turn.
    level: f64,
    refilled: Instant,
    unanswered: f64,
}

impl Pacer {
    /// Sends a request as soon as Azure would admit it.
    pub(super) fn send(&self, host: &Host, request: &HttpRequest) -> Result<HttpResponse> {
        let limit = match request.method.as_str() {
            "GET" => &READS,
            "DELETE" => &DELETES,
            _ => &WRITES,
        };
        let owed = self.adjust(request, limit, |bucket| {
            bucket.unanswered += 1.0;
            bucket.level -= 1.0;
            -bucket.level
        });
        if owed > 0.0 {
            host.sleep(Duration::from_secs_f64(owed / limit.refill_per_second))?;
        }
        let sent = host.send(request);
        let left = sent.as_ref().ok().and_then(|it| it.header(limit.header)?.parse::<u32>().ok());
        self.adjust(request, limit, |bucket| {
            bucket.unanswered -= 1.0;
            // Azure's own count also covers other clients that use the same identity.
            if let Some(left) = left.map(|left| f64::from(left) - bucket.unanswered) {
                bucket.level = bucket.level.clamp(left - STALENESS, left);
            }
        });
        sent
    }

    fn adjust<T>(
        &self,
        request: &HttpRequest,
        limit: &Limit,
        change: impl FnOnce(&mut Bucket) -> T,
    ) -> T {
        let mut buckets = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        let full = Bucket { level: limit.size, refilled: now, unanswered: 0.0 };
        let bucket = buckets.entry((subscription(&request.url), limit.header)).or_insert(full);
        let refill = (now - bucket.refilled).as_secs_f64() * limit.refill_per_second;
        bucket.level = limit.size.min(bucket.level + refill);
        bucket.refilled = now;
        change(bucket)
    }
}

/// Empty for a request at tenant level.
fn subscription(url: &str) -> String {
    let mut from_keyword =
        url.split('/').skip_while(|it| !it.eq_ignore_ascii_case("subscriptions"));
    from_keyword.nth(1).unwrap_or_default().to_lowercase()
}
