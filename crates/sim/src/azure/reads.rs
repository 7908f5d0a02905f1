//! GET of a resource or a list, and the POST actions that read secrets.

use serde_json::{Value, json};

use super::error::{Outcome, Refusal};
use super::estate::Resource;
use super::id::Id;
use super::{Arm, Call, ZERO_GUID, envelope, kinds, site_config, tree};
use crate::http::Reply;

const PAGE_SIZE: usize = 50;
const MOST_STALE_READS: u8 = 2;

/// What a resource looked like before a write.
pub(super) struct Lag {
    view: Option<Value>,
    reads_left: u8,
}

impl Arm {
    pub(super) fn get(&mut self, id: &Id, call: &mut Call) -> Outcome<Reply> {
        let watched = !call.request.from_console && self.watch(id);
        if !watched
            && let Some(lag) = self.lagging.get_mut(&id.key())
            && lag.reads_left > 0
            && call.faults.strikes("lagging-read")
        {
            lag.reads_left -= 1;
            let view = lag.view.as_ref().ok_or_else(|| Refusal::not_found(id))?;
            return Ok(resource_reply(200, view));
        }
        let reply = self.show(200, id)?;
        Ok(if watched { self.ask_to_wait(reply, call) } else { reply })
    }

    pub(super) fn show(&self, status: u16, id: &Id) -> Outcome<Reply> {
        Ok(resource_reply(status, &self.estate.view(self.estate.find(id)?)))
    }

    pub(super) fn remember_for_lag(&mut self, id: &Id) {
        let view = self.estate.get(id).map(|resource| self.estate.view(resource));
        self.lagging.insert(id.key(), Lag { view, reads_left: MOST_STALE_READS });
    }

    pub(super) fn list(&self, members: &Id, call: &mut Call) -> Outcome<Reply> {
        let of_any_type = members.is_a("Microsoft.Resources/resources");
        if !of_any_type {
            kinds::check_exists(members)?;
        }
        self.estate.check_parents(members)?;
        let kind = members.kind();
        let is_of_records = kind.to_lowercase().ends_with("dnszones/all");
        let inside = members.parent.iter().flat_map(|scope| self.estate.inside(scope));
        let found: Vec<_> = inside
            .filter(|Resource { id, .. }| match of_any_type {
                true => id.parent.as_ref().is_some_and(|parent| parent.is_group()),
                false if is_of_records => id.is_child(),
                false => id.is_a(&kind),
            })
            .collect();

        let number = |name| call.request.parameter(name).and_then(|n| n.parse::<usize>().ok());
        let (skipped, top) = (number("$skiptoken"), number("$top").filter(|top| *top > 0));
        let size = match (call.faults.strikes("small-pages"), skipped) {
            (true, None) => 0,
            (true, Some(_)) => 2,
            (false, _) => top.unwrap_or(PAGE_SIZE).min(PAGE_SIZE),
        };
        let start = skipped.unwrap_or(0).min(found.len());
        let views = found.iter().skip(start).take(size).map(|found| self.estate.view(found));
        let views = views.map(|view| if of_any_type { cached_envelope(view) } else { view });
        let mut views = Vec::from_iter(views);
        if members.is_management_group() && skipped.is_none() {
            views.push(root_management_group());
        }
        // This provider lists a subscription's settings without the first slash of their ids.
        if members.is_a("Microsoft.Insights/diagnosticSettings") && members.lineage().count() == 2 {
            for view in &mut views {
                view["id"] = tree::text(view, "id").trim_start_matches('/').into();
            }
        }
        let mut page = json!({"value": views});
        if start + size < found.len() {
            let origin = self.link_origin("foreign-next-link", call.faults);
            let (path, version, next) = (&call.request.path, &call.version, start + size);
            page["nextLink"] =
                format!("{origin}{path}?api-version={version}&%24skiptoken={next}").into();
        }
        Ok(Reply::json(200, &page))
    }

    pub(super) fn act(&self, action: &Id) -> Outcome<Reply> {
        let unknown = || Refusal::method_not_allowed("POST");
        let id = action.parent.as_deref().ok_or_else(unknown)?;
        self.estate.check_parents(id)?;
        match action.collection.to_lowercase().as_str() {
            "list" if site_config::covers(id) => self.show_site_config(&self.estate.spelled(id)),
            "listsecrets" if id.is_a("Microsoft.App/containerApps") => {
                let body = &self.estate.find(id)?.body;
                let secrets = tree::items(body, "properties/configuration/secrets");
                Ok(Reply::json(200, &json!({"value": secrets})))
            }
            "listkeys" if id.is_a("Microsoft.Storage/storageAccounts") => {
                self.estate.find(id)?;
                let key = |name: &str| {
                    let value = format!("simulated-{name}-of-{}", id.name);
                    json!({"keyName": name, "value": value, "permissions": "FULL"})
                };
                Ok(Reply::json(200, &json!({"keys": [key("key1"), key("key2")]})))
            }
            _ => Err(unknown()),
        }
    }
}

fn root_management_group() -> Value {
    json!({
        "id": format!("/providers/Microsoft.Management/managementGroups/{ZERO_GUID}"),
        "name": ZERO_GUID,
        "properties": {"tenantId": ZERO_GUID, "displayName": "Tenant Root Group"},
    })
}

fn resource_reply(status: u16, view: &Value) -> Reply {
    match view["etag"].as_str() {
        Some(etag) => Reply::json(status, view).with_header("etag", etag),
        None => Reply::json(status, view),
    }
}

/// ARM answers a list of all types from its own cache, which has no `properties`.
fn cached_envelope(mut view: Value) -> Value {
    tree::take(&mut view, "properties");
    tree::take(&mut view, "etag");
    tree::take(&mut view, "systemData");
    tree::each(&mut view, "location", &mut |location| {
        *location = envelope::short_region(location.as_str().unwrap_or_default()).into();
    });
    view
}
