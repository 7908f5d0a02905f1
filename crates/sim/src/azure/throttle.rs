//! ARM's token buckets for reads, writes and deletes.

use std::collections::HashMap;
use std::time::Duration;

use super::error::{Outcome, Refusal};
use crate::faults::Faults;
use crate::http::{Reply, Request};

const WAIT: Duration = Duration::from_secs(1);
const SMALL_BUCKET: f64 = 5.0;

/// Header, size, and refill in a second.
const LIMITS: [(&str, f64, f64); 3] = [
    ("x-ms-ratelimit-remaining-subscription-reads", 250.0, 25.0),
    ("x-ms-ratelimit-remaining-subscription-writes", 200.0, 10.0),
    ("x-ms-ratelimit-remaining-subscription-deletes", 200.0, 10.0),
];

#[derive(Default)]
pub(super) struct Throttle {
    /// By subscription and limit: what each bucket that was touched held, and when.
    buckets: HashMap<(String, usize), (f64, Duration)>,
    /// The refused requests, each with the time from which it may be retried.
    waiting: HashMap<String, Duration>,
}

impl Throttle {
    pub(super) fn admit(&mut self, request: &Request, faults: &mut Faults) -> Outcome {
        let (bucket, now) = (bucket_of(request), request.now);
        let (_, full, refill) = LIMITS[bucket.1];
        let size = if faults.strikes("small-buckets") { SMALL_BUCKET } else { full };
        let level = match self.buckets.get(&bucket).copied() {
            Some((level, then)) if !faults.strikes("no-rate-limit") => {
                size.min(level + now.saturating_sub(then).as_secs_f64() * refill)
            }
            _ => size,
        };
        self.waiting.retain(|_, until| *until > now);
        let key = format!("{} {}", request.method, request.path);
        if level < 1.0 || self.waiting.contains_key(&key) || faults.strikes("throttle") {
            self.waiting.insert(key, now + WAIT);
            let refusal = Refusal::new(429, "SubscriptionRequestsThrottled", "Too many requests.");
            return Err(Refusal { retry_after: Some(WAIT.as_secs()), ..refusal });
        }
        self.buckets.insert(bucket, (level - 1.0, now));
        Ok(())
    }

    /// Adds the header that says how many requests of this sort are left.
    pub(super) fn report(&self, request: &Request, reply: Reply) -> Reply {
        let bucket = bucket_of(request);
        let (header, full, _) = LIMITS[bucket.1];
        let level = self.buckets.get(&bucket).map_or(full, |(level, _)| *level);
        reply.with_header(header, level.floor().to_string())
    }
}

fn bucket_of(request: &Request) -> (String, usize) {
    let limit = match request.method.as_str() {
        "GET" | "HEAD" => 0,
        "DELETE" => 2,
        _ => 1,
    };
    (request.path.split('/').nth(2).unwrap_or_default().to_lowercase(), limit)
}
