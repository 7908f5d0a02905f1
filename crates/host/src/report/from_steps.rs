//! Making a report from a run's steps. This is where the secrets that no rule names are hidden.

use serde_json::Value;
use trueup_engine::HIDDEN;

use super::{Action, Outcome, Report, ResourceReport, Unfinished};
use crate::Options;
use crate::connect::Run;
use crate::plan::{Findings, FlatRequest, Intent, Planned, State, Step, Warning};
use crate::secrets::{Secrets, list_of};

impl Report {
    pub(crate) fn of_run(run: &Run<'_>, planned: &Planned) -> Self {
        let secrets = &run.manifest.secrets;
        let steps = run.entries.iter().zip(planned.steps.iter());
        let steps = steps
            .map(|(it, step)| (Some(&*run.target(it.target).name), it.resource.whole_uri(), step));
        let mut report = Self::of_steps(steps, &run.options, secrets);
        report.unmanaged.clone_from(&planned.unmanaged);
        report.notes.clone_from(&planned.notes);
        for (target, leftover) in planned.leftovers.with_ids() {
            report.unfinished.extend(leftover.tasks.iter().map(|task| Unfinished {
                target: run.target(target).name.clone(),
                code: task.code.clone(),
                message: secrets.hidden(&task.message),
                outcome: outcome(&leftover.state),
            }));
        }
        report
    }

    /// Each step comes with its target's name and its URI.
    pub(crate) fn of_steps<'s>(
        steps: impl IntoIterator<Item = (Option<&'s str>, &'s str, &'s Step)>,
        options: &Options,
        secrets: &Secrets,
    ) -> Self {
        let mut report = Self::default();
        for (target, uri, step) in steps {
            let mut resource = ResourceReport::of_step(uri, step, options, secrets);
            resource.target = target.map(str::to_owned);
            report.resources.push(resource);
            if !step.findings.lessons.all.is_empty() {
                let mut lessons = step.findings.lessons.clone();
                lessons.hide(secrets);
                report.lessons.push(lessons);
            }
        }
        report
    }
}

impl ResourceReport {
    pub(crate) fn of_step(uri: &str, step: &Step, options: &Options, secrets: &Secrets) -> Self {
        let Findings { changes, warnings, not_compared, learned, same, requests, configs, .. } =
            &*step.findings;
        let error = match (&step.intent, &step.state) {
            (Intent::Unknown(error), _) | (_, State::InDoubt(error) | State::Failed(error)) => {
                Some(error.clone())
            }
            (_, State::Skipped(cause)) => Some(cause.sentence(false)),
            _ => None,
        };
        let action = match step.intent {
            _ if error.is_some() => Action::Error,
            // Nothing is known to differ, so a plan does not count it.
            _ if step.is_only_to_be_sure() && matches!(step.state, State::Waiting) => Action::None,
            Intent::Create => Action::Create,
            Intent::Update => Action::Update,
            Intent::Delete => Action::Delete,
            _ => Action::None,
        };
        let mut report = Self {
            target: None,
            uri: uri.to_owned(),
            action,
            changes: changes.clone(),
            warnings: warnings.clone(),
            not_compared: not_compared.clone(),
            learned: learned.clone(),
            same: options.explain.then(|| same.clone()),
            requests: options
                .show_requests
                .then(|| requests.iter().map(FlatRequest::shown).collect()),
            configs: configs.clone(),
            error,
            outcome: outcome(&step.state),
            not_stuck: Vec::new(),
            remarks: step.findings.remarks.clone(),
            sends_secrets: step.findings.unnoted_secrets.clone(),
        };
        if let State::NotStuck { values, whole } = &step.state {
            let warning = |path: &str, what| Warning {
                code: Warning::NOT_STUCK.into(),
                path: path.into(),
                message: format!("the write was accepted, but {what}"),
            };
            report.warnings.extend(whole.map(|what| warning("/", what)));
            report.warnings.extend(values.iter().map(|it| warning(&it.path, "this did not stick")));
            report.not_stuck.clone_from(values);
        }
        report.hide(secrets);
        report
    }

    /// It takes the report apart, so that a new field cannot be forgotten.
    fn hide(&mut self, secrets: &Secrets) {
        let Self {
            uri,
            changes,
            warnings,
            not_compared,
            learned,
            same,
            requests,
            configs,
            error,
            not_stuck,
            sends_secrets,
            remarks,
            target: _,
            action: _,
            outcome: _,
        } = self;
        secrets.hide(uri);
        for text in sends_secrets.iter_mut().chain(remarks) {
            secrets.hide(text);
        }
        let lists = secrets.lists_with_one(changes.iter().map(|it| (&*it.path, &it.want)));
        for change in changes.iter_mut().chain(not_stuck) {
            let is_beside_secret = list_of(&change.path).is_some_and(|list| lists.contains(list));
            if is_beside_secret && change.have.as_ref().is_some_and(Value::is_string) {
                change.have = Some(HIDDEN.into());
            }
            secrets.hide(&mut change.path);
            secrets.hide_in_pair(&mut change.have, &mut change.want);
        }
        for warning in warnings {
            secrets.hide(&mut warning.path);
            secrets.hide_in_message(&mut warning.message);
        }
        for skipped in not_compared {
            secrets.hide(&mut skipped.path);
        }
        for equivalent in same.iter_mut().flatten().chain(learned) {
            secrets.hide(&mut equivalent.path);
            secrets.hide_in_pair(&mut equivalent.have, &mut equivalent.want);
        }
        for request in requests.iter_mut().flatten() {
            secrets.hide(&mut request.uri);
            secrets.hide_in(&mut request.body);
        }
        if let Some(configs) = configs {
            configs.hide(secrets);
        }
        if let Some(error) = error {
            secrets.hide_in_message(error);
        }
    }
}

fn outcome(state: &State) -> Option<Outcome> {
    match state {
        State::Waiting => None,
        State::Unneeded | State::Written | State::Confirmed => Some(Outcome::Applied),
        State::NotStuck { .. } => Some(Outcome::NotStuck),
        State::InDoubt(_) => Some(Outcome::Unknown),
        State::Failed(_) => Some(Outcome::Failed),
        State::Skipped(_) => Some(Outcome::Skipped),
    }
}
