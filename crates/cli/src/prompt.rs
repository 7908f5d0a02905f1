//! Asking before a write, and stopping on request.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crate::exit::{Failure, Status};
use crate::output;

/// An unattended job whose input never closes must not hang for ever.
const LONGEST_WAIT_ON_A_PIPE: Duration = Duration::from_secs(15);
pub(crate) const POLL: Duration = Duration::from_millis(50);

/// A flag that Ctrl-C or SIGTERM sets. A second signal ends the process at once.
pub(crate) fn stop_on_signal() -> Arc<AtomicBool> {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&stop);
    // Without a handler, a signal ends the process as it always does.
    drop(ctrlc::set_handler(move || {
        if flag.swap(true, Ordering::Relaxed) {
            std::process::exit(Status::Error as i32);
        }
        output::aside("\nStopping. A second signal ends trueup at once, with no report.\n");
    }));
    stop
}

pub(crate) fn confirm(
    question: &str,
    seconds: Option<u64>,
    stop: &AtomicBool,
) -> Result<bool, Failure> {
    output::aside(&format!("\n{question} [y/N] "));
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::stdin().lines().next()));
    let default = (!std::io::stdin().is_terminal()).then_some(LONGEST_WAIT_ON_A_PIPE);
    let (asked, limit) = (Instant::now(), seconds.map(Duration::from_secs).or(default));
    let answer = loop {
        match receiver.recv_timeout(POLL) {
            Ok(line) => break line.and_then(Result::ok),
            Err(_) if stop.load(Ordering::Relaxed) => break Some(String::new()),
            Err(_) if limit.is_some_and(|limit| asked.elapsed() > limit) => break None,
            Err(_) => {}
        }
    };
    output::aside("\n");
    let answer = answer.ok_or_else(|| {
        Failure::new(
            "nothing was written, because no answer came; pass --yes to apply without asking",
        )
    })?;
    Ok(["y", "yes"].contains(&&*answer.trim().to_lowercase()))
}
