//! Reading a resource.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use trueup_sdk::{Error, HttpResponse, Live, Notice, Read, Result};

use super::client::Client;
use super::refusal::Refusal;
use crate::context::Context;
use crate::path::{Path, Step, local};
use crate::tenant::{self, DEPLOYED, Progress, TENANTS};
use crate::{catalogue, spelling, tree, vlan_ranges};

pub(super) fn resource(client: &Client, read: &Read) -> Result<Live> {
    let path = Path::parse(&read.location.uri)?;
    let mut context = Context::decode(&read.location.context);
    let body = if path.0.is_empty() {
        Some(mentioned_trees(client, &read.mentions)?.to_string().into_bytes())
    } else {
        let reply = get(client, &read.location.uri)?;
        context.is_empty = reply.status == 204;
        if reply.status == 404 && read.is_absent {
            check_spelling(client, &path)?;
        }
        match reply.status {
            200 => Some(reply.body),
            _ => vlan_in_range(client, &path, read.is_absent)?,
        }
    };
    live(&path, body, context, |tenant| document(client, tenant))
}

/// The body at `path`, with what a comparison must know besides. `look_up` reads a tenant.
pub(super) fn live(
    path: &Path,
    body: Option<Vec<u8>>,
    mut context: Context,
    look_up: impl FnOnce(&Path) -> Result<Value>,
) -> Result<Live> {
    let mut live = Live::default();
    live.body = body;
    if let Some(spelled_out) = live.body.as_deref().and_then(|body| without_ranges(path, body)) {
        live.body = Some(spelled_out);
        context.holds_ranges = true;
    }
    match (path.key_in(TENANTS), path.after(TENANTS)) {
        (Some(name), Some([])) => {
            live.notices.extend(live.body.as_deref().and_then(|body| unsettled(name, body)));
        }
        (Some(name), Some([_, below_config, ..]))
            if below_config.local() != tenant::RUNNING_STATE =>
        {
            let tenant = look_up(&tenant::path(name))?;
            context.is_in_deployed_tenant =
                Progress::of(&tenant).is_some_and(|tenant| tenant.running_state == DEPLOYED);
        }
        _ => {}
    }
    live.context = Some(context.encode());
    Ok(live)
}

/// Looks for a near namesake of the missing step, where the catalogue cannot know of one.
fn check_spelling(client: &Client, missing: &Path) -> Result<()> {
    let mut path = missing.clone();
    while !catalogue::parts()
        .any(|part| part.path.model_path() == path.model_path().trim_end_matches("[*]"))
    {
        let (Some(step), holder) = (path.0.last(), path.parent()) else { break };
        let Some(holder_step) = holder.0.last() else { break };
        let reply = document(client, &holder)?;
        if let Some(content) = tree::member(&reply, &holder_step.name) {
            let members = tree::elements(content).iter().filter_map(Value::as_object).flatten();
            let names: Vec<_> = members.map(|(name, _)| name.as_str()).collect();
            return spelling::check_among(&step.name, &names);
        }
        path = holder;
    }
    Ok(())
}

/// Whether the device has such a place, even if nothing is in it.
pub(super) fn exists(client: &Client, path: &Path) -> Result<bool> {
    Ok(get(client, &path.uri())?.status != 404)
}

/// What is at `path`; null if nothing is.
pub(super) fn document(client: &Client, path: &Path) -> Result<Value> {
    let reply = get(client, &path.uri())?;
    if reply.status == 200 { reply.json() } else { Ok(Value::Null) }
}

/// A reply that says found (200), empty (204) or missing (404).
fn get(client: &Client, uri: &str) -> Result<HttpResponse> {
    let reply = client.get(uri)?;
    match reply.status {
        200 | 204 => Ok(reply),
        _ if Refusal::means_absent(&reply) => Ok(reply),
        _ => Err(Refusal::of(&reply).into_error("GET")),
    }
}

/// The whole datastore is large, so a PATCH of it is compared with just the trees that it names.
fn mentioned_trees(client: &Client, mentions: &[String]) -> Result<Value> {
    let (mut wrapper, mut names) = (None, BTreeSet::new());
    for mention in mentions {
        let mut steps = mention.split('/').skip(1).peekable();
        wrapper = steps.next_if(|first| local(first) == "data").or(wrapper);
        names.extend(steps.next());
    }
    let mut trees = Map::new();
    for name in names {
        if let Value::Object(tree) = document(client, &Path::parse(&format!("/data/{name}"))?)? {
            trees.extend(tree);
        }
    }
    Ok(match wrapper {
        Some(wrapper) => json!({ wrapper: trees }),
        None => trees.into(),
    })
}

/// The body with its VLAN ranges spelled out, if it has any.
fn without_ranges(path: &Path, body: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(body).ok().filter(|text| text.contains(".."))?;
    let mut reply = serde_json::from_str(text).ok()?;
    vlan_ranges::spell_out(path, &mut reply).then(|| reply.to_string().into_bytes())
}

/// The body for one VLAN of a list that holds it in a range, where its own URI finds nothing.
fn vlan_in_range(client: &Client, path: &Path, is_absent: bool) -> Result<Option<Vec<u8>>> {
    let Some(Step { name, keys }) = path.0.last().filter(|_| vlan_ranges::is_list(path)) else {
        return Ok(None);
    };
    let Some(Ok(id)) = keys.first().map(|key| key.parse::<u16>()) else { return Ok(None) };
    let config = document(client, &path.parent())?;
    let list = tree::member(&config, "config").and_then(|config| tree::member(config, name));
    let mut ranges = list.map_or(&[][..], tree::elements).iter().filter_map(vlan_ranges::ids);
    match (ranges.any(|range| range.contains(&id)), is_absent) {
        (false, _) => Ok(None),
        (true, false) => Ok(Some(json!({ name: [id] }).to_string().into_bytes())),
        (true, true) => Err(Error::new(format!(
            "VLAN {id} is part of a range here; name it under `remove` at the list's `config`"
        ))),
    }
}

/// A tenant can match its configuration and still not be running.
fn unsettled(name: &str, body: &[u8]) -> Option<Notice> {
    let tenant = serde_json::from_slice(body).ok()?;
    // `?content=config` leaves the status out.
    let progress = Progress::of(&tenant).filter(|it| it.status.is_some() && !it.is_settled())?;
    Some(Notice::new("tenant-not-ready", progress.describe(name)))
}
