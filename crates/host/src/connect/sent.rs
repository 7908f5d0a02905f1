//! Notes of which secret was last sent to each place, for those that cannot be read back.
//!
//! A note holds keyed digests alone, and its file is named by one. The key is made on this machine,
//! so a note says nothing to anyone who lacks it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use aws_lc_rs::hmac;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use trueup_engine::inspect::UncheckedSecret;

use super::state;

const KEY_FILE: &str = "key";
const KEY_BYTES: usize = 32;
/// A note that matches no secret.
const UNSENT: &str = "unsent\n";
/// The path of a note about the resource itself.
const WHOLE_RESOURCE: &str = "/";

/// What a note says about a wanted secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    NoNote,
    /// This very value was last sent, and what the target shows for it has not changed since.
    Sent,
    /// Another value was sent, or someone has set it on the target.
    Changed,
}

/// The notes of one origin.
pub(crate) struct SentSecrets {
    folder: Option<PathBuf>,
    key: OnceLock<hmac::Key>,
}

impl SentSecrets {
    pub(super) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, key: OnceLock::new() }
    }

    /// `id` is the resource's.
    pub(crate) fn standing(&self, id: &str, secret: &UncheckedSecret) -> Standing {
        let Some((folder, key)) = self.folder.as_ref().zip(self.key()) else {
            return Standing::NoNote;
        };
        match std::fs::read_to_string(file(folder, key, id, &secret.path)) {
            Ok(note) if note == note_of(key, id, secret) => Standing::Sent,
            // A note that was cut short says nothing.
            Ok(note) if note.ends_with('\n') => Standing::Changed,
            _ => Standing::NoNote,
        }
    }

    /// To be called before a write, which may take effect without this run learning of it. A
    /// secret that is known to have changed counts as that until it has been sent.
    pub(crate) fn unsettle(&self, id: &str, secret: &UncheckedSecret) {
        let is_still_due = self.standing(id, secret) == Standing::Changed
            && self.write(id, &secret.path, |_| UNSENT.into()).is_ok();
        if !is_still_due {
            self.remove(id, &secret.path);
        }
    }

    /// What a resource was sent says nothing of another that takes its name.
    pub(crate) fn forget_all(&self, id: &str) {
        if let Some((folder, key)) = self.folder.as_ref().zip(self.key()) {
            drop(std::fs::remove_dir_all(folder_of(folder, key, id)));
        }
    }

    /// Notes whether a create has begun that may leave the resource without its first secrets.
    pub(crate) fn set_half_made(&self, id: &str, is_half_made: bool) {
        if is_half_made {
            // The write's own error is all that a user without a home gets.
            drop(self.write(id, WHOLE_RESOURCE, |_| UNSENT.into()));
        } else {
            self.remove(id, WHOLE_RESOURCE);
        }
    }

    pub(crate) fn is_half_made(&self, id: &str) -> bool {
        let place = self.folder.as_ref().zip(self.key());
        place.is_some_and(|(folder, key)| file(folder, key, id, WHOLE_RESOURCE).exists())
    }

    pub(crate) fn record(&self, id: &str, secret: &UncheckedSecret) -> io::Result<()> {
        self.write(id, &secret.path, |key| note_of(key, id, secret))
    }

    fn remove(&self, id: &str, path: &str) {
        if let Some((folder, key)) = self.folder.as_ref().zip(self.key()) {
            // Mostly there is none.
            drop(std::fs::remove_file(file(folder, key, id, path)));
        }
    }

    fn write(&self, id: &str, path: &str, note: impl Fn(&hmac::Key) -> String) -> io::Result<()> {
        let folder =
            self.folder.as_ref().ok_or_else(|| io::Error::other("there is no home folder"))?;
        state::create_folder(folder)?;
        if self.key().is_none() {
            make_key(folder)?;
        }
        let key = self.key().ok_or_else(|| io::Error::other("its key cannot be read"))?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(note(key).as_bytes())?;
        state::create_folder(&folder_of(folder, key, id))?;
        draft.persist(file(folder, key, id, path))?;
        Ok(())
    }

    fn key(&self) -> Option<&hmac::Key> {
        if self.key.get().is_none() {
            let bytes = std::fs::read(self.folder.as_ref()?.join(KEY_FILE)).ok()?;
            self.key.get_or_init(|| hmac::Key::new(hmac::HMAC_SHA256, &bytes));
        }
        self.key.get()
    }
}

fn make_key(folder: &Path) -> io::Result<()> {
    let mut bytes = [0; KEY_BYTES];
    aws_lc_rs::rand::fill(&mut bytes)
        .map_err(|_| io::Error::other("there is no source of randomness"))?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&bytes)?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(folder.join(KEY_FILE)) {
        // Another run got there first, and its key serves as well.
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

fn folder_of(folder: &Path, key: &hmac::Key, id: &str) -> PathBuf {
    folder.join(digest(key, &[id])).with_extension("sent")
}

fn file(folder: &Path, key: &hmac::Key, id: &str, path: &str) -> PathBuf {
    folder_of(folder, key, id).join(digest(key, &[id, path]))
}

fn note_of(key: &hmac::Key, id: &str, secret: &UncheckedSecret) -> String {
    digest(key, &[id, &secret.path, &secret.wanted, secret.stored.as_deref().unwrap_or_default()])
        + "\n"
}

fn digest(key: &hmac::Key, parts: &[&str]) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(hmac::sign(key, serde_json::json!(parts).to_string().as_bytes()))
}
