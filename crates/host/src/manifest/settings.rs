//! The keys that a plugin declares for its targets and resources.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use trueup_doc::form::Form;
use trueup_doc::{Node, Problem, Shape};
use trueup_sdk::{Setting, SettingType};

use crate::secrets::Secrets;

/// A mapping of settings, and those that it falls back on.
pub(super) struct Layers<'l> {
    /// What messages call it.
    pub what: &'l str,
    /// Strongest first, each with the folder of its file.
    pub mappings: Vec<(Node<'l>, &'l Path)>,
    pub secrets: &'l Secrets,
}

impl<'l> Layers<'l> {
    /// A null hides a weaker layer's value too.
    pub(super) fn get(&self, key: &str) -> Option<Node<'l>> {
        self.mappings
            .iter()
            .find_map(|(mapping, _)| mapping.get(key))
            .filter(|it| it.shape() != Shape::Null)
    }

    /// A path setting, from the folder of the file that gives it.
    pub(super) fn path(&self, key: &str) -> PathBuf {
        let found = self
            .mappings
            .iter()
            .find_map(|(mapping, folder)| Some(folder.join(mapping.get(key)?.text())));
        found.unwrap_or_default()
    }

    pub(super) fn place(&self, problem: Problem) -> Problem {
        self.mappings.iter().take(1).fold(problem, |problem, (mapping, _)| mapping.place(problem))
    }

    /// Reads what is `declared`. The mappings may also hold `others`, and nothing else.
    pub(super) fn read(
        &self,
        declared: &[Setting],
        others: &[&str],
        form: &mut Form,
    ) -> Map<String, Value> {
        let known: Vec<_> =
            others.iter().copied().chain(declared.iter().map(|setting| &*setting.name)).collect();
        for (layer, (mapping, _)) in self.mappings.iter().enumerate() {
            form.fields(
                *mapping,
                if layer == 0 { self.what } else { "a plugin's defaults" },
                &known,
            );
        }
        let read = |setting: &Setting| {
            let what = format!("`{}`", setting.name);
            let Some(value) = self.get(&setting.name) else {
                if setting.is_required {
                    form.report(self.place(
                        Problem::new(format!("{} has no {what}", self.what)).help("add it"),
                    ));
                }
                return None;
            };
            if setting.value_type == SettingType::Secret {
                self.secrets.add(value.text());
            }
            let value = match setting.value_type {
                SettingType::Flag => form.flag(value, &what)?.into(),
                SettingType::Path => {
                    form.text(value, &what)?;
                    let path = self.path(&setting.name).into_os_string().into_string();
                    let problem = |_| {
                        value
                            .problem("this manifest's folder has a name that is not UTF-8")
                            .help("rename it")
                    };
                    form.take(path.map_err(problem))?.into()
                }
                _ => form.text(value, &what)?.into(),
            };
            Some((setting.name.clone(), value))
        };
        declared.iter().filter_map(read).collect()
    }
}
