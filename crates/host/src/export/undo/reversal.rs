//! The resource that reverses one write.

use std::collections::HashSet;

use serde_json::{Map, Value, json};
use trueup_doc::sorting::Sorting;
use trueup_engine::HIDDEN;
use trueup_sdk::{Action, Declared, Purpose};

use crate::connect::{Reading, Run};
use crate::manifest::{Entry, EntryId, Left, Resource, TargetId, Undoes};
use crate::plan::describe::Omission;
use crate::plan::{Change, Depth, Findings, Intent, State, Step, Steps, Subject, assess, describe};
use crate::uri::loose_path;

pub(super) struct Reversal {
    pub entry: EntryId,
    /// Those of the undo file's resource, but for `depends_on` and `undoes`.
    pub keys: Map<String, Value>,
    pub undoes: Undoes,
}

impl Reversal {
    pub(super) fn declared(&self, run: &Run<'_>) -> Declared {
        let mut declared = Declared::default();
        declared.location = run.entries[self.entry].resource.location.whole();
        declared.config = self.keys.get("config").cloned().unwrap_or_default();
        declared
    }
}

/// The reversal, if there can be one, and a sentence for each thing that it does not restore.
/// `deleted` has the origin and loose path of each entry that is to be absent.
pub(super) fn reverse(
    run: &Run<'_>,
    (entry, step): (EntryId, &Step),
    Reading { have, live }: Reading,
    device: &Option<String>,
    deleted: &HashSet<(TargetId, String)>,
) -> Result<(Option<Reversal>, Vec<String>), String> {
    let (Entry { target, origin, .. }, resource) = (&run.entries[entry], &*run.resolved(entry)?);
    // The reversal of its delete brings the old one back, by another replacement.
    if step.is_half_of_replacement && !resource.is_absent {
        return Ok((None, Vec::new()));
    }
    if run.manifest.secrets.is_in(&resource.uri) {
        return Ok((None, vec!["its name is a secret".into()]));
    }
    let subject = run.subject(*target, resource);
    let mut method = resource.method.as_deref();
    let (action, old) = match have {
        None if resource.is_absent => return Ok((None, Vec::new())),
        None if resource.is_protected => {
            return Ok((None, vec!["it is protected, so it is not deleted again".into()]));
        }
        // Others may put their own things in it, so just what is added is taken out again.
        None if resource.location.common.is_container => {
            method = Some("PATCH");
            (Action::Update, describe::added_to_container(subject, &live)?)
        }
        None => (Action::Create, describe::Described::default()),
        Some(have) if resource.is_absent => {
            method = None;
            (Action::Delete, describe::whole(subject, &have, &live, Purpose::Undo)?)
        }
        Some(have) => (Action::Update, describe::overwritten(subject, &have, &live)?),
    };

    let mut undoes = Undoes {
        action,
        url: run.target(*target).settings.url.clone(),
        device: device.clone(),
        unrestored: unrestored_secrets(step, action, &old),
        lost: Vec::new(),
        left: Vec::new(),
        wanted: Some(wanted(subject)?.into()),
        interrupted: step.findings.interrupted.clone(),
    };
    let additions = old.omitted.iter().filter(|it| matches!(it, Omission::Addition(_)));
    undoes.lost.extend(additions.map(ToString::to_string));
    for uri in live.contents.iter().filter(|uri| !deleted.contains(&(*origin, loose_path(uri)))) {
        undoes.lost.push(format!("{uri} is deleted with it, and is not brought back"));
    }
    let has_holes = old.omitted.iter().any(|it| matches!(it, Omission::Credential(_)));
    let mut keys = json!({"target": run.target(*target).name, "uri": resource.whole_uri()});
    if action == Action::Create {
        keys["state"] = json!("absent");
    } else if old.config.is_null() || action == Action::Delete && has_holes {
        // The entry writes nothing. It is there so that the undo says what it leaves.
        let why = if has_holes { "it holds a credential" } else { "no manifest can hold it" };
        undoes.lost.push(format!("{why}, so it is not brought back"));
        keys["state"] = json!("existing");
        keys["if_absent"] = json!("skip");
    } else {
        keys["method"] = json!(method);
        keys["options"] = flags(resource);
        keys["config"] = old.config.clone();
        keys["remove"] = json!(old.additions);
        keys["rules"] = old.rules();
        keys["replace"] = json!(step.is_half_of_replacement.then_some(true));
    }
    undoes.lost.iter_mut().for_each(|sentence| subject.secrets.hide(sentence));

    let omitted = old.omitted.iter().filter(|it| !matches!(it, Omission::Addition(_)));
    let mut lost: Vec<_> = omitted.map(ToString::to_string).collect();
    let unsaid = undoes.unrestored.iter().filter(|path| !lost.iter().any(|it| it.contains(*path)));
    let unsaid: Vec<_> = unsaid.map(|path| Omission::Secret(path.clone()).to_string()).collect();
    lost.extend(unsaid.into_iter().chain(undoes.lost.clone()));
    Ok((Some(Reversal { entry, keys: telling(keys), undoes }), lost))
}

/// The paths of the secrets that a write overwrites or deletes.
fn unrestored_secrets(step: &Step, action: Action, old: &describe::Described) -> Vec<String> {
    let Findings { changes, unnoted_secrets, .. } = &*step.findings;
    let shows_a_secret =
        |value: &Option<Value>| value.iter().any(|it| it.to_string().contains(HIDDEN));
    // An element that is recorded whole lacks its secret, even if the write leaves that alone.
    let touches_one = action == Action::Delete
        || !unnoted_secrets.is_empty()
        || changes.iter().any(|change| shows_a_secret(&change.have));
    let mut paths = Vec::new();
    for omission in &old.omitted {
        match omission {
            Omission::Secret(path) if touches_one || !path.starts_with('/') => {
                paths.push(path.clone())
            }
            _ => {}
        }
    }
    if action == Action::Delete {
        paths.extend(old.secrets.iter().cloned());
    } else if action == Action::Update && paths.is_empty() {
        let is_rotation = |it: &&Change| it.have == Some(HIDDEN.into()) && it.want == it.have;
        paths.extend(changes.iter().filter(is_rotation).map(|it| it.path.clone()));
        if step.is_only_to_be_sure() {
            paths.extend(unnoted_secrets.iter().cloned());
        }
    }
    paths.order();
    paths.dedup();
    paths
}

/// The keys of the resource that is being applied, without its secrets.
pub(super) fn wanted(subject: Subject<'_>) -> Result<Map<String, Value>, String> {
    let resource = subject.resource;
    if resource.is_absent {
        return Ok(telling(json!({"state": "absent"})));
    }
    let without_secrets = |texts: &[String]| -> Vec<_> {
        texts.iter().filter(|it| !it.is_empty() && !subject.secrets.is_in(it)).cloned().collect()
    };
    Ok(telling(json!({
        "method": resource.method,
        "options": flags(resource),
        "config": describe::wanted(subject)?,
        "remove": without_secrets(&resource.remove),
        "keys_ignore": without_secrets(&resource.keys_ignore),
    })))
}

/// The options that are flags. Any other may name a file that has changed since.
fn flags(resource: &Resource) -> Value {
    let mut flags = Map::clone(&resource.options);
    flags.retain(|_, value| value.is_boolean());
    flags.into()
}

/// The members that are not empty.
fn telling(keys: Value) -> Map<String, Value> {
    let Value::Object(mut keys) = keys else { return Map::new() };
    keys.retain(|_, value| ![Value::Null, json!({}), json!([])].contains(value));
    keys
}

/// Replaces what each write wanted with what it is seen to have left. One that cannot be read, or
/// that someone has changed since it was confirmed, keeps the former.
pub(super) fn record_what_is_left(run: &Run<'_>, steps: &Steps, reversals: Vec<&mut Reversal>) {
    let mut readable = Vec::new();
    for reversal in reversals {
        let target = run.entries[reversal.entry].target;
        if let Ok(resource) = run.make_resource(target, &reversal.keys.clone().into()) {
            readable.push((reversal, target, resource));
        }
    }
    let reads: Vec<_> = readable.iter().map(|(_, target, resource)| (*target, resource)).collect();
    let found = run.read_all(&reads, |at, reading| {
        let (entry, (target, undoing)) = (readable[at].0.entry, reads[at]);
        let is_confirmed = matches!(steps[entry].state, State::Confirmed);
        if is_confirmed && run.assess(entry, &reading, Depth::ReadBack).step.intent != Intent::Keep
        {
            return None;
        }
        left(assess(run.subject(target, undoing), &reading, Depth::Steps).step)
    });
    for ((reversal, ..), left) in readable.into_iter().zip(found) {
        let Some(mut left) = left else { continue };
        for Left { path, value } in &mut left {
            run.manifest.secrets.hide(path);
            run.manifest.secrets.hide_in(value);
        }
        reversal.undoes.left = left;
        reversal.undoes.wanted = None;
        reversal.undoes.interrupted.clear();
    }
}

/// What an undo would overwrite. `None` if the write does not show, which it yet may.
fn left(undoing: Step) -> Option<Vec<Left>> {
    let findings = undoing.findings.into_inner();
    match undoing.intent {
        Intent::Create => Some(Vec::new()),
        Intent::Update => {
            let changes = findings.changes.into_iter();
            Some(
                changes
                    .map(|it| Left { path: it.path, value: it.have.unwrap_or_default() })
                    .collect(),
            )
        }
        Intent::Delete => Some(vec![Left { path: "/".into(), value: findings.losses?.config }]),
        Intent::Keep | Intent::Unknown(_) => None,
    }
}
