//! A few threads over a list.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Calls `work` on each item, at most `limit` at a time, and keeps the order.
pub(crate) fn map<T: Sync, R: Send>(
    items: &[T],
    limit: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let results = Mutex::new(Vec::from_iter(items.iter().map(|_| None)));
    let next = AtomicUsize::new(0);
    let worker = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in indexes.take_while(|index| *index < items.len()) {
            let result = work(&items[index]);
            results.lock().unwrap_or_else(PoisonError::into_inner)[index] = Some(result);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..limit.min(items.len()) {
            // With fewer threads than asked for, the work still gets done.
            drop(std::thread::Builder::new().spawn_scoped(scope, worker));
        }
        worker();
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().flatten().collect()
}
