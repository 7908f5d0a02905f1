//! Writing a file whole or not at all.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use trueup_doc::Problem;

use crate::source;

/// Replaces a file in one step. It is private to its owner, unless it keeps its old permissions.
pub(super) fn replace_file(
    path: &Path,
    text: &str,
    keeps_permissions: bool,
) -> Result<(), Problem> {
    replace(path, text, keeps_permissions).map_err(|error| cannot_write(path, &error))
}

/// Replaces a file only if it holds `expected`, where a missing one counts as empty. Of two runs
/// that try at once, one succeeds. Returns whether this one did.
pub(super) fn replace_file_holding(
    path: &Path,
    expected: &str,
    text: &str,
) -> Result<bool, Problem> {
    let swap = || {
        refuse_special_file(path)?;
        if expected.is_empty() {
            match draft(path, text)?.persist_noclobber(path) {
                Ok(_) => return Ok(true),
                Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(failure) => return Err(failure.error),
            }
        }
        let turn = OpenOptions::new().append(true).create(expected.is_empty()).open(path)?;
        turn.lock()?;
        // Read by its name, since the file that is locked may have been replaced meanwhile.
        let is_expected = path.metadata()?.len() == expected.len() as u64
            && std::fs::read(path)? == expected.as_bytes();
        if is_expected {
            replace(path, text, false)?;
        }
        Ok(is_expected)
    };
    swap().map_err(|error| cannot_write(path, &error))
}

fn replace(path: &Path, text: &str, keeps_permissions: bool) -> io::Result<()> {
    // Following a link keeps it a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    refuse_special_file(&path)?;
    let file = draft(&path, text)?;
    if keeps_permissions && let Ok(existing) = path.metadata() {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(path)?;
    Ok(())
}

/// The text on disk, in a private file beside `path`.
fn draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut file = NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn refuse_special_file(path: &Path) -> io::Result<()> {
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    Ok(())
}

fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    // tempfile adds the name of its own file, which would only confuse.
    let cause = match error.kind() {
        io::ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    };
    Problem::new(format!("cannot write this file: {cause}"))
        .at(&source::name(path), None)
        .help("check the path and its folder")
}
