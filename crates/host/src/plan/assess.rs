//! One resource against what is live: the engine's findings, and the plugin's requests.

use serde_json::Value;
use trueup_doc::{Doc, PENDING};
use trueup_engine::inspect::{LEARNED, Lesson, Sending, UncheckedSecret};
use trueup_engine::{self as engine, Diff, Finding, HIDDEN, Verdict};
use trueup_sdk::{self as sdk, Live, References};

use super::describe::Described;
use super::requests::{FlatWrite, plan_write};
use super::step::has_pending;
use super::{
    Change, Equivalent, Findings, Intent, Lessons, Losses, NotCompared, Step, Warning, brief,
    describe, watch,
};
use crate::Options;
use crate::connect::{Reading, Run, SentSecrets, Standing};
use crate::manifest::{
    EntryId, IfAbsent, Resource, Spec, TargetId, locate, located, make_resource,
};
use crate::secrets::Secrets;
use crate::vendor::Vendor;

const NOT_EXISTING: &str =
    "it does not exist, and `state: existing` never creates it; check its name";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Findings,
    /// The findings after a write, when secrets have been rotated.
    ReadBack,
    /// Also the requests of a write.
    Steps,
}

/// A resource, with all that is needed to compare it.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub vendor: &'a Vendor,
    pub resource: &'a Resource,
    pub options: &'a Options,
    /// Gains the secrets that the comparison meets.
    pub secrets: &'a Secrets,
    /// `None` if there is no target.
    pub sent: Option<&'a SentSecrets>,
}

#[derive(Default)]
pub(crate) struct Assessment {
    pub step: Step,
    pub write: Option<FlatWrite>,
    /// The values of secret fields, however short. An error that follows may echo them.
    pub secrets: Secrets,
    /// The wanted secrets that cannot be compared.
    pub unchecked: Vec<UncheckedSecret>,
}

impl Run<'_> {
    pub(crate) fn subject<'a>(&'a self, target: TargetId, resource: &'a Resource) -> Subject<'a> {
        let vendor = &self.target(target).vendor;
        let sent = Some(&self.sessions[target].sent);
        Subject { vendor, resource, options: &self.options, secrets: &self.manifest.secrets, sent }
    }

    pub(crate) fn locate(&self, target: TargetId, spec: Spec) -> Result<Resource, String> {
        locate(spec, &self.target(target).vendor, &self.manifest.secrets)
    }

    pub(crate) fn make_resource(&self, target: TargetId, keys: &Value) -> Result<Resource, String> {
        make_resource(keys, &self.target(target).vendor, &self.manifest.secrets)
    }

    /// Compares an entry, with its live values filled in.
    pub(crate) fn assess(
        &self,
        entry: EntryId,
        reading: &Result<Reading, String>,
        depth: Depth,
    ) -> Assessment {
        let (target, written) = (self.entries[entry].target, &self.entries[entry].resource);
        let mut assessment = match self.resolved(entry) {
            Ok(resource) => assess(self.subject(target, &resource), reading, depth),
            Err(error) => assess(self.subject(target, written), &Err(error), depth),
        };
        if written.later.is_none() && assessment.step.is_pending() {
            assessment.step.intent = Intent::Unknown(format!(
                "it has the text {PENDING}, which only stands for a live value; \
                 use the manifest that this was rendered from"
            ));
        }
        assessment
    }

    /// Reads entries again, and works out their writes.
    pub(crate) fn assess_afresh(&self, entries: &[EntryId]) -> Vec<Assessment> {
        self.read_each_afresh(entries, |entry, reading| self.assess(entry, &reading, Depth::Steps))
    }
}

/// A failure becomes the step's intent.
pub(crate) fn assess(
    subject: Subject<'_>,
    reading: &Result<Reading, String>,
    depth: Depth,
) -> Assessment {
    let mut assessment = Assessment::default();
    let intent = reading.as_ref().map_err(String::clone);
    let intent = intent.and_then(|reading| compare(subject, reading, depth, &mut assessment));
    assessment.step.intent =
        intent.unwrap_or_else(|error| Intent::Unknown(assessment.secrets.hidden(&error)));
    assessment
}

impl Assessment {
    /// A target's error may echo any body that went with the request.
    pub(crate) fn without_secrets<'a>(
        mut message: String,
        sent: impl IntoIterator<Item = &'a Self>,
    ) -> String {
        for assessment in sent {
            assessment.secrets.hide_in_message(&mut message);
        }
        message
    }
}

fn compare(
    subject: Subject<'_>,
    Reading { have, live }: &Reading,
    depth: Depth,
    assessment: &mut Assessment,
) -> Result<Intent, String> {
    let have = have.as_ref();
    if have.is_none_or(|have| have.root().is_null())
        && !subject.resource.location.common.is_container
    {
        match subject.resource.if_absent {
            IfAbsent::Create => {}
            IfAbsent::Fail => return Err(NOT_EXISTING.into()),
            IfAbsent::Skip => {
                assessment.step.findings.is_skipped = true;
                assessment.step.findings.remarks.push("it does not exist, and is skipped".into());
                return Ok(Intent::Keep);
            }
        }
    }
    if subject.resource.has_hidden_secret && subject.sent.is_some() {
        return Err(format!(
            "a secret here is the text {HIDDEN}; write `${{env:NAME}}` in its place"
        ));
    }
    let adjusted = watch::adjust(subject, have, live)?;
    let subject =
        Subject { resource: adjusted.resource.as_ref().unwrap_or(subject.resource), ..subject };
    assessment.step.findings.warnings = adjusted.warnings;
    let unhealthy = live.unhealthy.as_ref().filter(|_| !subject.resource.is_absent);
    let mut options = subject.engine_options(depth);
    options.force_update = unhealthy.is_some();
    // The whole location is a copy, which most resources never need.
    let mut resource = subject.engine_resource(&subject.resource.location.common);
    resource.uri = &subject.resource.location.uri;
    resource.context = live.context.as_deref().unwrap_or(resource.context);
    let diff_with = |options| {
        subject
            .vendor
            .engine
            .diff(&resource, have.map(Doc::root), options)
            .map_err(|it| it.to_string())
    };
    let mut diff = diff_with(options)?;
    let due = if depth == Depth::Steps {
        due_secrets(subject, &diff.unchecked)
    } else {
        DueSecrets::default()
    };
    let has_no_other_reason = diff.action == engine::Action::None;
    if has_no_other_reason && !(due.changed.is_empty() && due.unnoted.is_empty()) {
        options.force_update = true;
        diff = diff_with(options)?;
    }
    let Diff { action, findings: found, flat_body: body, secrets, unchecked, .. } = diff;
    assessment.unchecked = unchecked;
    for secret in &secrets {
        assessment.secrets.add(secret);
        subject.secrets.trace(secret);
    }

    let findings = &mut *assessment.step.findings;
    if subject.options.show_configs {
        findings.configs = Some(Box::new(subject.configs(&subject.location(live), have)?));
    }
    let may_learn = depth != Depth::Findings || subject.options.learn;
    if may_learn && have.is_some() && action != engine::Action::Create {
        let all = Lesson::of(&found);
        if !all.is_empty() {
            findings.lessons = Lessons { uri: subject.resource.location.uri.clone(), all };
        }
    }
    for finding in found {
        add_finding(subject, findings, finding);
    }
    findings.is_only_to_be_sure =
        has_no_other_reason && due.changed.is_empty() && !due.unnoted.is_empty();
    findings.unnoted_secrets = due.unnoted;
    for path in due.changed {
        findings.not_compared.retain(|skipped| skipped.path != path);
        let (have, want) = (Some(HIDDEN.into()), Some(HIDDEN.into()));
        findings.changes.push(Change { path, have, want, is_reorder: false });
    }
    findings.warnings.extend(unhealthy.map(|why| Warning::of_resource("unhealthy", why.clone())));
    findings.warnings.extend(live.notices.iter().map(warning));
    let (intent, action) = match action {
        engine::Action::Create => (Intent::Create, sdk::Action::Create),
        engine::Action::Update => (Intent::Update, sdk::Action::Update),
        engine::Action::Delete => (Intent::Delete, sdk::Action::Delete),
        _ => return Ok(Intent::Keep),
    };
    if depth != Depth::Steps {
        return Ok(intent);
    }

    let mut change = sdk::Change::default();
    change.location = subject.location(live);
    change.options.clone_from(&subject.resource.options);
    change.action = action;
    if intent == Intent::Update && unhealthy.is_none() {
        change.paths = findings.changes.iter().map(|it| it.path.clone()).collect();
        change.paths.extend(findings.unnoted_secrets.iter().cloned());
    }
    if intent == Intent::Delete
        && let Some(have) = have
    {
        let Described { config, secrets, .. } =
            describe::whole(subject, have, live, sdk::Purpose::Undo).unwrap_or_default();
        let contents = live.contents.clone();
        findings.losses = Some(Box::new(Losses { config, contents, secrets }));
    }
    assessment.write = Some(plan_write(subject, change, have.map(Doc::root), body, findings)?);
    Ok(intent)
}

/// The paths of the secrets that have to be sent.
#[derive(Default)]
struct DueSecrets {
    changed: Vec<String>,
    unnoted: Vec<String>,
}

fn due_secrets(subject: Subject<'_>, unchecked: &[UncheckedSecret]) -> DueSecrets {
    let mut due = DueSecrets::default();
    for secret in unchecked {
        match subject.sent.map(|sent| sent.standing(&subject.resource.location.id, secret)) {
            Some(Standing::Changed) => due.changed.push(secret.path.clone()),
            Some(Standing::NoNote) => due.unnoted.push(secret.path.clone()),
            Some(Standing::Sent) | None => {}
        }
    }
    due
}

fn add_finding(subject: Subject<'_>, findings: &mut Findings, finding: Finding) {
    let is_reorder = finding.is_reorder();
    let Finding { path, verdict, mut have, mut want, reason, why, .. } = finding;
    match verdict {
        Verdict::NotUpdatable => {
            findings.has_sure_fixed_difference |= !want.as_ref().is_some_and(has_pending);
            let why = why.map(|why| format!(". {why}")).unwrap_or_default();
            subject.secrets.hide_in_pair(&mut have, &mut want);
            let [have, want] = [have, want].map(|value| brief(value.as_ref()));
            let message = format!("{have} cannot be updated to {want}{why}");
            findings.warnings.push(Warning { code: Warning::NOT_UPDATABLE.into(), path, message });
        }
        Verdict::NotCompared => {
            let why = if subject.options.explain { why } else { None };
            findings.not_compared.push(NotCompared { path, reason, why });
        }
        Verdict::Same => {
            let list = if reason == LEARNED { &mut findings.learned } else { &mut findings.same };
            list.push(Equivalent {
                path,
                have,
                want,
                rule: reason,
                reason: why.unwrap_or_default(),
            });
        }
        _ => findings.changes.push(Change { path, have, want, is_reorder }),
    }
}

impl Subject<'_> {
    /// The resource's location, with what the read added to it.
    pub(crate) fn location(&self, live: &Live) -> sdk::Location {
        let mut location = self.resource.location.whole();
        location.context = live.context.clone().unwrap_or(location.context);
        location
    }

    pub(crate) fn references(&self, reading: &Reading) -> Result<References, String> {
        let Some(have) = &reading.have else { return Ok(References::default()) };
        let location = self.location(&reading.live);
        Ok(self.vendor.backend().references(&location, &have.root().to_value())?)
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
        resource.query = self.resource.query.as_deref();
        resource
    }

    pub(super) fn engine_options(&self, depth: Depth) -> engine::Options {
        let location = &self.resource.location;
        let mut options = engine::Options::default();
        options.keeps_body_flat = true;
        options.explain = self.options.explain;
        options.rotate_secrets = self.options.rotate_secrets && depth != Depth::ReadBack;
        options.allows_holes = self.resource.lacks_secrets;
        let is_half_made = || self.sent.is_some_and(|sent| sent.is_half_made(&location.id));
        if self.resource.sends_secrets_only_to_create
            && !self.options.rotate_secrets
            && !is_half_made()
        {
            options.sending = Sending::OnlyToCreate;
        } else if self.sent.is_some() {
            options.sending = Sending::WithEachWrite;
        }
        options.body = (depth == Depth::Steps).then(|| engine_form(location.common.update));
        options
    }
}

pub(super) fn warning(notice: &sdk::Notice) -> Warning {
    Warning::of_resource(&notice.code, notice.message.clone())
}

fn engine_form(form: sdk::BodyForm) -> engine::BodyForm {
    match form {
        sdk::BodyForm::Changes => engine::BodyForm::Changes,
        sdk::BodyForm::Wanted => engine::BodyForm::Wanted,
        _ => engine::BodyForm::Whole,
    }
}
