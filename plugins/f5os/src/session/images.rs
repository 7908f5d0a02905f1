//! Waiting for an image that the device is fetching.

use std::time::Duration;

use serde_json::Value;
use trueup_sdk::{Backoff, Error, Request, Result};

use super::client::Client;
use super::read::document;
use crate::actions::TRANSFERS;
use crate::path::Path;
use crate::tree;

/// An appliance says the first, and a partition the others.
const USABLE: [&str; 3] = ["verified", "replicated", "processed"];
const UNDER_WAY: [&str; 3] = ["Completed", "In Progress", "Initiated"];

pub(super) fn wait(client: &Client, import: &Request, limit: Duration) -> Result<()> {
    let file = import.body["remote-file"].as_str().unwrap_or_default();
    let name = file.rsplit('/').next().unwrap_or(file);
    let mut backoff = Backoff::new(limit);
    loop {
        let image = document(client, &Path::of_entry("f5-tenant-images:images/image", name))?;
        let status = match entries(&image, "image").first() {
            Some(image) => leaf(image, "status").to_owned(),
            None => transfer_status(client, file)?,
        };
        if USABLE.contains(&&*status) {
            return Ok(());
        }
        if status.contains("fail") {
            return Err(Error::new(format!("the image was fetched, but its status is `{status}`")));
        }
        let progress = format!("the import of {name} is at `{status}`");
        if !backoff.wait(&client.host, None, &progress)? {
            return Err(Error::new(format!("{progress}; check it, or raise `wait_for`")));
        }
    }
}

/// The device lists earlier tries too, the latest last.
fn transfer_status(client: &Client, file: &str) -> Result<String> {
    let reply = document(client, &Path::of(TRANSFERS))?;
    let latest = entries(&reply, "transfer-operation")
        .iter()
        .rfind(|it| leaf(it, "remote-file-path").ends_with(file));
    match latest.map_or("Initiated", |transfer| leaf(transfer, "status")) {
        status if UNDER_WAY.iter().any(|it| status.contains(it)) => Ok(status.into()),
        status => Err(Error::new(format!("the import failed: {status}"))),
    }
}

fn entries<'r>(reply: &'r Value, list: &str) -> &'r [Value] {
    tree::member(reply, list).map_or(&[], tree::elements)
}

fn leaf<'e>(entry: &'e Value, name: &str) -> &'e str {
    tree::member(entry, name).and_then(Value::as_str).unwrap_or_default().trim()
}
