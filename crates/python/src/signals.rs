//! Long work that Ctrl-C can stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use pyo3::prelude::*;

const BETWEEN_CHECKS: Duration = Duration::from_millis(50);

/// Python runs signal handlers only on its main thread, so `work` goes to another while this one
/// lets them run. If one raises, `stop` is set, and `work` still ends in good order.
pub(crate) fn watching<T: Send>(
    py: Python<'_>,
    stop: &AtomicBool,
    work: impl FnOnce() -> T + Send,
) -> (T, Option<PyErr>) {
    py.detach(|| {
        std::thread::scope(|scope| {
            let (running, ended) = std::sync::mpsc::channel::<()>();
            let worker = scope.spawn(move || {
                let _running = running;
                work()
            });
            let mut raised = None;
            while ended.recv_timeout(BETWEEN_CHECKS)
                == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
            {
                if let Err(error) = Python::attach(|py| py.check_signals()) {
                    stop.store(true, Ordering::Relaxed);
                    raised = Some(error);
                }
            }
            (worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), raised)
        })
    })
}
