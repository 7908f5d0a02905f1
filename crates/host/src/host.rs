//! The plugins and rules that a program works with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use trueup_doc::form::Form;
use trueup_doc::{Doc, Problem, Shape};
use trueup_engine::{Comparators, Level, Rules};
use trueup_sdk::{Live, Table};

use crate::connect::Reading;
use crate::expand::placeholder::escape_expressions;
use crate::expand::variables::Overrides;
use crate::manifest::{self, Source, Sources};
use crate::plan::{Depth, Subject, assess};
use crate::secrets::Secrets;
use crate::source;
use crate::vendor::{Plugin, Registry, Vendor};
use crate::{Error, Manifest, Options, PluginInfo, Report};

/// Plugins and the user's rules. It starts empty, and keeps no global state.
#[derive(Default)]
pub struct Host {
    pub(crate) registry: Registry,
    rule_files: Vec<PathBuf>,
    pub(crate) variables: Overrides,
    pub(crate) added: Vec<Value>,
}

impl Host {
    /// Adds a plugin that is linked into this program. It replaces one of the same name.
    pub fn add_plugin(&mut self, table: Table) -> Result<(), Error> {
        Plugin::new(Box::new(table), None).map(|plugin| self.registry.insert(plugin))
    }

    /// Loads a plugin from a shared library. It replaces one of the same name.
    ///
    /// Opening a library runs its code, and it is never unloaded: name only files that you trust.
    pub fn load_plugin(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        Plugin::load(path.as_ref()).map(|plugin| self.registry.insert(plugin))
    }

    /// Loads each plugin in a folder: on Linux, the files named `libtrueup_plugin_NAME.so`.
    ///
    /// A folder that holds none is an error. If one cannot be loaded, none is added.
    pub fn load_plugins(&mut self, folder: impl AsRef<Path>) -> Result<(), Error> {
        for plugin in Plugin::load_folder(folder.as_ref())? {
            self.registry.insert(plugin);
        }
        Ok(())
    }

    /// Adds a rule file. Its rules beat the plugins' own. Add the plugins first.
    pub fn add_rules(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        self.registry.add_rules(&Rules::parse(
            &source::name(path),
            source::read(path)?,
            Level::User,
        )?)?;
        self.rule_files.push(path.to_owned());
        Ok(())
    }

    /// Adds rules that a program made, in the form of a rule file: a `&serde_json::Value` or a [`Doc`].
    pub fn add_rules_from(&mut self, rules: impl Into<Doc>) -> Result<(), Error> {
        let rules = Rules::from_docs(&[rules.into().or_named("rules")], Level::User)?;
        Ok(self.registry.add_rules(&rules)?)
    }

    /// Adds comparisons written in code. A rule calls one by `comparison: host.NAME`.
    pub fn add_comparators(&mut self, comparators: Arc<dyn Comparators>) -> Result<(), Error> {
        Ok(self.registry.add_comparators(&comparators)?)
    }

    /// Sets a variable for each manifest that is read from now on, over any value that it has there.
    /// The text is YAML, unless the manifest's own value is text.
    pub fn set_variable(&mut self, name: &str, text: &str) {
        self.variables.values.push((name.to_owned(), text.to_owned()));
    }

    /// The same for each variable in a YAML or JSON file. [`set_variable`](Self::set_variable) wins.
    pub fn add_variables(&mut self, path: impl AsRef<Path>) {
        self.variables.files.push(path.as_ref().to_owned());
    }

    /// Adds a document to each set of manifest files that is read from now on. It has format 2, but
    /// its text is taken as it stands.
    pub fn add_to_manifests(&mut self, mut document: Value) {
        escape_expressions(&mut document);
        if let Some(keys) = document.as_object_mut() {
            keys.insert("format".into(), 2.into());
        }
        self.added.push(document);
    }

    /// The plugins, by name.
    pub fn plugins(&self) -> Vec<PluginInfo> {
        self.registry.plugins()
    }

    /// Reads and merges manifest files and folders, offline, and reports every mistake in them.
    ///
    /// With any `targets` patterns, only the targets that match one are kept; `*` is a wildcard.
    pub fn read_manifest(
        &self,
        paths: &[impl AsRef<Path>],
        targets: &[&str],
    ) -> Result<Manifest, Error> {
        let manifests = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        Ok(manifest::read(&self.registry, self.sources(manifests, targets), None)?)
    }

    /// As [`read_manifest`](Self::read_manifest), for a plan that only checks for drift. A
    /// resource's secret whose variable or file is missing is not compared, and that resource
    /// cannot be written.
    pub fn read_manifest_to_check(
        &self,
        paths: &[impl AsRef<Path>],
        targets: &[&str],
    ) -> Result<Manifest, Error> {
        let manifests = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        let sources = Sources { spares_secrets: true, ..self.sources(manifests, targets) };
        Ok(manifest::read(&self.registry, sources, None)?)
    }

    /// Checks a manifest that a program made: a `&serde_json::Value` or a [`Doc`].
    ///
    /// Its text is taken as it stands, so `${env:NAME}` is just text. Paths in it start at the
    /// working directory. `targets` selects as in [`read_manifest`](Self::read_manifest).
    pub fn manifest_from(
        &self,
        manifest: impl Into<Doc>,
        targets: &[&str],
    ) -> Result<Manifest, Error> {
        let made = manifest.into().or_named("manifest");
        Ok(manifest::read(&self.registry, self.sources(Vec::new(), targets), Some(made))?)
    }

    /// Compares one resource, in the form that a manifest lists it in, with the body of a GET,
    /// or null if it does not exist. Nothing is sent anywhere, and nothing is substituted.
    pub fn diff(
        &self,
        plugin: &str,
        resource: impl Into<Doc>,
        have: impl Into<Doc>,
        options: &Options,
    ) -> Result<Report, Error> {
        let (resource, have) = (resource.into().or_named("resource"), have.into().or_named("have"));
        self.diff_sources(
            plugin,
            Source::Memory(resource.into()),
            Source::Memory(have.into()),
            options,
        )
    }

    /// Compares a file that holds one resource with a file that holds the body of a GET, or
    /// `null` if the resource does not exist. Nothing is sent anywhere.
    pub fn diff_files(
        &self,
        plugin: &str,
        resource: impl AsRef<Path>,
        have: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Report, Error> {
        let (resource, have) = (Source::File(resource.as_ref()), Source::File(have.as_ref()));
        self.diff_sources(plugin, resource, have, options)
    }

    fn diff_sources(
        &self,
        plugin: &str,
        resource: Source<'_>,
        have: Source<'_>,
        options: &Options,
    ) -> Result<Report, Error> {
        let vendor = self.registry.vendor(plugin)?;
        let (mut form, secrets) = (Form::default(), Secrets::default());
        // The reply comes first, as it gives up room for the resource.
        let have = read_reply(have, &vendor).map(Doc::squeezed);
        let resource = manifest::read_lone_resource(resource, &vendor, &secrets, &mut form);
        let have = form.take(have);
        let inputs = manifest::finish(form, resource.zip(have), &secrets)?;
        let Some((resource, have)) = inputs else {
            return Err(Problem::new("there is nothing to compare").into());
        };

        let subject = Subject {
            vendor: &vendor,
            resource: &resource,
            options,
            secrets: &secrets,
            sent: None,
        };
        let depth = if options.show_requests { Depth::Steps } else { Depth::Findings };
        let reading = Reading { have: Some(have), live: Live::default() };
        let step = assess(subject, &Ok(reading), depth).step;
        // The inputs make room for the report's requests.
        let uri = resource.uri.to_owned();
        drop(resource);
        Ok(Report::of_steps([(None, &*uri, &step)], options, &secrets))
    }

    fn sources(&self, manifests: Vec<PathBuf>, targets: &[&str]) -> Sources {
        let targets = targets.iter().map(|pattern| (*pattern).to_owned()).collect();
        Sources {
            manifests,
            rules: self.rule_files.clone(),
            targets,
            spares_secrets: false,
            variables: self.variables.clone(),
            added: self.added.clone(),
        }
    }
}

fn read_reply(source: Source<'_>, vendor: &Vendor) -> Result<Doc, Problem> {
    // In names and values. Asking the plugin means copying the reply.
    const LONGEST_ERROR: usize = 1000;
    let doc = match source {
        Source::File(path) => Doc::from_json(&source::name(path), source::read(path)?)?,
        Source::Memory(doc) => doc.check_limits().map(|()| *doc)?,
    };
    if !matches!(doc.root().shape(), Shape::Object | Shape::Null) {
        let problem = doc.root().problem("this is not the body of a GET");
        return Err(problem.help("it must be a JSON object, or `null` for an absent resource"));
    }
    if doc.root().descendants() <= LONGEST_ERROR
        && vendor.backend().is_error_reply(&doc.root().to_value())
    {
        let problem = doc.root().problem("this is the reply to a GET that failed");
        return Err(problem.help("read it again, or write `null` if the resource does not exist"));
    }
    Ok(doc)
}
