//! Recording differences as learned rules.

use std::collections::HashSet;
use std::path::Path;

use crate::expand::placeholder::escape_placeholders;
use serde_json::{Value, json};
use trueup_doc::Problem;
use trueup_engine::inspect::Lesson;
use trueup_engine::{Level, Rules};

use super::file::replace_file;
use super::yaml;
use crate::plan::Lessons;
use crate::source;
use crate::{Error, Report};

/// What [`Report::learn`] did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Learned {
    /// The number of rules that the file gained.
    pub recorded: usize,
    /// The URI and path of each difference that holds a secret, and so was not recorded.
    pub secret: Vec<(String, String)>,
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
        for Lessons { uri, all } in &self.lessons {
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
    for rule in rules.iter() {
        yaml::element(&mut text, rule, 2);
    }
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
    let name = source::name(path);
    let written = match trueup_sdk::read_file(path) {
        Ok(bytes) => trueup_doc::form::decode_text(&name, bytes)?,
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
