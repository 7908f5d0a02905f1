//! Trying trueup on a user's own targets, for a report that can be shared.

mod redact;
mod trials;

use std::sync::Arc;

use self::redact::Redactor;
use crate::manifest::{Entry, PerEntry, TargetId, make_resource};
use crate::{Action, Error, Manifest, Options, Problem, Report};

/// What a check found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Checked {
    /// The report. Each word that could be a name or an address is replaced.
    pub lines: Vec<String>,
    /// Each error and false change, as it is. These are for the user alone.
    pub faults: Vec<String>,
}

struct Checker<'c> {
    manifest: &'c mut Manifest,
    options: &'c Options,
    target: TargetId,
    redactor: Redactor,
    checked: &'c mut Checked,
}

impl Manifest {
    /// Imports each target and plans that import, which has to show no change, and then plans its own
    /// resources. Those are never written. With `may_write`, it also tries its plugin's uncertain
    /// behaviours on scratch resources, and deletes them again.
    pub fn check(mut self, may_write: bool, options: &Options) -> Result<Checked, Error> {
        let (own, mut checked) = (std::mem::take(&mut self.entries), Checked::default());
        self.scopes.clear();
        checked.lines.push(format!("trueup {}", env!("CARGO_PKG_VERSION")));
        if !own.is_empty() {
            self.entries = own;
            let summary = self.plan(options.clone()).report().summary();
            checked.lines.push(format!("The manifest's own plan: {}", serde_json::json!(summary)));
        }
        for target in self.targets.ids() {
            let plugin = self.targets[target].vendor.description();
            checked.lines.push(format!(
                "\nTarget {}: {} {}",
                target.0 + 1,
                plugin.name,
                plugin.version
            ));
            let redactor = Redactor::new(plugin);
            let mut checker =
                Checker { manifest: &mut self, options, target, redactor, checked: &mut checked };
            if checker.round_trip()? && may_write {
                checker.run_trials()?;
            }
        }
        Ok(checked)
    }
}

impl Checker<'_> {
    /// Returns whether the target could be read.
    fn round_trip(&mut self) -> Result<bool, Error> {
        self.manifest.entries = PerEntry::default();
        let name = self.manifest.targets[self.target].name.clone();
        let import = self.manifest.import(&name, &[], self.options.clone())?;
        for note in import.notes().iter().filter(|note| note.is_error) {
            self.fault(&format!("import: {}", note.message));
        }
        let resources = import.resources();
        self.want(resources)?;
        let report = self.manifest.plan(self.options.clone()).report().clone();
        let summary = report.summary();
        self.checked.lines.push(format!(
            "Imported {} resources, of which {} plan clean.",
            resources.len(),
            summary.none
        ));
        self.add_faults("planning the import", &report, true);
        Ok(!import.has_errors())
    }

    /// Makes these the manifest's resources, all on this target.
    fn want(&mut self, resources: &[serde_json::Value]) -> Result<(), Problem> {
        let (target, mut entries) = (&self.manifest.targets[self.target], PerEntry::default());
        for keys in resources {
            let resource = make_resource(keys, &target.vendor, &self.manifest.secrets)
                .map_err(Problem::new)?;
            entries.push(Entry::new(self.target, target.origin, Arc::new(resource)));
        }
        self.manifest.entries = entries;
        Ok(())
    }

    /// Notes each error, each value that did not stick, and perhaps each change.
    fn add_faults(&mut self, stage: &str, report: &Report, are_changes_false: bool) {
        for resource in &report.resources {
            let place = format!("{stage}: {}", resource.uri);
            if let Some(error) = &resource.error {
                self.fault(&format!("{place}: {error}"));
            } else if are_changes_false
                && matches!(resource.action, Action::Create | Action::Delete)
            {
                self.fault(&format!("{place}: {:?}", resource.action));
            }
            let false_changes = resource
                .changes
                .iter()
                .filter(|_| are_changes_false && resource.action == Action::Update);
            for change in resource.not_stuck.iter().chain(false_changes) {
                let [have, want] = [&change.have, &change.want].map(|it| serde_json::json!(it));
                self.fault(&format!("{place} {}: have {have}, want {want}", change.path));
            }
        }
        for note in report.notes.iter().filter(|note| note.is_error) {
            self.fault(&format!("{stage}: {}", note.message));
        }
    }

    fn fault(&mut self, text: &str) {
        self.checked.lines.push(format!("FAULT {}", self.redactor.redact(text)));
        self.checked.faults.push(format!("{}: {text}", self.manifest.targets[self.target].name));
    }
}
