//! The request that carries out a change.

pub(crate) mod hidden_secrets;
mod omitted_secrets;
pub(crate) mod references;
mod resets;
mod tags;

use serde_json::{Value, json};
use trueup_sdk::{Action, Change, Error, Notice, Request, Result, Steps};

use crate::facts::schema;
use crate::id::{ResourceId, ResourceUri, is};
use crate::{comparison, contents};

/// The option that lets an update go ahead without the secrets that Azure hides.
pub(crate) const ALLOW_SECRET_LOSS: &str = "allow_secret_loss";

const PATCHES_TAGS_ONLY: [&str; 3] = [
    "Microsoft.Network/networkSecurityGroups",
    "Microsoft.Network/publicIPAddresses",
    "Microsoft.Network/virtualNetworks",
];

/// The types that keep secrets from a read, and whose PATCH is documented as a merge of any field.
const PATCH_MERGES: [&str; 6] = [
    "Microsoft.ApiManagement/service",
    "Microsoft.ApiManagement/service/backends",
    "Microsoft.ApiManagement/service/identityProviders",
    "Microsoft.ApiManagement/service/namedValues",
    "Microsoft.App/containerApps",
    "Microsoft.App/jobs",
];

pub(crate) fn plan(change: &Change) -> Result<Steps> {
    let uri = ResourceUri::parse(&change.location.uri)?;
    let mut steps = Steps::default();
    steps.remarks.extend(last_change(&change.have["systemData"]));
    if let Some(requests) = tags::merge(&uri.id, change) {
        steps.requests = requests;
        return Ok(steps);
    }
    let (method, referrer) = match change.action {
        Action::Create => ("PUT", &change.body),
        Action::Update => (change.location.method.as_str(), &change.body),
        Action::Delete => ("DELETE", &change.have),
    };
    let mut request = Request::new(method, &uri.url(), change.body.clone());
    if change.action == Action::Update {
        resets::add(&uri.id, change, &mut request.body);
    }
    if method == "PUT" && is_network(&uri.id) {
        drop_nulls(&mut request.body);
    }
    request.headers.extend(precondition(change));

    steps.references = references::find(&uri.id, referrer);
    if change.action == Action::Update {
        steps.notices.extend(comparison::drop_contradicted(&uri.id, change, &mut request.body));
        steps.notices.extend(guard_secrets(&uri, change, &mut request)?);
        steps.notices.extend(ignored_patch(&uri.id, &request));
    }
    if change.action == Action::Delete {
        steps.notices.extend(contents::in_body(&uri.id, &change.have));
    }
    steps.requests.push(request);
    Ok(steps)
}

/// Who last changed the resource and when, as far as Azure tells.
fn last_change(system_data: &Value) -> Option<String> {
    let told = |name: &str| system_data[name].as_str().filter(|text| !text.is_empty());
    let who = told("lastModifiedBy").map(|who| match told("lastModifiedByType") {
        Some(sort) if !is(sort, "User") => format!(" by {who} ({sort})"),
        _ => format!(" by {who}"),
    });
    let when = told("lastModifiedAt").map(|when| match when.split_once('.') {
        Some((seconds, rest)) => {
            format!(" at {seconds}{}", rest.trim_start_matches(|it: char| it.is_ascii_digit()))
        }
        None => format!(" at {when}"),
    });
    let known = who.unwrap_or_default() + &when.unwrap_or_default();
    (!known.is_empty()).then(|| format!("last changed{known}"))
}

fn is_network(id: &ResourceId<'_>) -> bool {
    id.resource_type().to_lowercase().starts_with("microsoft.network/")
}

/// A cleared `addressPrefixes` must not stand beside `addressPrefix`, and omitting it clears it.
fn drop_nulls(body: &mut Value) {
    match body {
        Value::Object(members) => {
            members.retain(|_, value| !value.is_null());
            members.values_mut().for_each(drop_nulls);
        }
        Value::Array(elements) => elements.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Makes the write fail if someone else got in since the read.
fn precondition(change: &Change) -> Option<(String, String)> {
    if change.action == Action::Create {
        return Some(("If-None-Match".into(), "*".into()));
    }
    // A read leaves the `ETag` header in the context, for types whose body has none.
    let in_header = Some(change.location.context.as_str());
    let etags = [change.have["etag"].as_str(), change.have["eTag"].as_str(), in_header];
    let etag = etags.into_iter().flatten().find(|etag| !etag.is_empty())?;
    Some(("If-Match".into(), etag.into()))
}

fn guard_secrets(
    uri: &ResourceUri<'_>,
    change: &Change,
    request: &mut Request,
) -> Result<Option<Notice>> {
    let schema = schema::nearest(&uri.id.resource_type(), uri.api_version);
    let at_risk_in = |request: &mut Request| {
        let is_merged = request.method == "PATCH";
        let mut paths = hidden_secrets::withhold(&change.have, &mut request.body, is_merged);
        if let Some((_, body)) = schema {
            let omitted =
                omitted_secrets::find(&uri.id, body, &change.have, &request.body, is_merged);
            let known = paths.clone();
            paths.extend(
                omitted.into_iter().filter(|it| !known.iter().any(|known| it.starts_with(known))),
            );
        }
        paths.join(", ")
    };
    let at_risk = at_risk_in(request);
    if at_risk.is_empty() {
        return Ok(None);
    }
    if let Some(mut patch) = as_patch(&uri.id, change, request)
        && at_risk_in(&mut patch).is_empty()
    {
        *request = patch;
        return Ok(None);
    }
    let risk = format!("Azure hides the value of {at_risk}, so this update could erase it");
    if change.options.get(ALLOW_SECRET_LOSS) == Some(&Value::Bool(true)) {
        return Ok(Some(Notice::new("secret-at-risk", risk)));
    }
    Err(Error::new(format!(
        "{risk}; give the value in `config`, use `method: PATCH` if the type merges, or accept the risk with \
         `options: {{{ALLOW_SECRET_LOSS}: true}}`"
    )))
}

/// The same change as a merge, which leaves alone what it does not hold. A list goes whole.
fn as_patch(id: &ResourceId<'_>, change: &Change, put: &Request) -> Option<Request> {
    if put.method != "PUT" || change.paths.is_empty() || !id.is_any_of(&PATCH_MERGES) {
        return None;
    }
    let mut body = json!({});
    for path in &change.paths {
        let names = path.split('[').next()?.split('/').skip(1);
        // These are replaced whole, even by a merge.
        let is_whole = ["/tags", "/sku", "/identity"].iter().any(|it| path.starts_with(it));
        let (mut source, mut copy) = (&put.body, &mut body);
        for name in names.take(if is_whole { 1 } else { usize::MAX }) {
            if name.starts_with('"') || !(copy.is_object() || copy.is_null()) {
                return None;
            }
            let found =
                source.as_object().and_then(|it| it.iter().find(|(other, _)| is(other, name)));
            source = found.map_or(&Value::Null, |(_, value)| value);
            copy = &mut copy[name];
        }
        *copy = source.clone();
    }
    let mut patch = put.clone();
    patch.method = "PATCH".into();
    patch.body = body;
    Some(patch)
}

fn ignored_patch(id: &ResourceId<'_>, request: &Request) -> Option<Notice> {
    let has_more_than_tags = request.body.as_object()?.keys().any(|name| name != "tags");
    (request.method == "PATCH" && has_more_than_tags && id.is_any_of(&PATCHES_TAGS_ONLY)).then(
        || {
            let message =
                "a PATCH of this type changes only its tags; use `method: PUT` for the rest";
            Notice::new("patch-ignored", message)
        },
    )
}
