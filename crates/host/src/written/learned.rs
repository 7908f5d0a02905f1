//! Recording differences as learned rules.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Value, json};
use trueup_engine::form::escape_placeholders;
use trueup_engine::inspect::Lesson;
use trueup_engine::{Level, Problem, Rules};

use super::{replace_file, yaml};
use crate::manifest::files;
use crate::secrets::Secrets;
use crate::{Error, Report};

/// What could be learned about one resource.
#[derive(Debug, Clone, Default)]
pub(crate) struct Lessons {
    /// The URI that rules are matched against.
    pub uri: String,
    pub all: Vec<Lesson>,
}

/// What [`Report::learn`] did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Learned {
    /// The number of rules that the file gained.
    pub recorded: usize,
    /// The URI and path of each difference that holds a secret, and so was not recorded.
    pub secret: Vec<(String, String)>,
}

impl Lessons {
    /// Keeps what a write can have caused. A value that is just what it was before the write is
    /// a write that did not happen.
    pub(crate) fn since(mut self, before: &Self) -> Self {
        let elements = |lesson: &Lesson| {
            lesson.reads_back.as_ref().and_then(Value::as_array).cloned().unwrap_or_default()
        };
        let is_as_before = |now: &Lesson, before: &Lesson| match now.is_elements {
            _ if (&now.path, now.is_elements) != (&before.path, before.is_elements) => false,
            false => now.reads_back == before.reads_back,
            true => {
                // Each wanted element that is still missing needs a new one that could stand for it.
                let (live, missing) = (
                    elements(now),
                    now.sent.as_ref().and_then(Value::as_array).map_or(0, Vec::len),
                );
                live.len() < missing || elements(before).iter().any(|old| live.contains(old))
            }
        };
        self.all.retain(|now| !before.all.iter().any(|before| is_as_before(now, before)));
        self
    }

    pub(crate) fn hide(&mut self, secrets: &Secrets) {
        secrets.hide(&mut self.uri);
        for lesson in &mut self.all {
            secrets.hide(&mut lesson.path);
            secrets.hide_in_pair(&mut lesson.reads_back, &mut lesson.sent);
        }
    }
}

impl Report {
    /// The rule file that [`learn`](Self::learn) would write, if there is anything to learn.
    pub fn learnable(&self) -> Option<String> {
        Some(self.lessons().0).filter(|rules| !rules.is_empty()).map(|rules| document(&rules))
    }

    /// Adds a rule to a rule file for each difference that is left: after an apply, those that
    /// the service made itself; after a diff, all. Each accepts just those two values there.
    pub fn learn(&self, path: impl AsRef<Path>) -> Result<Learned, Error> {
        let (rules, secret) = self.lessons();
        if !rules.is_empty() || !path.as_ref().exists() {
            append(path.as_ref(), &document(&rules))?;
        }
        Ok(Learned { recorded: rules.len(), secret })
    }

    /// The rules, once each, and the URI and path of each lesson that holds a secret.
    fn lessons(&self) -> (Vec<Value>, Vec<(String, String)>) {
        let (mut rules, mut secret, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for Lessons { uri, all } in self.resources.iter().map(|resource| &resource.lessons) {
            for lesson in all {
                if lesson.holds_a_secret() || uri.contains(trueup_engine::HIDDEN) {
                    secret.push((uri.clone(), lesson.path.clone()));
                } else {
                    rules.extend(
                        Some(rule(uri, lesson)).filter(|rule| seen.insert(rule.to_string())),
                    );
                }
            }
        }
        (rules, secret)
    }
}

fn document(rules: &[Value]) -> String {
    let mut text = format!("format: 1\nrules:{}\n", if rules.is_empty() { " []" } else { "" });
    rules.iter().for_each(|rule| yaml::element(&mut text, rule, 2));
    text
}

fn rule(uri: &str, lesson: &Lesson) -> Value {
    let why = match (&lesson.sent, &lesson.reads_back, lesson.is_elements) {
        (Some(_), Some(_), false) => "The service stores this value as that one.",
        (Some(_), Some(_), true) => "The service stores these elements as those.",
        (Some(_), None, _) => "The service does not return this.",
        (None, ..) => "The service adds this by itself.",
    };
    let mut values = lesson.to_value();
    escape_placeholders(&mut values);
    let resource = uri.split('?').next().unwrap_or_default().replace('*', "\\*");
    json!({"resource": resource, "path": lesson.path, "learned": values, "why": why})
}

/// A new YAML document leaves what is there, comments included, as it is.
fn append(path: &Path, document: &str) -> Result<(), Error> {
    let name = files::name(path);
    let written = match trueup_sdk::read_file(path) {
        Ok(bytes) => trueup_engine::form::decode_text(&name, bytes)?,
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
        Err(error) => {
            let problem = Problem::new(format!("cannot add to this file: {error}")).at(&name, None);
            return Err(problem.help("name a rule file, or a new file").into());
        }
    };
    let mut text = match written.trim_end_matches('\n') {
        text if text.trim().is_empty() => String::new(),
        text => format!("{text}\n---\n"),
    };
    text.push_str(document);
    Rules::parse(&name, text.as_str(), Level::User)?;
    Ok(replace_file(path, &text, true)?)
}
