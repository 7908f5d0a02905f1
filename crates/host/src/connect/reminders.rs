//! Work that a run must not forget, kept on disk until it is done.
//!
//! Each reminder is a file, which its run keeps locked. The lock ends with the process, however
//! that ends, so a file that can be locked is one that a later run has to act on.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const EXTENSION: &str = "reminder";

pub(super) struct Reminders {
    folder: Option<PathBuf>,
    known: Mutex<Vec<Reminder>>,
}

struct Reminder {
    task: String,
    path: PathBuf,
    /// Held if this run made it.
    lock: Option<File>,
}

impl Reminders {
    pub(super) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, known: Mutex::default() }
    }

    pub(super) fn add(&self, task: &str) -> Result<(), String> {
        const HELP: &str = "set XDG_STATE_HOME to a folder that can be written";
        let mut known = self.known();
        if known.iter().any(|it| it.task == task && it.lock.is_some()) {
            return Ok(());
        }
        let folder = self.folder.as_ref().ok_or(format!("there is no home folder; {HELP}"))?;
        let written = write(folder, task).map_err(|error| {
            format!("cannot write in {}: {}; {HELP}", folder.display(), error.kind())
        });
        known.push(written?);
        Ok(())
    }

    /// The tasks of runs that have ended.
    pub(super) fn inherit(&self) -> Vec<String> {
        let files = self.folder.iter().filter_map(|it| fs::read_dir(it).ok()).flatten().flatten();
        let left: Vec<_> = files.filter_map(|file| read_abandoned(file.path())).collect();
        let mut tasks: Vec<_> = left.iter().map(|it| it.task.clone()).collect();
        tasks.sort_unstable();
        tasks.dedup();
        self.known().extend(left);
        tasks
    }

    /// Removes this run's own reminder, and those that it has inherited.
    pub(super) fn remove(&self, task: &str) {
        for done in self.known().extract_if(.., |it| it.task == task) {
            // A file that stays only costs the task being done again.
            drop(fs::remove_file(&done.path));
        }
    }

    fn known(&self) -> MutexGuard<'_, Vec<Reminder>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The file gets its final name only once it is locked and whole.
fn write(folder: &Path, task: &str) -> io::Result<Reminder> {
    super::state::create_folder(folder)?;
    let mut draft = tempfile::Builder::new().prefix("run-").rand_bytes(16).tempfile_in(folder)?;
    draft.as_file().lock()?;
    draft.write_all(task.as_bytes())?;
    draft.as_file().sync_all()?;
    let path = draft.path().with_extension(EXTENSION);
    let lock = Some(draft.persist(&path)?);
    Ok(Reminder { task: task.to_owned(), path, lock })
}

fn read_abandoned(path: PathBuf) -> Option<Reminder> {
    if path.extension()? != EXTENSION {
        return None;
    }
    let mut file = File::open(&path).ok()?;
    file.try_lock_shared().ok()?;
    let mut task = String::new();
    file.read_to_string(&mut task).ok()?;
    Some(Reminder { task, path, lock: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reminder_passes_on_only_when_its_run_has_ended_without_doing_it() {
        let folder = tempfile::tempdir().unwrap();
        let run = || Reminders::new(Some(folder.path().join("device")));
        let first = run();
        first.add("save").unwrap();
        first.add("start").unwrap();
        first.remove("start");
        assert_eq!(run().inherit(), [""; 0]);

        drop(first);
        let second = run();
        assert_eq!(second.inherit(), ["save"]);
        second.remove("save");
        assert_eq!(run().inherit(), [""; 0]);
    }
}
