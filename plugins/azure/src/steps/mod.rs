//! The request that carries out a change.

pub(crate) mod hidden_secrets;
mod omitted_secrets;
pub(crate) mod references;
mod resets;
mod tags;

use serde_json::{Value, json};
use trueup_doc::document::Edits;
use trueup_doc::{Doc, Node, Shape};
use trueup_sdk::flat::FlatSteps;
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

/// `body` and `have` stand in for the change's own, since a tree of either may be huge.
pub(crate) fn plan(change: &Change, mut body: Doc, have: Node<'_>) -> Result<FlatSteps> {
    let uri = ResourceUri::parse(&change.location.uri)?;
    let mut steps = Steps::default();
    steps.remarks.extend(have.get("systemData").and_then(last_change));
    if let Some(requests) = tags::merge(&uri.id, change, body.root(), have) {
        steps.requests = requests;
        return Ok(steps.into());
    }
    let (mut method, referrer) = match change.action {
        Action::Create => ("PUT", body.root()),
        Action::Update => (change.location.method.as_str(), body.root()),
        Action::Delete => ("DELETE", have),
    };
    steps.references = references::find(&uri.id, referrer);
    if change.action == Action::Update {
        resets::add(&uri.id, change, have, &mut body);
    }
    if method == "PUT" && is_network(&uri.id) {
        drop_nulls(body.root()).apply(&mut body);
    }
    if change.action == Action::Update {
        steps.notices.extend(comparison::drop_contradicted(&uri.id, change, &mut body));
        let at_risk = secrets_at_risk(&uri, have, &mut body, method == "PATCH");
        if !at_risk.is_empty() {
            if let Some(mut patch) = as_patch(&uri.id, change, body.root())
                && secrets_at_risk(&uri, have, &mut patch, true).is_empty()
            {
                (method, body) = ("PATCH", patch);
            } else {
                steps.notices.push(accept_risk(change, &at_risk)?);
            }
        }
        steps.notices.extend(ignored_patch(&uri.id, method, body.root()));
    }
    if change.action == Action::Delete {
        steps.notices.extend(contents::in_body(&uri.id, &have.to_value()));
    }

    let mut request = Request::new(method, &uri.url(), Value::Null);
    request.headers.extend(precondition(change, have));
    steps.requests.push(request);
    let mut json = Vec::new();
    body.root().write_json(&mut json);
    Ok(FlatSteps { rest: steps, bodies: vec![json] })
}

/// A member, if it is text.
fn text_of<'n>(object: Node<'n>, name: &str) -> Option<&'n str> {
    object.get(name).filter(|it| it.shape() == Shape::Text).map(Node::text)
}

/// Who last changed the resource and when, as far as Azure tells.
fn last_change(system_data: Node<'_>) -> Option<String> {
    let told = |name: &str| text_of(system_data, name).filter(|text| !text.is_empty());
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
fn drop_nulls(body: Node<'_>) -> Edits {
    let mut edits = Edits::default();
    for (_, value) in body.objects().flat_map(Node::raw_members) {
        if value.is_null() {
            edits.remove(value);
        }
    }
    edits
}

/// Makes the write fail if someone else got in since the read.
fn precondition(change: &Change, have: Node<'_>) -> Option<(String, String)> {
    if change.action == Action::Create {
        return Some(("If-None-Match".into(), "*".into()));
    }
    // A read leaves the `ETag` header in the context, for types whose body has none.
    let in_header = Some(change.location.context.as_str());
    let etags = [text_of(have, "etag"), text_of(have, "eTag"), in_header];
    let etag = etags.into_iter().flatten().find(|etag| !etag.is_empty())?;
    Some(("If-Match".into(), etag.into()))
}

/// The paths of the secrets that Azure hides, and that sending `body` could erase.
fn secrets_at_risk(
    uri: &ResourceUri<'_>,
    have: Node<'_>,
    body: &mut Doc,
    is_merged: bool,
) -> Vec<String> {
    let mut paths = hidden_secrets::withhold(have, body, is_merged);
    if let Some((_, schema)) = schema::nearest(&uri.id.resource_type(), uri.api_version) {
        let mut omitted = omitted_secrets::find(&uri.id, schema, have, body.root(), is_merged);
        omitted.retain(|it| !paths.iter().any(|known| it.starts_with(known)));
        paths.append(&mut omitted);
    }
    paths
}

/// Fails unless the resource's options accept it.
fn accept_risk(change: &Change, at_risk: &[String]) -> Result<Notice> {
    let at_risk = at_risk.join(", ");
    let risk = format!("Azure hides the value of {at_risk}, so this update could erase it");
    if change.options.get(ALLOW_SECRET_LOSS) == Some(&Value::Bool(true)) {
        return Ok(Notice::new("secret-at-risk", risk));
    }
    Err(Error::new(format!(
        "{risk}; give the value in `config`, use `method: PATCH` if the type merges, or accept the risk with \
         `options: {{{ALLOW_SECRET_LOSS}: true}}`"
    )))
}

/// The same change as a merge, which leaves alone what it does not hold. A list goes whole.
fn as_patch(id: &ResourceId<'_>, change: &Change, put: Node<'_>) -> Option<Doc> {
    if change.location.method != "PUT" || change.paths.is_empty() || !id.is_any_of(&PATCH_MERGES) {
        return None;
    }
    let mut body = json!({});
    for path in &change.paths {
        let names = path.split('[').next()?.split('/').skip(1);
        // These are replaced whole, even by a merge.
        let is_whole = ["/tags", "/sku", "/identity"].iter().any(|it| path.starts_with(it));
        let (mut source, mut copy) = (Some(put), &mut body);
        for name in names.take(if is_whole { 1 } else { usize::MAX }) {
            if name.starts_with('"') || !(copy.is_object() || copy.is_null()) {
                return None;
            }
            let found = source.and_then(|it| it.members().find(|(other, _)| is(other, name)));
            source = found.map(|(_, value)| value);
            copy = &mut copy[name];
        }
        // Many changes inside one list all lead to that list.
        if !copy.is_array() {
            *copy = source.map(Node::to_value).unwrap_or_default();
        }
    }
    Some(Doc::from(&body))
}

fn ignored_patch(id: &ResourceId<'_>, method: &str, body: Node<'_>) -> Option<Notice> {
    let has_more_than_tags = body.members().any(|(name, _)| name != "tags");
    (method == "PATCH" && has_more_than_tags && id.is_any_of(&PATCHES_TAGS_ONLY)).then(|| {
        let message = "a PATCH of this type changes only its tags; use `method: PUT` for the rest";
        Notice::new("patch-ignored", message)
    })
}
