//! Offline diffs, plans and applies.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;
use trueup_host::{Doc, Error, Manifest, Options, Problem};

use crate::comparators::Functions;
use crate::errors::invalid;
use crate::signals::watching;

#[pyclass(frozen, module = "trueup._native")]
pub(crate) struct Host(trueup_host::Host);

/// Files, or a document as JSON.
#[derive(FromPyObject)]
enum Source {
    Json(String),
    Files(Vec<PathBuf>),
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    targets: Vec<String>,
    explain: bool,
    show_requests: bool,
    show_configs: bool,
    rotate_secrets: bool,
    prune: Option<usize>,
    targets_at_once: Option<usize>,
    stop_at_failure: bool,
    keep_going: bool,
    is_only_a_check: bool,
    forbid_deletes: bool,
}

#[pymethods]
impl Host {
    #[new]
    fn new(
        py: Python<'_>,
        plugin_paths: Vec<PathBuf>,
        rules: Vec<Source>,
        comparators: Functions,
    ) -> PyResult<Self> {
        py.detach(|| set_up(&plugin_paths, rules, comparators)).map(Self).map_err(invalid)
    }

    fn diff(
        &self,
        py: Python<'_>,
        plugin: &str,
        resource: String,
        have: String,
        settings: &str,
    ) -> PyResult<String> {
        let diff = || -> Result<_, Error> {
            let options = Settings::parse(settings)?.options();
            let report = self.0.diff(plugin, document(resource)?, document(have)?, &options)?;
            Ok(json!(report).to_string())
        };
        py.detach(diff).map_err(invalid)
    }

    /// Plans, and applies if `approve` says so. It returns the last report, and what a signal
    /// handler raised during the apply, so that the report is not lost with it.
    fn run(
        &self,
        py: Python<'_>,
        manifest: Source,
        settings: &str,
        http: Option<Py<PyAny>>,
        approve: &Bound<'_, PyAny>,
    ) -> PyResult<(String, Option<PyErr>)> {
        let settings = Settings::parse(settings).map_err(invalid)?;
        let manifest = py.detach(|| self.read(manifest, &settings)).map_err(invalid)?;
        let mut options = settings.options();
        if let Some(client) = http {
            options.http = Some(Arc::new(move |outgoing| crate::http::send(&client, outgoing)));
        }
        let stop = Arc::clone(&options.stop);

        let (plan, raised) = watching(py, &stop, || manifest.plan(options));
        let planned = py.detach(|| json!(plan.report()).to_string());
        let is_approved = raised.map_or_else(|| approve.call1((&planned,))?.is_truthy(), Err);
        if !matches!(is_approved, Ok(true)) {
            // Dropping a plan logs out.
            py.detach(|| drop(plan));
            return is_approved.map(|_| (planned, None));
        }
        Ok(watching(py, &stop, || json!(plan.apply()).to_string()))
    }
}

impl Host {
    fn read(&self, manifest: Source, settings: &Settings) -> Result<Manifest, Error> {
        let targets: Vec<_> = settings.targets.iter().map(String::as_str).collect();
        match manifest {
            Source::Json(json) => self.0.manifest_from(document(json)?, &targets),
            Source::Files(paths) if settings.is_only_a_check => {
                self.0.read_manifest_to_check(&paths, &targets)
            }
            Source::Files(paths) => self.0.read_manifest(&paths, &targets),
        }
    }
}

impl Settings {
    fn parse(json: &str) -> Result<Self, Problem> {
        serde_json::from_str(json).map_err(|error| Problem::new(format!("an option: {error}")))
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.explain = self.explain;
        options.rotate_secrets = self.rotate_secrets;
        options.show_requests = self.show_requests;
        options.show_configs = self.show_configs;
        options.prune = self.prune;
        options.targets_at_once = self.targets_at_once;
        options.stop_at_failure = self.stop_at_failure;
        options.keep_going = self.keep_going;
        options.forbid_deletes = self.forbid_deletes;
        options
    }
}

fn set_up(
    plugin_paths: &[PathBuf],
    rules: Vec<Source>,
    comparators: Functions,
) -> Result<trueup_host::Host, Error> {
    let mut host = trueup_host::Host::default();
    for plugin in trueup_builtin::plugins() {
        host.add_plugin(plugin)?;
    }
    for path in plugin_paths {
        if path.is_dir() { host.load_plugins(path) } else { host.load_plugin(path) }?;
    }
    host.add_comparators(Arc::new(comparators))?;
    for source in rules {
        match source {
            Source::Json(json) => host.add_rules_from(document(json)?)?,
            Source::Files(paths) => paths.iter().try_for_each(|path| host.add_rules(path))?,
        }
    }
    Ok(host)
}

/// Without a name, so that its mistakes are placed by path and not by a line of this JSON.
fn document(json: String) -> Result<Doc, Problem> {
    Doc::from_json("", json)
}
