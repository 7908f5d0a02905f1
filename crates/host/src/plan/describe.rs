//! A live resource as the keys that would bring it about, for an import or an undo.

use std::collections::HashSet;
use std::fmt;

use serde_json::{Map, Value, json};
use trueup_doc::form::Form;
use trueup_doc::{Doc, Node, Shape};
use trueup_engine::inspect::Sending;
use trueup_engine::{Finding, HIDDEN, Level, Rules, Verdict, inspect};
use trueup_sdk::{self as sdk, Live, Purpose};

use super::{Depth, Subject, watch};
use crate::manifest::located;
use crate::secrets::list_of;

#[derive(Default)]
pub(crate) struct Described {
    /// Null if no manifest could bring the resource about.
    pub config: Value,
    /// The paths that an update would add.
    pub additions: Vec<String>,
    /// The lists of which `config` speaks only of some elements, and must leave the others.
    pub shared_lists: Vec<String>,
    pub omitted: Vec<Omission>,
    /// The paths of the secrets among those, and of the ones that its plugin cannot read.
    pub secrets: Vec<String>,
    /// As [`sdk::Export`] has them.
    pub service_fields: Vec<String>,
    pub unit_fields: Vec<String>,
}

/// Something that a description cannot hold.
#[derive(Clone)]
pub(crate) enum Omission {
    /// Where it is.
    Secret(String),
    /// Where a hole stands for a credential.
    Credential(String),
    /// Where a write adds something that cannot be named.
    Addition(String),
    /// A whole sentence.
    Other(String),
}

impl fmt::Display for Omission {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Secret(place) => write!(out, "{place} is a secret, and is left out"),
            Self::Credential(place) => {
                write!(out, "{place} holds a credential, which is left as it is live")
            }
            Self::Addition(place) => {
                write!(out, "what is added at {place} cannot be named, so it stays")
            }
            Self::Other(sentence) => out.write_str(sentence),
        }
    }
}

impl Described {
    /// The value of `rules` that keeps the other elements of the shared lists.
    pub(crate) fn rules(&self) -> Value {
        let keep = |list: &String| {
            json!({
                "path": format!("{list}[*]"),
                "unmentioned": "keep",
                "why": "The apply changed only some of these elements.",
            })
        };
        self.shared_lists.iter().map(keep).collect()
    }
}

/// All of it that is not at its default.
pub(crate) fn for_purpose(
    subject: Subject<'_>,
    have: &Doc,
    live: &Live,
    purpose: Purpose,
) -> Result<Described, String> {
    describe(subject, have, &present_location(subject, live)?, purpose, false)
}

fn describe(
    subject: Subject<'_>,
    have: &Doc,
    location: &sdk::Location,
    purpose: Purpose,
    nulls_secrets: bool,
) -> Result<Described, String> {
    let resource = plain_resource(subject, location);
    let export = inspect::whole(&subject.vendor.engine, &resource, have.root(), nulls_secrets);
    tidy(subject, export.map_err(|problem| problem.to_string())?, location, Some(purpose))
}

/// The same, in a form that plans clean if there is one.
pub(crate) fn whole(
    subject: Subject<'_>,
    have: &Doc,
    live: &Live,
    purpose: Purpose,
) -> Result<Described, String> {
    let location = present_location(subject, live)?;
    let describe = |nulls_secrets| describe(subject, have, &location, purpose, nulls_secrets);
    let described = describe(false)?;
    if first_difference(subject, &described, &location, have).is_none() {
        return Ok(described);
    }
    let mut described = describe(true)?;
    if let Some(difference) = first_difference(subject, &described, &location, have) {
        described.omitted.push(Omission::Other(format!("it does not plan clean: {difference}")));
    }
    Ok(described)
}

/// What updating it would overwrite. Where a write replaces everything, that is all of it.
pub(crate) fn overwritten(
    subject: Subject<'_>,
    have: &Doc,
    live: &Live,
) -> Result<Described, String> {
    let adjusted = watch::adjust(subject, Some(have), live)?.resource;
    let subject = Subject { resource: adjusted.as_ref().unwrap_or(subject.resource), ..subject };
    let location = subject.location(live);
    let resource = subject.engine_resource(&location);
    let mut options = subject.engine_options(Depth::Findings);
    // The secrets that are only sent along are listed apart.
    if options.sending == Sending::WithEachWrite {
        options.sending = Sending::InPassing;
    }
    let masked = without_replaced_secrets(subject, &resource, have, options);
    let have = masked.as_ref().unwrap_or(have);
    let export = inspect::overwritten(&subject.vendor.engine, &resource, have.root(), options);
    let mut partial = tidy(subject, export.map_err(|it| it.to_string())?, &location, None)?;
    partial.omitted.extend(secrets_sent_along(subject, &resource, have));
    if first_difference(subject, &partial, &location, have).is_none() {
        return Ok(partial);
    }
    let mut whole = whole(subject, have, live, Purpose::Undo)?;
    // A secret that is left as null stays as it is, so only those that change are lost.
    whole.omitted.retain(|omission| !matches!(omission, Omission::Secret(_)));
    whole.omitted.extend(partial.omitted);
    Ok(Described { config: whole.config, omitted: whole.omitted, ..partial })
}

/// What filling an empty container would add to it, each element and value by itself.
pub(crate) fn added_to_container(subject: Subject<'_>, live: &Live) -> Result<Described, String> {
    fn objects_only(node: Node<'_>) -> Map<String, Value> {
        let objects = node.members().filter(|(_, value)| value.shape() == Shape::Object);
        objects.map(|(name, value)| (name.to_owned(), objects_only(value).into())).collect()
    }
    let location = subject.location(live);
    let resource = subject.engine_resource(&location);
    let empty = Doc::from(&Value::from(resource.config.map(objects_only).unwrap_or_default()));
    let export =
        inspect::overwritten(&subject.vendor.engine, &resource, empty.root(), Default::default());
    let described = tidy(subject, export.map_err(|it| it.to_string())?, &location, None)?;
    Ok(Described { config: json!({}), shared_lists: Vec::new(), ..described })
}

/// The wanted configuration, in which whatever holds a secret is unmanaged.
pub(crate) fn wanted(subject: Subject<'_>) -> Result<Value, String> {
    let mut want = subject.configs(&subject.resource.location.whole(), None)?.want;
    subject.secrets.hide_in(&mut want);
    null_hidden(&mut want);
    Ok(want)
}

/// A sentence for each secret that cannot be compared, if the write holds any secret.
fn secrets_sent_along(
    subject: Subject<'_>,
    resource: &trueup_engine::Resource<'_>,
    have: &Doc,
) -> Vec<Omission> {
    let options = subject.engine_options(Depth::Steps);
    let Ok(diff) = subject.vendor.engine.diff(resource, Some(have.root()), options) else {
        return Vec::new();
    };
    if diff.flat_body.is_none_or(|body| body.without_secrets.is_none()) {
        return Vec::new();
    }
    let secrets = diff.findings.iter().filter(|it| it.is_uncompared_secret());
    let sentence = |path| format!("{path} is a secret that the write sends, and may change");
    secrets.map(|it| Omission::Other(sentence(&it.path))).collect()
}

/// Text that a wanted secret replaces most likely holds the secret before it, which no
/// manifest names any more. `None` if there is no such text.
pub(super) fn without_replaced_secrets(
    subject: Subject<'_>,
    resource: &trueup_engine::Resource<'_>,
    have: &Doc,
    mut options: trueup_engine::Options,
) -> Option<Doc> {
    // Another spelling of the same text gives the secret away too.
    options.explain = true;
    let diff = subject.vendor.engine.diff(resource, Some(have.root()), options).ok()?;
    let lists =
        subject.secrets.lists_with_one(diff.findings.iter().map(|it| (&*it.path, &it.want)));
    let mut replaced = HashSet::new();
    for Finding { path, have, want, .. } in &diff.findings {
        let is_beside_secret = list_of(path).is_some_and(|list| lists.contains(list));
        if is_beside_secret || want.as_ref().is_some_and(|it| subject.secrets.stands_for_one(it)) {
            let elements = have.iter().filter_map(Value::as_array).flatten();
            replaced.extend(have.iter().chain(elements).filter_map(Value::as_str));
        }
    }
    if replaced.is_empty() {
        return None;
    }
    let mut masked = have.root().to_value();
    mask(&mut masked, &replaced);
    Some(Doc::from(&masked))
}

/// A resource that is to be absent may be located differently from one that is to be there.
fn present_location(subject: Subject<'_>, live: &Live) -> Result<sdk::Location, String> {
    let mut location = subject.location(live);
    if subject.resource.is_absent {
        let mut address = sdk::Address::default();
        address.uri = location.uri;
        location = subject.vendor.backend().locate(&address)?;
        location.context = live.context.clone().unwrap_or(location.context);
    }
    Ok(location)
}

/// The resource as the new manifest will have it: without its own rules, query or kind.
fn plain_resource<'r>(
    subject: Subject<'_>,
    location: &'r sdk::Location,
) -> trueup_engine::Resource<'r> {
    let mut resource = located(location);
    let generated = location.generated_rules.as_ref();
    resource.rules =
        generated.and_then(|it| subject.vendor.generated_rules(it).ok()).unwrap_or_default();
    resource.rules.extend(&subject.resource.rules.secrets_only());
    resource
}

fn first_difference(
    subject: Subject<'_>,
    described: &Described,
    location: &sdk::Location,
    have: &Doc,
) -> Option<String> {
    if described.config.is_null() {
        return None;
    }
    let (config, rules) = (Doc::from(&described.config), Doc::from(&described.rules()));
    let mut resource = plain_resource(subject, location);
    resource.config = Some(config.root());
    resource.rules.extend(&Rules::from_list(rules.root(), Level::Resource, &mut Form::default()));
    match subject.vendor.engine.diff(&resource, Some(have.root()), Default::default()) {
        Ok(diff) => {
            diff.with_verdict(Verdict::Changed).next().map(|it| format!("{} differs", it.path))
        }
        Err(problem) => Some(problem.to_string()),
    }
}

/// Without a purpose, it holds just the old values of an update.
fn tidy(
    subject: Subject<'_>,
    export: inspect::Export,
    location: &sdk::Location,
    purpose: Option<Purpose>,
) -> Result<Described, String> {
    let mut untidy = sdk::Export::default();
    untidy.location = location.clone();
    untidy.config = export.config;
    untidy.is_partial = purpose.is_none();
    untidy.purpose = purpose.unwrap_or_default();
    let inspect::Additions { paths, unnameable, mut replaced_lists, .. } = export.additions;
    untidy.additions.clone_from(&paths);
    let sdk::Export {
        mut config,
        omitted: by_plugin,
        mut secrets,
        service_fields,
        unit_fields,
        ..
    } = subject.vendor.backend().tidy(untidy)?;

    let mut paths = paths;
    paths.retain(|path| config.get(path.trim_start_matches('/')).is_none_or(Value::is_null));
    secrets.extend(export.omitted.iter().cloned());
    let mut omitted: Vec<_> = export.omitted.into_iter().map(Omission::Secret).collect();
    omitted.extend(export.holes.into_iter().map(Omission::Credential));
    omitted.extend(by_plugin.into_iter().map(Omission::Other));
    omitted.extend(unnameable.into_iter().map(Omission::Addition));

    subject.secrets.hide_in(&mut config);
    let had_secret_value = null_hidden(&mut config);
    let secret_paths = paths.extract_if(.., |path| subject.secrets.is_in(path)).count();
    replaced_lists.retain(|path| !subject.secrets.is_in(path));
    if !location.is_container && !location.model_path.is_empty() {
        // An entry of a data model comes wrapped in a list of its own, which nobody can add to.
        replaced_lists.retain(|path| path.rfind('/') != Some(0));
    }
    if had_secret_value || secret_paths > 0 {
        omitted.push(Omission::Secret("a value".into()));
    }
    Ok(Described {
        config,
        additions: paths,
        shared_lists: replaced_lists,
        omitted,
        secrets,
        service_fields,
        unit_fields,
    })
}

fn mask(value: &mut Value, texts: &HashSet<&str>) {
    match value {
        Value::Object(members) => members.values_mut().for_each(|it| mask(it, texts)),
        Value::Array(elements) => elements.iter_mut().for_each(|it| mask(it, texts)),
        Value::String(text) if texts.contains(&**text) => *value = HIDDEN.into(),
        _ => {}
    }
}

/// The placeholder must never be written as a value, so what holds one becomes unmanaged.
/// Returns whether there was one.
fn null_hidden(value: &mut Value) -> bool {
    let is_hidden = |value: &Value| value.as_str().is_some_and(|text| text.contains(HIDDEN));
    if is_hidden(value) || value.as_array().is_some_and(|elements| elements.iter().any(is_hidden)) {
        *value = Value::Null;
        return true;
    }
    let mut was_found = false;
    if let Value::Object(members) = value {
        was_found = members.keys().any(|name| name.contains(HIDDEN));
        members.retain(|name, _| !name.contains(HIDDEN));
        for member in members.values_mut() {
            was_found |= null_hidden(member);
        }
    }
    for element in value.as_array_mut().into_iter().flatten() {
        was_found |= null_hidden(element);
    }
    was_found
}
