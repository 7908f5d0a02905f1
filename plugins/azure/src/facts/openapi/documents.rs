//! The files of one specification, joined by `$ref`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;
use trueup_sdk::{Error, Result};

/// A place in one of the files.
#[derive(Clone)]
pub(super) struct Spot {
    file: PathBuf,
    document: Rc<Value>,
    pointer: String,
}

impl Spot {
    /// Null if nothing is there.
    pub(super) fn value(&self) -> &Value {
        self.document.pointer(&self.pointer).unwrap_or(&Value::Null)
    }

    pub(super) fn child(&self, name: &str) -> Self {
        let step = name.replace('~', "~0").replace('/', "~1");
        Self { pointer: format!("{}/{step}", self.pointer), ..self.clone() }
    }

    /// The members of an object, or the elements of a list under their positions.
    pub(super) fn children(&self) -> Vec<(String, Self)> {
        let names: Vec<_> = match self.value() {
            Value::Object(members) => members.keys().cloned().collect(),
            Value::Array(elements) => (0..elements.len()).map(|at| at.to_string()).collect(),
            _ => Vec::new(),
        };
        names.into_iter().map(|name| (name.clone(), self.child(&name))).collect()
    }

    /// The top of the same file.
    pub(super) fn root(&self) -> Self {
        Self { pointer: String::new(), ..self.clone() }
    }
}

impl PartialEq for Spot {
    fn eq(&self, other: &Self) -> bool {
        self.pointer == other.pointer && self.file == other.file
    }
}

/// Reads each file once.
#[derive(Default)]
pub(super) struct Documents(HashMap<PathBuf, Rc<Value>>);

impl Documents {
    pub(super) fn open(&mut self, path: &Path) -> Result<Spot> {
        let unreadable = |cause| Error::new(format!("cannot read {}: {cause}", path.display()));
        let file = path.canonicalize().map_err(unreadable)?;
        if !self.0.contains_key(&file) {
            let bytes = trueup_sdk::read_file(&file).map_err(unreadable)?;
            let json = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
            let document = serde_json::from_slice(json)
                .map_err(|cause| Error::new(format!("{} is not JSON: {cause}", path.display())))?;
            self.0.insert(file.clone(), Rc::new(document));
        }
        Ok(Spot { document: Rc::clone(&self.0[&file]), file, pointer: String::new() })
    }

    /// What the `$ref` at a spot leads to, if it has one.
    pub(super) fn follow(&mut self, from: &Spot) -> Result<Option<Spot>> {
        let Some(reference) = from.value()["$ref"].as_str() else { return Ok(None) };
        let broken = |cause: &str| {
            let file = from.file.display();
            Error::new(format!("{file}: cannot follow `{reference}`: {cause}"))
        };
        let root = match reference.split('#').next().unwrap_or_default() {
            "" => from.root(),
            url if url.contains("://") => {
                return Err(broken("save that file, and refer to the copy"));
            }
            file => self.open(&from.file.with_file_name(file)).map_err(|it| broken(&it.message))?,
        };
        let pointer = reference.split_once('#').map_or("", |(_, pointer)| pointer).to_owned();
        let target = Spot { pointer, ..root };
        if target.value().is_null() {
            return Err(broken("nothing is defined there"));
        }
        Ok(Some(target))
    }
}
