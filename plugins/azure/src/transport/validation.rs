//! Having Resource Manager check writes, as a deployment that is never made.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Map, Value, json};
use trueup_sdk::{Action, Error, HttpRequest, Notice, Request, Result, Write};

use super::client::{Client, random_guid};
use super::operation::Operation;
use super::refusal::{Refusal, read_object};
use crate::id::{GROUP_TYPE, ResourceId, ResourceUri, is};
use crate::inventory::own_url;

/// Well inside a template's limits of 800 resources and 4 MB.
const MOST_IN_A_TEMPLATE: usize = 200;

pub(super) fn validate(
    client: &Client,
    writes: &[Write],
    wait_for: Duration,
) -> Result<Vec<Notice>> {
    let mut by_scope = BTreeMap::<_, Vec<_>>::new();
    let mut unchecked = BTreeMap::<_, usize>::new();
    for write in writes {
        let uri = ResourceUri::parse(&write.location.uri)?;
        match &write.requests[..] {
            [put] if put.method == "PUT" => {
                let scope = Scope::of(&uri.id);
                let resource = template_resource(&uri, &scope, &put.body);
                by_scope.entry(scope).or_default().push(resource);
            }
            _ => *unchecked.entry("deletes and merges").or_default() += 1,
        }
    }

    let mut refusals = Vec::new();
    for (scope, resources) in &by_scope {
        let is_new = |it: &Write| it.action == Action::Create && it.location.id == scope.key;
        for resources in resources.chunks(MOST_IN_A_TEMPLATE) {
            let why_not = match scope.deployment(resources) {
                _ if writes.iter().any(is_new) => "writes in a group that does not exist yet",
                None => "writes outside a resource group that have no location",
                Some(request) => {
                    let verdict = check(client, &request, wait_for);
                    refusals.extend(verdict.err().map(|it| format!("{}: {it}", scope.key)));
                    continue;
                }
            };
            *unchecked.entry(why_not).or_default() += resources.len();
        }
    }
    if !refusals.is_empty() {
        return Err(Error::new(format!("Azure's check failed in {}", refusals.join("; and in "))));
    }
    let notice =
        |(what, count)| Notice::new("not-checked", format!("Azure cannot check {what}: {count}"));
    Ok(unchecked.into_iter().map(notice).collect())
}

fn check(client: &Client, request: &Request, wait_for: Duration) -> Result<()> {
    let first = client.read(&HttpRequest::new("POST", &request.uri).json(&request.body))?;
    let reply = Operation::new(client, request, "the check", wait_for).answer(first)?;
    if read_object(&reply)?["error"].is_object() {
        return Err(Refusal::of(&reply).into());
    }
    Ok(())
}

/// What a template is deployed to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Scope {
    /// Empty for the tenant.
    key: String,
    /// The name of its templates' schema.
    schema: &'static str,
}

impl Scope {
    const OF_A_GROUP: &str = "2019-04-01/deploymentTemplate";

    fn of(id: &ResourceId<'_>) -> Self {
        let (holder, schema) = match id.ancestors() {
            [_, group, ..] if is(group.collection, "resourceGroups") => (group, Self::OF_A_GROUP),
            [top, ..] if id.subscription().is_some() => {
                (top, "2018-05-01/subscriptionDeploymentTemplate")
            }
            [top, ..] if id.management_group().is_some() => {
                (top, "2019-08-01/managementGroupDeploymentTemplate")
            }
            _ => return Self { key: String::new(), schema: "2019-08-01/tenantDeploymentTemplate" },
        };
        Self { key: holder.key(), schema }
    }

    /// Outside a resource group, a deployment needs a region of its own.
    fn deployment(&self, resources: &[Value]) -> Option<Request> {
        let template = json!({
            "$schema": format!("https://schema.management.azure.com/schemas/{}.json#", self.schema),
            "contentVersion": "1.0.0.0",
            "resources": resources,
        });
        let mut body = json!({"properties": {"mode": "Incremental", "template": template}});
        if self.schema != Self::OF_A_GROUP {
            let mut regions = resources.iter().filter_map(|it| it["location"].as_str());
            body["location"] = regions.find(|it| !is(it, "global"))?.into();
        }
        let deployments = format!("{}/providers/Microsoft.Resources/deployments", self.key);
        let url = own_url(&format!("{deployments}/trueup-{}/validate", random_guid()));
        Some(Request::new("POST", &url, body))
    }
}

fn template_resource(uri: &ResourceUri<'_>, scope: &Scope, body: &Value) -> Value {
    let id = &uri.id;
    let root = id.lineage().position(|it| it.path == id.root().path).unwrap_or_default();
    let names: Vec<_> = id.lineage().skip(root).map(|it| it.plain_name()).collect();
    let mut resource = body.as_object().cloned().unwrap_or_default();
    resource.insert("type".into(), id.resource_type().into());
    resource.insert("apiVersion".into(), uri.api_version.into());
    resource.insert("name".into(), names.join("/").into());
    let extended = id.ancestors()[..root].last().filter(|it| it.key() != scope.key);
    if let Some(extended) = extended.filter(|_| !id.is_any_of(&[GROUP_TYPE])) {
        resource.insert("scope".into(), extended.key().into());
    }
    literal(resource.into())
}

/// A template would evaluate text in square brackets.
fn literal(value: Value) -> Value {
    let escape = |text: String| match text.starts_with('[') && text.ends_with(']') {
        true => format!("[{text}"),
        false => text,
    };
    match value {
        Value::String(text) => escape(text).into(),
        Value::Array(elements) => elements.into_iter().map(literal).collect(),
        Value::Object(members) => {
            Map::from_iter(members.into_iter().map(|(name, it)| (escape(name), literal(it)))).into()
        }
        other => other,
    }
}
