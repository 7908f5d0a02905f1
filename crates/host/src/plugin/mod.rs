//! A plugin, as the host holds it.

mod comparators;
mod elf;
mod load;
mod vendor;

use std::path::{Path, PathBuf};

use trueup_sdk::boundary::{PROTOCOL, operation};
use trueup_sdk::{Description, Table};
pub(crate) use vendor::Vendor;

use crate::Error;

/// What is known about a plugin.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct PluginInfo {
    /// What a target's `plugin` calls it.
    pub name: String,
    /// Its own version.
    pub version: String,
    /// One line about it.
    pub about: String,
    /// The file that it was loaded from; `None` if it is built in.
    pub path: Option<PathBuf>,
}

pub(crate) struct Plugin {
    pub table: Table,
    pub description: Description,
    path: Option<PathBuf>,
}

impl Plugin {
    pub(crate) fn load(path: &Path) -> Result<Self, Error> {
        let failed = |cause| Error::Plugin { path: Some(path.to_owned()), cause };
        Self::new(load::table(path).map_err(failed)?, Some(path.to_owned()))
    }

    pub(crate) fn load_folder(folder: &Path) -> Result<Vec<Self>, Error> {
        let failed = |cause| Error::Plugin { path: Some(folder.to_owned()), cause };
        load::libraries_in(folder).map_err(failed)?.iter().map(|path| Self::load(path)).collect()
    }

    pub(crate) fn new(table: Table, path: Option<PathBuf>) -> Result<Self, Error> {
        match describe(table) {
            Ok(description) => Ok(Self { table, description, path }),
            Err(cause) => Err(Error::Plugin { path, cause }),
        }
    }

    pub(crate) fn info(&self) -> PluginInfo {
        let Description { name, version, about, .. } = &self.description;
        PluginInfo {
            name: name.clone(),
            version: version.clone(),
            about: about.clone(),
            path: self.path.clone(),
        }
    }
}

fn describe(table: Table) -> Result<Description, String> {
    let description: serde_json::Value =
        table.call(operation::DESCRIBE, &()).map_err(|it| it.message)?;
    // The rest of a newer protocol's description may not be readable, so this comes first.
    let protocol = description["protocol"].as_u64().unwrap_or_default();
    if !(1..=u64::from(PROTOCOL)).contains(&protocol) {
        return Err(format!(
            "it speaks protocol {protocol} and this release speaks {PROTOCOL}; use a trueup release that matches it"
        ));
    }
    match serde_json::from_value::<Description>(description) {
        Ok(description) if description.name.is_empty() => {
            Err("it has no name; report this to its author".into())
        }
        Ok(description) => Ok(description),
        Err(error) => {
            Err(format!("its description cannot be read ({error}); report this to its author"))
        }
    }
}
