//! Telling that a resource is absent when its own read cannot, or would cost too much.

use std::collections::HashSet;

use serde_json::Value;
use trueup_sdk::{HttpResponse, Live, Read, Result};

use super::AT_ONCE;
use super::client::Client;
use super::refusal::{Refusal, UNREGISTERED, read_object};
use crate::id::{Level, ResourceId, ResourceUri, encode, is};

const MANAGEMENT_GROUPS: &str =
    "/providers/Microsoft.Management/managementGroups?api-version=2023-04-01";

/// More than are ever read together just before a write, so each create follows a read of its own.
const FEWEST_FOR_A_LIST: usize = 2 * AT_ONCE;

/// Whether the reply to a resource's own read says that it is absent. `must_be_sure` is for a
/// verdict that no write will put to the test.
pub(super) fn is_shown(
    client: &Client,
    id: &ResourceId<'_>,
    reply: &HttpResponse,
    must_be_sure: bool,
) -> bool {
    match (reply.status, id.management_group()) {
        (403, Some(group)) => {
            Refusal::of(reply).has("AuthorizationFailed")
                && is_unlisted(client, group, must_be_sure)
        }
        // A provider cannot be unregistered while it has resources.
        (409, _) => Refusal::of(reply).has(UNREGISTERED),
        _ => Refusal::means_absent(reply),
    }
}

/// The read of an absent management group is refused, even to an owner. The list has the groups
/// that the login may read, which is all of them if it has the tenant's root.
fn is_unlisted(client: &Client, group: &Level<'_>, must_be_sure: bool) -> bool {
    let Ok(groups) = client.list_scope(MANAGEMENT_GROUPS) else { return false };
    let is_root = |it: &Value| it["name"].is_string() && it["name"] == it["properties"]["tenantId"];
    let may_be_it =
        |it: &Value| it["name"].as_str().is_none_or(|name| is(name, &group.plain_name()));
    !groups.iter().any(may_be_it) && (!must_be_sure || groups.iter().any(is_root))
}

/// Finds the resources to be created that their collection lacks. A list can show less of a
/// resource than its own read does, so it serves for nothing else.
pub(super) fn find_in_list(
    client: &Client,
    reads: &[Read],
    found: &mut dyn FnMut(usize, Live),
) -> Result<()> {
    let collection = reads.first().and_then(|read| read.location.collection.as_ref());
    let Some(collection) = collection.filter(|_| reads.len() >= FEWEST_FOR_A_LIST) else {
        return Ok(());
    };
    let Some(listed) = whole_list(&client.get(&encode(collection))?) else { return Ok(()) };
    let is_missing = |read: &Read| !read.is_absent && !listed.contains(&read.location.id);
    let missing: Vec<_> = (0..reads.len()).filter(|at| is_missing(&reads[*at])).collect();
    let Some(first) = missing.first() else { return Ok(()) };
    // A list leaves out what the login may not read. Only a role on the group gets a 404 in it.
    let witness = ResourceUri::parse(&reads[*first].location.uri)?;
    if Refusal::means_absent(&client.get(&witness.url())?) {
        for at in missing {
            found(at, Live::default());
        }
    }
    Ok(())
}

/// The ids in a list of one page. Between two pages, a resource could slip from one to the other.
fn whole_list(reply: &HttpResponse) -> Option<HashSet<String>> {
    if reply.status == 404 {
        return Refusal::of(reply).has("ResourceGroupNotFound").then(HashSet::new);
    }
    let page = read_object(reply).ok().filter(|_| reply.status == 200)?;
    if page["nextLink"].as_str().is_some_and(|link| !link.is_empty()) {
        return None;
    }
    let key = |item: &Value| Some(ResourceId::parse(item["id"].as_str()?).ok()?.key());
    page["value"].as_array()?.iter().map(key).collect()
}
