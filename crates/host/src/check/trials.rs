//! A plugin's trials: writes to scratch resources that show how a target really behaves.

use serde::Deserialize;
use serde_json::{Value, json};
use trueup_doc::Doc;

use super::Checker;
use crate::{Action, Error, Options, Problem, Report};

#[derive(Deserialize)]
struct Trial {
    question: String,
    steps: Vec<TrialStep>,
}

#[derive(Deserialize)]
struct TrialStep {
    resources: Vec<Value>,
    #[serde(default)]
    refused: bool,
}

impl Checker<'_> {
    pub(super) fn run_trials(&mut self) -> Result<(), Error> {
        let Some(trials) = self.trials()? else { return Ok(()) };
        let mut uris: Vec<&Value> = Vec::new();
        for resource in trials.iter().flat_map(|it| &it.steps).flat_map(|it| &it.resources) {
            if !uris.contains(&&resource["uri"]) {
                uris.push(&resource["uri"]);
            }
        }
        let gone: Vec<_> = uris.iter().map(|uri| json!({"uri": uri, "state": "absent"})).collect();
        self.want(&gone)?;
        let before = self.manifest.plan(self.options.clone()).report().clone();
        if before.has_changes() || before.has_errors() {
            self.add_faults("no trial is run", &before, true);
            self.fault(
                "no trial is run, since a scratch name is taken or the target has work pending",
            );
            return Ok(());
        }

        let mut outcome = Ok(());
        for (position, trial) in trials.iter().enumerate() {
            let known = self.checked.faults.len();
            outcome = trial.steps.iter().try_for_each(|step| self.run_step(step));
            let holds = outcome.is_ok() && self.checked.faults.len() == known;
            self.checked.lines.push(format!(
                "{} {}",
                if holds { "yes" } else { "NO " },
                trial.question
            ));
            if outcome.is_err() || !holds && position == 0 || self.options.is_stopped() {
                break;
            }
        }

        // A signal ends the trials, but not the tidying up.
        self.want(&gone)?;
        let report = self
            .manifest
            .plan(Options { stop: Default::default(), ..self.options.clone() })
            .apply();
        self.add_faults("deleting the scratch resources", &report, false);
        if report.has_errors() || report.falls_short() {
            self.fault(&format!("scratch resources may be left; delete {}", uris[0]));
        }
        outcome
    }

    fn trials(&mut self) -> Result<Option<Vec<Trial>>, Error> {
        let target = &self.manifest.targets[self.target];
        let mut random = [0; 4];
        aws_lc_rs::rand::fill(&mut random)
            .map_err(|_| Problem::new("there is no source of random numbers"))?;
        let random = u32::from_le_bytes(random);
        let mut text =
            target.vendor.description().trials.replace("SCRATCH", &format!("trueup{random:08x}"));
        text = text.replace("NUMBER", &(3000 + random % 1000).to_string());
        for (name, value) in &target.uri_settings {
            let value = value.as_str().unwrap_or_default();
            if value.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it)) {
                text = text.replace(&format!("SETTING_{name}"), value);
            }
        }
        if let Some((_, rest)) = text.split_once("SETTING_") {
            let name: String =
                rest.chars().take_while(|it| it.is_ascii_lowercase() || *it == '_').collect();
            self.fault(&format!("no trial is run, since the target has no `{name}`"));
            return Ok(None);
        }
        let Some(doc) = Doc::parse("trials", text)?.pop() else { return Ok(None) };
        let trials = serde_json::from_value(doc.root().to_value());
        Ok(trials.map_err(|error| {
            Problem::new(format!("the plugin's trials cannot be read: {error}"))
        })?)
    }

    fn run_step(&mut self, step: &TrialStep) -> Result<(), Error> {
        self.want(&step.resources)?;
        let report: Report = self.manifest.plan(self.options.clone()).apply();
        if !step.refused {
            self.add_faults("trial", &report, false);
            return Ok(());
        }
        // What is refused has to leave nothing behind, so all of it is still to be done.
        let again = self.manifest.plan(self.options.clone()).report().clone();
        for resource in again.resources.iter().filter(|it| it.action == Action::None) {
            self.fault(&format!("trial: {} was to be refused, but took effect", resource.uri));
        }
        Ok(())
    }
}
