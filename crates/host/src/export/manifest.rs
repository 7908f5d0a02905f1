//! A manifest that trueup made: an import, or an undo.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::{Value, json};

use super::file::replace_file;
use super::yaml;
use crate::expand::placeholder::escape_placeholders;
use crate::{Error, Note, Problem, source};

/// A manifest of `resources`, to be read together with one that has the targets.
///
/// It serialises as a JSON manifest, which has no room for the notes.
#[derive(Debug, Clone)]
pub struct Export {
    title: &'static str,
    resources: Vec<Value>,
    notes: Vec<Note>,
    /// Those of the templates in a rendered manifest.
    outputs: Option<Value>,
    is_read_again: bool,
}

impl Export {
    pub(crate) fn new(title: &'static str, resources: Vec<Value>, notes: Vec<Note>) -> Self {
        Self { title, resources, notes, outputs: None, is_read_again: true }
    }

    /// For reading, so its text is not escaped.
    pub(super) fn as_meant(title: &'static str, resources: Vec<Value>, outputs: Value) -> Self {
        Self {
            title,
            resources,
            notes: Vec::new(),
            outputs: (outputs != json!({})).then_some(outputs),
            is_read_again: false,
        }
    }

    /// Writes a target's import as `TARGET.yaml` in a folder, and returns that path. It replaces only
    /// an earlier import, and only with one that is complete.
    pub fn write_into(&self, folder: impl AsRef<Path>, target: &str) -> Result<PathBuf, Error> {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
        let name = utf8_percent_encode(target, ESCAPED).to_string();
        // A hidden file would not be read with the rest of the folder.
        let name = name.strip_prefix('.').map_or(name.clone(), |rest| format!("%2E{rest}"));
        let path = folder.as_ref().join(name + ".yaml");
        let refuse = |why: &str| {
            Problem::new(format!("not written, because {why}")).at(&source::name(&path), None)
        };
        if self.has_errors() {
            return Err(refuse("the import is incomplete").into());
        }
        let mut first_line = String::new();
        yaml::comment(&mut first_line, self.title, 0);
        let is_import = |found: Vec<u8>| found.starts_with(first_line.as_bytes());
        if source::has_content(&path) && !trueup_sdk::read_file(&path).is_ok_and(is_import) {
            return Err(refuse("this file is not an import").help("choose another folder").into());
        }
        std::fs::create_dir_all(folder)
            .map_err(|error| refuse(&format!("its folder cannot be made: {error}")))?;
        self.write(&path).map(|()| path)
    }

    /// Its entries, without the escapes that a file needs.
    pub(crate) fn resources(&self) -> &[Value] {
        &self.resources
    }

    fn escaped(&self) -> impl Iterator<Item = Value> {
        self.resources.iter().cloned().map(|mut resource| {
            if self.is_read_again {
                escape_placeholders(&mut resource);
            }
            resource
        })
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
        for resource in self.escaped() {
            out.push('\n');
            yaml::element(&mut out, &resource, 2);
        }
        for (name, output) in self.outputs.iter().filter_map(Value::as_object).flatten() {
            yaml::comment(&mut out, &format!("Output {name}: {}", output["value"]), 0);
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
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format", &1)?;
        map.serialize_entry("resources", &Vec::from_iter(self.escaped()))?;
        if let Some(outputs) = &self.outputs {
            map.serialize_entry("outputs", outputs)?;
        }
        map.end()
    }
}
