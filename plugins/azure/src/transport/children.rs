//! Listing the resources that a delete would take along.

use trueup_sdk::{Error, Live, Notice, Result};

use super::client::Client;
use super::refusal::Refusal;
use crate::contents;
use crate::id::{ResourceId, ResourceUri};
use crate::inventory::comes_with_parent;

/// A resource whose children cannot be listed is not deleted, as nobody could review what goes.
pub(super) fn add_contents(
    client: &Client,
    parent: &ResourceUri<'_>,
    live: &mut Live,
) -> Result<()> {
    for (path, what) in contents::lists(&parent.id) {
        let cannot_list =
            |error| Error::new(format!("cannot list {what}, which would be deleted too: {error}"));
        let url = parent.url_below(path);
        let reply = client.get(&url).map_err(cannot_list)?;
        // Not every kind of storage account has every service.
        if Refusal::of(&reply).has("FeatureNotSupportedForAccount") {
            continue;
        }
        let mut names = Vec::new();
        for child in client.pages(reply).map_err(cannot_list)? {
            let Some(id) = child["id"].as_str() else { continue };
            let parsed = ResourceId::parse(id).ok();
            if parsed.as_ref().is_some_and(comes_with_parent) {
                continue;
            }
            live.contents.push(id.to_owned());
            let name = child["name"].as_str().unwrap_or(id);
            names.push(match parsed.as_ref().and_then(contents::data_of) {
                Some(data) => format!("{name} with its {data}"),
                None => name.to_owned(),
            });
        }
        live.notices.extend(Notice::deletes_contents(what, names));
    }
    live.contents.sort_unstable();
    Ok(())
}
