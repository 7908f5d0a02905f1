//! One resource against what is live: the engine's findings as a report, and the plugin's steps.

use serde_json::Value;
use trueup_engine::inspect::{LEARNED, Lesson};
use trueup_engine::{self as engine, Body, Diff, Doc, Finding, Verdict};
use trueup_sdk::boundary::operation;
use trueup_sdk::{self as sdk, Live, Steps};

use crate::Options;
use crate::manifest::Resource;
use crate::plugin::Vendor;
use crate::report::{
    Action, Change, Equivalent, NotCompared, Request, ResourceReport, Warning, brief,
};
use crate::secrets::Secrets;
use crate::written::Lessons;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Findings,
    /// The findings after a write, when secrets have been rotated.
    ReadBack,
    /// Also the requests of a write.
    Steps,
}

pub(crate) struct Assessor<'a> {
    pub vendor: &'a Vendor,
    pub resource: &'a Resource,
    pub options: &'a Options,
    /// Gains the secrets that the comparison meets.
    pub secrets: &'a Secrets,
}

#[derive(Default)]
pub(crate) struct Assessment {
    pub report: ResourceReport,
    /// The write, with its secrets in clear.
    pub write: Option<sdk::Write>,
    /// The ids that the write refers to.
    pub references: Vec<String>,
    /// For a delete, the configuration that goes.
    pub deleted: Value,
    /// The values of secret fields, however short. An error that follows may echo them.
    pub secrets: Secrets,
}

impl Assessor<'_> {
    /// `live` is what the read said besides `have`. A failure ends up in the report.
    pub(crate) fn assess(&self, have: Option<&Doc>, live: &Live, depth: Depth) -> Assessment {
        let mut assessment = self.empty();
        if let Err(error) = self.fill(&mut assessment, have, live, depth) {
            assessment.report.fail(assessment.secrets.hidden(&error));
        }
        assessment
    }

    pub(crate) fn failed(&self, error: String) -> Assessment {
        let mut assessment = self.empty();
        assessment.report.fail(error);
        assessment
    }

    fn empty(&self) -> Assessment {
        let report = ResourceReport {
            uri: self.resource.uri.clone(),
            same: self.options.explain.then(Vec::new),
            requests: Some(Vec::new()),
            ..ResourceReport::default()
        };
        Assessment { report, ..Assessment::default() }
    }

    fn fill(
        &self,
        assessment: &mut Assessment,
        have: Option<&Doc>,
        live: &Live,
        depth: Depth,
    ) -> Result<(), String> {
        let location = self.location(live);
        let unhealthy = live.unhealthy.as_ref().filter(|_| !self.resource.is_absent);
        let mut options = self.engine_options(&location, depth);
        options.force_update = unhealthy.is_some();
        let diff =
            self.vendor.engine.diff(&self.engine_resource(&location), have.map(Doc::root), options);
        let Diff { action, findings, body, secrets, .. } =
            diff.map_err(|problem| problem.to_string())?;
        for secret in &secrets {
            assessment.secrets.add(secret);
            self.secrets.trace(secret);
        }

        let report = &mut assessment.report;
        if self.options.show_configs {
            report.configs = Some(Box::new(self.configs(&location, have)?));
        }
        if have.is_some()
            && action != engine::Action::Create
            && (depth != Depth::Findings || self.options.learn)
        {
            report.lessons = Lessons { uri: location.uri.clone(), all: Lesson::of(&findings) };
        }
        findings.into_iter().for_each(|finding| self.add_finding(report, finding));
        report.warnings.extend(unhealthy.map(|why| Warning::of_resource("unhealthy", why.clone())));
        report.warnings.extend(live.notices.iter().map(warning));
        let (reported, action) = match action {
            engine::Action::Create => (Action::Create, sdk::Action::Create),
            engine::Action::Update => (Action::Update, sdk::Action::Update),
            engine::Action::Delete => (Action::Delete, sdk::Action::Delete),
            _ => return Ok(()),
        };
        report.action = reported;
        if depth != Depth::Steps {
            return Ok(());
        }
        if let Some(have) = have.filter(|_| action == sdk::Action::Delete) {
            assessment.report.contents.clone_from(&live.contents);
            assessment.deleted =
                self.describe_whole(have, live).map(|it| it.config).unwrap_or_default();
        }
        let mut change = sdk::Change::default();
        (change.location, change.options, change.action) =
            (location, self.resource.options.clone(), action);
        change.have = have.map(|have| have.root().to_value()).unwrap_or_default();
        self.add_steps(assessment, change, body)
    }

    /// Asks for the steps twice: for the body to send, and for the one to show.
    fn add_steps(
        &self,
        assessment: &mut Assessment,
        mut change: sdk::Change,
        body: Option<Body>,
    ) -> Result<(), String> {
        let mut without_secrets = None;
        if let Some(body) = body {
            (change.form, change.body) = (sdk_form(body.form), body.value);
            without_secrets = Some(body.shown).filter(|shown| *shown != change.body);
        }
        let steps: Steps = self.vendor.call(operation::STEPS, &change)?;
        if steps.requests.is_empty() && self.resource.query.is_some() {
            return Err("only the result of `config_query` differs, so there is nothing to send; check the query".into());
        }
        let shown = match without_secrets {
            Some(body) => {
                change.body = body;
                self.vendor.call(operation::STEPS, &change)?
            }
            None => steps.clone(),
        };
        let requests = shown.requests.into_iter().map(|it| Request {
            method: it.method,
            uri: it.uri,
            body: it.body,
        });
        assessment.report.requests = Some(requests.collect());
        assessment.report.warnings.extend(steps.notices.iter().map(warning));

        let mut write = sdk::Write::default();
        (write.location, write.options) = (change.location, change.options);
        (write.action, write.requests) = (change.action, steps.requests);
        (assessment.write, assessment.references) = (Some(write), steps.references);
        Ok(())
    }

    /// The resource's location, with what the read added to it.
    pub(crate) fn location(&self, live: &Live) -> sdk::Location {
        let mut location = self.resource.location.clone();
        location.context = live.context.clone().unwrap_or(location.context);
        location
    }

    pub(crate) fn engine_resource<'r>(
        &'r self,
        location: &'r sdk::Location,
    ) -> engine::Resource<'r> {
        let mut resource = located(location);
        resource.is_absent = self.resource.is_absent;
        resource.config = self.resource.config.as_ref().map(|config| config.node());
        resource.rules = self.resource.rules.clone();
        resource.placements = self.resource.placements.clone();
        resource.query = self.resource.query.as_ref();
        resource
    }

    pub(crate) fn engine_options(&self, location: &sdk::Location, depth: Depth) -> engine::Options {
        let mut options = engine::Options::default();
        options.explain = self.options.explain;
        options.rotate_secrets = self.options.rotate_secrets && depth != Depth::ReadBack;
        options.body = (depth == Depth::Steps).then(|| engine_form(location.update));
        options
    }

    fn add_finding(&self, report: &mut ResourceReport, finding: Finding) {
        let Finding { path, verdict, mut have, mut want, reason, why, .. } = finding;
        match verdict {
            Verdict::NotUpdatable => {
                let why = why.map(|why| format!(". {why}")).unwrap_or_default();
                self.secrets.hide_in_pair(&mut have, &mut want);
                let [have, want] = [have, want].map(|value| brief(value.as_ref()));
                let message = format!("{have} cannot be updated to {want}{why}");
                report.warnings.push(Warning {
                    code: Warning::NOT_UPDATABLE.into(),
                    path,
                    message,
                });
            }
            Verdict::NotCompared => {
                report.not_compared.push(NotCompared {
                    path,
                    reason,
                    why: why.filter(|_| self.options.explain),
                });
            }
            Verdict::Same => {
                let list = if reason == LEARNED {
                    &mut report.learned
                } else {
                    report.same.get_or_insert_default()
                };
                list.push(Equivalent {
                    path,
                    have,
                    want,
                    rule: reason,
                    reason: why.unwrap_or_default(),
                });
            }
            _ => report.changes.push(Change { path, have, want, is_reorder: reason == "order" }),
        }
    }
}

/// A resource with nothing but its location.
pub(crate) fn located(location: &sdk::Location) -> engine::Resource<'_> {
    let mut resource = engine::Resource::default();
    resource.uri = &location.uri;
    resource.method = &location.method;
    resource.model_path = &location.model_path;
    resource.is_container = location.is_container;
    resource.context = &location.context;
    resource
}

fn warning(notice: &sdk::Notice) -> Warning {
    Warning::of_resource(&notice.code, notice.message.clone())
}

fn engine_form(form: sdk::BodyForm) -> engine::BodyForm {
    match form {
        sdk::BodyForm::Changes => engine::BodyForm::Changes,
        sdk::BodyForm::Wanted => engine::BodyForm::Wanted,
        _ => engine::BodyForm::Whole,
    }
}

fn sdk_form(form: engine::BodyForm) -> sdk::BodyForm {
    match form {
        engine::BodyForm::Changes => sdk::BodyForm::Changes,
        engine::BodyForm::Wanted => sdk::BodyForm::Wanted,
        _ => sdk::BodyForm::Whole,
    }
}
