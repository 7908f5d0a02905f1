//! A plan in a file, to be reviewed and applied later.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use trueup_doc::{Doc, Problem};
use trueup_engine::HIDDEN;
use trueup_engine::inspect::shapes::hide_credentials;

use super::digests;
use super::file::replace_file;
use crate::expand::parts::SAVED_PLAN_MARKER as MARKER;
use crate::expand::variables::Overrides;
use crate::plan::arrivals;
use crate::source;
use crate::{Error, Host, Manifest, Options, Report};

const FORMAT: u64 = 2;
/// Values that moved are listed up to this many for one resource.
const MOST_MOVES: usize = 5;

/// What was reviewed: each write, and the files to take targets and secrets from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedPlan {
    pub(super) format: u64,
    saved_plan: Inputs,
    #[serde(default)]
    summary: Value,
    pub(super) resources: Vec<SavedWrite>,
    /// Makes this plan's digests its own.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) salt: String,
    /// The targets that were to be finished, whether or not they get a write.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) unfinished: Vec<String>,
    /// Such a plan is never written.
    #[serde(skip)]
    has_errors: bool,
    /// Nor is one that was given a secret on the command line.
    #[serde(skip)]
    holds_secret: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Inputs {
    /// What the relative paths start from.
    folder: PathBuf,
    manifests: Vec<PathBuf>,
    rules: Vec<PathBuf>,
    targets: Vec<String>,
    prune: Option<usize>,
    rotate_secrets: bool,
    #[serde(default, skip_serializing_if = "Overrides::is_empty")]
    variables: Overrides,
    /// The documents that the command line stood for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    added: Vec<Value>,
}

/// One write and all that it relies on. From format 2, bodies are saved as digests, since they
/// hold live values that the plan does not show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedWrite {
    pub target: String,
    pub url: String,
    pub uri: String,
    pub action: Value,
    pub changes: Vec<Value>,
    pub requests: Vec<Value>,
    /// For a delete, the configuration that goes.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub deletes: Value,
    /// And the resources that go with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contents: Vec<String>,
}

impl SavedPlan {
    pub(crate) fn new(
        manifest: &Manifest,
        options: &Options,
        report: &Report,
        mut writes: Vec<SavedWrite>,
    ) -> Self {
        let (sources, salt) = (&manifest.sources, digests::new_salt());
        for write in &mut writes {
            write.reduce_to_digests(&salt);
        }
        let inputs = Inputs {
            folder: std::env::current_dir().unwrap_or_default(),
            manifests: sources.manifests.clone(),
            rules: sources.rules.clone(),
            targets: sources.targets.clone(),
            prune: options.prune,
            rotate_secrets: options.rotate_secrets,
            variables: sources.variables.clone(),
            added: sources.added.clone(),
        };
        let typed = Doc::from(&json!([inputs.variables.values, inputs.added]));
        let mut holds_secret = false;
        typed
            .root()
            .visit(&mut |node| holds_secret |= manifest.secrets.is_or_holds_one(node.text()));
        let mut unfinished: Vec<_> = report.unfinished.iter().map(|it| it.target.clone()).collect();
        unfinished.dedup();
        Self {
            format: FORMAT,
            saved_plan: inputs,
            summary: json!(report.summary()),
            resources: writes,
            salt,
            unfinished,
            has_errors: report.has_errors(),
            holds_secret,
        }
    }

    /// Reads a saved plan. `None` if the path is anything else, such as a manifest.
    pub fn read(path: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        let name = source::name(path.as_ref());
        // A pipe could be read only once, and is left for the manifest's reader.
        let bytes = path.as_ref().is_file().then(|| trueup_sdk::read_file(path).ok()).flatten();
        let Some(bytes) = bytes else { return Ok(None) };
        let key = format!("\"{MARKER}\":");
        let starts_as_one = bytes.windows(key.len()).take(64).any(|it| it == key.as_bytes());
        let plan = match Doc::from_json(&name, bytes) {
            Ok(doc) if doc.root().get(MARKER).is_some() => doc.root().to_value(),
            Err(mut problem) if starts_as_one => {
                problem.message = format!("this saved plan is damaged: {}", problem.message);
                return Err(problem.help("make it again").into());
            }
            _ => return Ok(None),
        };
        let invalid =
            |message: String, help: &str| Problem::new(message).at(&name, None).help(help).into();
        if !plan["format"].as_u64().is_some_and(|format| (1..=FORMAT).contains(&format)) {
            return Err(invalid(
                format!("a saved plan of format {} is not known", plan["format"]),
                "use the release that made it",
            ));
        }
        serde_json::from_value(plan).map(Some).map_err(|error| {
            invalid(format!("this saved plan is damaged: {error}"), "make it again")
        })
    }

    /// Fails if saving a plan there would replace anything but an earlier plan.
    pub fn check_destination(path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if source::has_content(path) && matches!(Self::read(path), Ok(None)) {
            let name = source::name(path);
            let problem =
                Problem::new(format!("nothing was written, because {name} is not a saved plan"));
            return Err(problem.help("give the plan another name").into());
        }
        Ok(())
    }

    /// Writes it as JSON, in a file that only its owner can read. A plan with errors is refused,
    /// and so is a file that holds something else.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Self::check_destination(&path)?;
        if self.has_errors {
            let problem = Problem::new("the plan is not saved, because it has errors");
            return Err(problem.help("mend them, or leave their targets out with --target").into());
        }
        if self.holds_secret {
            let problem = Problem::new(
                "the plan is not saved, because it would hold a secret from the command line",
            );
            return Err(problem
                .help("give that in a file, or as `${env:NAME}` in a manifest")
                .into());
        }
        let text = crate::text::json(self)
            .map_err(|error| Problem::new(format!("cannot save the plan: {error}")))?;
        Ok(replace_file(path.as_ref(), &text, false)?)
    }

    /// The manifests that it was made from.
    pub fn manifests(&self) -> Vec<PathBuf> {
        self.resolve(&self.saved_plan.manifests)
    }

    /// The rule files that it was made with.
    pub fn rule_files(&self) -> Vec<PathBuf> {
        self.resolve(&self.saved_plan.rules)
    }

    /// The patterns that chose its targets.
    pub fn targets(&self) -> Vec<&str> {
        self.saved_plan.targets.iter().map(String::as_str).collect()
    }

    /// Sets the options that decide what a plan holds as they were.
    pub fn restore(&self, options: &mut Options) {
        options.prune = self.saved_plan.prune;
        options.rotate_secrets = self.saved_plan.rotate_secrets;
    }

    /// Gives a host the variables and the template that the plan was made with.
    pub fn restore_inputs(&self, host: &mut Host) {
        host.variables = self.saved_plan.variables.clone();
        host.variables.files = self.resolve(&host.variables.files);
        host.added.clone_from(&self.saved_plan.added);
    }

    /// In another checkout, such as a later CI job's, the paths start from the current folder.
    fn resolve(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let resolve = |path: &PathBuf| {
            Some(self.saved_plan.folder.join(path)).filter(|it| it.exists()).unwrap_or(path.clone())
        };
        paths.iter().map(resolve).collect()
    }
}

impl SavedWrite {
    pub(super) fn reduce_to_digests(&mut self, salt: &str) {
        let bodies = self.requests.iter_mut().filter_map(|request| request.get_mut("body"));
        for body in bodies.chain([&mut self.deletes]) {
            digests::reduce(body, salt);
        }
    }

    /// How the write that is needed `now` differs from this one; empty if it does not.
    pub(crate) fn moves(&self, now: &Self, format: u64) -> Vec<String> {
        let mut moves = Vec::new();
        find_moves("the target's url", &json!(self.url), &json!(now.url), &mut moves);
        // That a secret has changed is told by a note, which another machine may not have.
        let (then, now) = (self.without_secret_changes(), &now.without_secret_changes());
        then.other_moves(now, format, moves)
    }

    fn without_new_secrets(&self, then: &Self) -> Self {
        let mut write = self.clone();
        for (now, then) in write.requests.iter_mut().zip(&then.requests) {
            if let Some(body) = now["body"].as_object_mut() {
                body.retain(|name, value| value != HIDDEN || then["body"].get(name).is_some());
            }
        }
        write
    }

    fn without_secret_changes(&self) -> Self {
        let mut write = self.clone();
        write.changes.retain(|change| change["have"] != HIDDEN || change["want"] != HIDDEN);
        // A write whose only reason is a secret with no note is shown as no action.
        if write.action == "none" && !write.requests.is_empty() {
            write.action = "update".into();
        }
        write
    }

    fn other_moves(&self, now: &Self, format: u64, mut moves: Vec<String>) -> Vec<String> {
        find_moves("the action", &self.action, &now.action, &mut moves);
        let mut shown_moves = Vec::new();
        find_moves("", &json!(self.changes), &json!(now.changes), &mut shown_moves);
        let is_as_reviewed =
            if format == 1 { shown_moves.is_empty() } else { self.changes == now.changes };
        if moves.is_empty() && !is_as_reviewed {
            moves.extend(self.moved_changes(now));
        }
        if moves.is_empty() {
            let arrived = arrivals(&self.contents, &now.contents);
            moves.extend(arrived.iter().map(|uri| format!("{uri} has been put in it")));
            find_moves("", &self.deletes, &now.deletes, &mut moves);
            let methods = |write: &Self| {
                Value::from_iter(write.requests.iter().map(|it| it["method"].clone()))
            };
            // A plan of format 1 has a PUT where a change of tags is now a merge, which carries
            // nothing but what the changes show.
            let is_now_merged = format == 1
                && methods(self) == json!(["PUT"])
                && now.requests.iter().all(|it| it["method"] == "PATCH");
            // Nor does it have the secrets that each write now carries.
            let now = &if format == 1 { now.without_new_secrets(self) } else { now.clone() };
            if !is_now_merged {
                find_moves("the requests' methods", &methods(self), &methods(now), &mut moves);
                for (then, now) in self.requests.iter().zip(&now.requests) {
                    find_moves("the request's uri", &then["uri"], &now["uri"], &mut moves);
                    find_moves("", &then["body"], &now["body"], &mut moves);
                }
            }
        }
        if moves.len() > MOST_MOVES {
            let more = moves.split_off(MOST_MOVES).len();
            moves.push(format!("and {more} more"));
        }
        moves
    }

    /// The paths whose live text is hidden, whole or in part. Even a digest of such text would let
    /// the secret be guessed, so it cannot be checked.
    pub(crate) fn unchecked_paths(&self) -> impl Iterator<Item = &str> {
        let is_unchecked = |change: &&Value| {
            let is_hidden = change["have"].as_str().is_some_and(|live| live.contains(HIDDEN));
            is_hidden && change["want"] != HIDDEN
        };
        self.changes.iter().filter(is_unchecked).filter_map(|change| change["path"].as_str())
    }

    fn moved_changes(&self, now: &Self) -> Vec<String> {
        let by_path = |changes: &[Value]| -> serde_json::Map<_, _> {
            changes
                .iter()
                .map(|it| (it["path"].as_str().unwrap_or_default().to_owned(), it.clone()))
                .collect()
        };
        let (before, after) = (by_path(&self.changes), by_path(&now.changes));
        let paths = before.keys().chain(after.keys().filter(|path| !before.contains_key(*path)));
        let moves = paths.filter_map(|path| match (before.get(path), after.get(path)) {
            (Some(then), Some(now)) if then["want"] != now["want"] => {
                Some(moved(&format!("the wanted {path}"), &then["want"], &now["want"]))
            }
            (Some(then), Some(now)) => {
                (then != now).then(|| moved(path, &then["have"], &now["have"]))
            }
            (Some(then), None) => {
                Some(format!("{path} was {}, and no longer differs", brief(&then["have"])))
            }
            (None, now) => {
                Some(format!("{path} did not differ, and is now {}", brief(&now?["have"])))
            }
        });
        moves.collect()
    }
}

fn find_moves(path: &str, then: &Value, now: &Value, moves: &mut Vec<String>) {
    match (then, now) {
        _ if then == now || is_now_hidden(then, now) => {}
        (Value::Object(before), Value::Object(after)) => {
            for name in before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)))
            {
                find_moves(&format!("{path}/{name}"), &then[name], &now[name], moves);
            }
        }
        (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
            for (position, (then, now)) in before.iter().zip(after).enumerate() {
                find_moves(&format!("{path}[{position}]"), then, now, moves);
            }
        }
        _ if digests::is_one(then) || digests::is_one(now) => {
            moves.push(format!("{path} has changed"))
        }
        _ => moves.push(moved(path, then, now)),
    }
}

/// A plan of format 1 has in clear some credentials that are now hidden by their shape.
fn is_now_hidden(then: &Value, now: &Value) -> bool {
    let (Some(then), Some(now)) = (then.as_str(), now.as_str()) else { return false };
    now == HIDDEN || hide_credentials(then, &mut Vec::new()).is_some_and(|hidden| hidden == now)
}

fn moved(what: &str, then: &Value, now: &Value) -> String {
    format!("{what} was {}, and is now {}", brief(then), brief(now))
}

fn brief(value: &Value) -> String {
    crate::plan::brief(Some(value).filter(|value| !value.is_null()))
}
