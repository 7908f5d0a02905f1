//! A manifest that trueup made: an import, or an undo.

use std::path::Path;

use crate::expand::placeholder::escape_placeholders;
use serde::Serialize;
use serde_json::{Value, json};

use super::file::replace_file;
use super::yaml;
use crate::{Error, Note, Problem};

/// A manifest of `resources`, to be read together with one that has the targets.
///
/// It serialises as a JSON manifest, which has no room for the notes.
#[derive(Debug, Clone)]
pub struct Export {
    title: &'static str,
    resources: Vec<Value>,
    notes: Vec<Note>,
}

impl Export {
    pub(crate) fn new(title: &'static str, mut resources: Vec<Value>, notes: Vec<Note>) -> Self {
        resources.iter_mut().for_each(escape_placeholders);
        Self { title, resources, notes }
    }

    /// What the manifest does not hold, and why.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Whether a read failed, so that it is incomplete.
    pub fn has_errors(&self) -> bool {
        self.notes.iter().any(|note| note.is_error)
    }

    /// The manifest as YAML, with the notes as comments.
    pub fn to_yaml(&self) -> String {
        let mut out = String::new();
        yaml::comment(&mut out, self.title, 0);
        for note in &self.notes {
            let word = if note.is_error { "ERROR" } else { "Note" };
            yaml::comment(&mut out, &format!("{word}: {}: {}", note.target, note.message), 0);
        }
        out.push_str(if self.resources.is_empty() {
            "format: 1\nresources: []\n"
        } else {
            "format: 1\nresources:"
        });
        for resource in &self.resources {
            out.push('\n');
            yaml::element(&mut out, resource, 2);
        }
        out
    }

    /// Writes a file that only its owner can read: JSON if its name ends in `.json`, else YAML.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(replace_file(path.as_ref(), &self.text_for(path.as_ref())?, false)?)
    }

    pub(super) fn text_for(&self, path: &Path) -> Result<String, Problem> {
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            return Ok(self.to_yaml());
        }
        crate::text::json(self).map_err(|error| Problem::new(format!("cannot write JSON: {error}")))
    }
}

impl Serialize for Export {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({"format": 1, "resources": self.resources}).serialize(serializer)
    }
}
