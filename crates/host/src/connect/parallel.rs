//! A few threads over a list.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Calls `work` on each item, at most `limit` at a time, and keeps the order.
pub(crate) fn map<T: Sync, R: Send>(
    items: &[T],
    limit: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let results = Results::new(items.len());
    for_each(items.len(), limit, &|index| results.put(index, work(&items[index])));
    results.in_order()
}

/// Calls `work` with each index below `count`. It is not generic, since the code that starts
/// threads is large, and would be compiled again for each caller.
pub(super) fn for_each(count: usize, limit: usize, work: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in indexes.take_while(|index| *index < count) {
            work(index);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..limit.min(count) {
            // With fewer threads than asked for, the work still gets done.
            drop(std::thread::Builder::new().spawn_scoped(scope, worker));
        }
        worker();
    });
}

/// A place for each result, which any thread may fill.
pub(super) struct Results<R>(Mutex<Vec<Option<R>>>);

impl<R> Results<R> {
    pub(super) fn new(count: usize) -> Self {
        let mut places = Vec::new();
        places.resize_with(count, || None);
        Self(Mutex::new(places))
    }

    pub(super) fn put(&self, index: usize, result: R) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)[index] = Some(result);
    }

    pub(super) fn in_order(self) -> Vec<R> {
        let places = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        #[allow(clippy::filter_map_identity, reason = "unlike `flatten`, it reuses the vector")]
        places.into_iter().filter_map(|result| result).collect()
    }
}
