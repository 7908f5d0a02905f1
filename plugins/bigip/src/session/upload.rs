//! Staging local files on the device for the length of one transaction.

use std::collections::BTreeSet;

use serde_json::json;
use trueup_sdk::{Error, HttpRequest, Result, Write};

use super::client::{Client, Repeat};
use super::reply::{Cause, Outcome};
use crate::local_file::{DOWNLOADS, LocalFile, UPLOADS, upload_name};

const CHUNK: usize = 512 * 1024;
const ATTEMPTS: usize = 3;

/// The uploads so far. They are removed when this is dropped, as they may be private keys.
pub(super) struct Staged<'c> {
    client: &'c Client,
    names: BTreeSet<String>,
}

impl<'c> Staged<'c> {
    pub(super) fn new(client: &'c Client) -> Self {
        Self { client, names: BTreeSet::new() }
    }

    /// Uploads the write's file, if it plans that.
    pub(super) fn add(&mut self, write: &Write) -> Result<()> {
        let planned = write.requests.iter().find_map(|it| it.uri.strip_prefix(UPLOADS));
        let Some(name) = planned.filter(|name| !self.names.contains(*name)) else { return Ok(()) };
        let file = LocalFile::read(&write.options)?;
        let file = file.filter(|file| upload_name(&file.checksum()) == name).ok_or_else(|| {
            Error::new(format!("the file for {} has changed since the plan", write.location.uri))
        })?;
        self.names.insert(name.to_owned());
        // A refusal may quote the upload.
        if let Some(key) = str::from_utf8(&file.bytes).ok().filter(|it| it.contains("PRIVATE KEY"))
        {
            self.client.host.hide(key);
        }
        let mut outcome = self.upload(name, &file.bytes);
        for _ in 1..ATTEMPTS {
            if outcome.as_ref().is_err_and(|failure| failure.cause == Cause::Uncertain) {
                outcome = self.upload(name, &file.bytes);
            }
        }
        outcome.map_err(|failure| {
            let uri = &write.location.uri;
            Error::new(format!("cannot upload the file for {uri}: {}", failure.message))
        })
    }

    /// A chunk cannot be repeated: after a failure, an upload starts again from its first byte.
    fn upload(&self, name: &str, bytes: &[u8]) -> Outcome<()> {
        for (start, chunk) in (0..).step_by(CHUNK).zip(bytes.chunks(CHUNK)) {
            let range = format!("{start}-{}/{}", start + chunk.len() - 1, bytes.len());
            let request = HttpRequest::new("POST", &format!("{UPLOADS}{name}"))
                .header("Content-Range", &range)
                .body("application/octet-stream", chunk);
            self.client.send(&request, Repeat::Never)?;
        }
        Ok(())
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        for name in &self.names {
            let path = format!("{DOWNLOADS}{name}");
            let command = json!({"command": "run", "utilCmdArgs": path});
            if !self.client.try_once("POST", "/mgmt/tm/util/unix-rm", &command) {
                self.client.host.note(&format!("the upload {path} could not be removed"));
            }
        }
    }
}
