//! A plan, and what can be done with it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use trueup_engine::form::escape_placeholders;
use trueup_sdk::boundary::operation;
use trueup_sdk::{ErrorKind, Notice};

use super::order::{Order, order};
use super::rollout::roll_out;
use super::{Run, TARGETS_AT_ONCE, note, parallel, prune, undo, without_secrets};
use crate::assess::{Assessment, Depth};
use crate::manifest::{Entry, Scope};
use crate::written::SavedWrite;
use crate::{
    Action, Event, Export, Manifest, Note, Options, Outcome, Report, ResourceReport, SavedPlan,
    Warning,
};

/// What has to change. It stays logged in to its targets until it is applied or dropped.
pub struct Plan<'m> {
    run: Run<'m>,
    planned: AllPlanned,
    order: Order,
    report: Report,
}

/// What a plan keeps of an assessment. The write is made again from a fresh read.
pub(super) struct Planned {
    /// With secrets that no rule knows still in it, so that changes can be told apart.
    pub report: ResourceReport,
    /// The ids that the write refers to, and on a target with scopes those that `have` does.
    pub references: Vec<String>,
    pub live_references: Vec<String>,
    /// For a delete, the configuration that goes.
    deleted: Value,
}

/// By entry. Boxed, because a large estate's would otherwise be copied from list to list.
type AllPlanned = Vec<Box<Planned>>;

impl From<Assessment> for Planned {
    fn from(Assessment { report, references, deleted, .. }: Assessment) -> Self {
        Self { report, references, live_references: Vec::new(), deleted }
    }
}

impl Manifest {
    /// Reads every resource and compares it. This never writes.
    ///
    /// A resource that cannot be read is an error in the report, and the others go on.
    pub fn plan(&self, options: Options) -> Plan<'_> {
        let mut run = Run::new(self, options);
        let scopes = prune::scopes_by_target(self);
        let mut planned = assess_all(&run, &scopes);
        let survey = prune::survey(&run, &scopes, &planned);
        for (entry, its_plan) in survey.pruned {
            run.entries.push(entry);
            planned.push(its_plan);
        }

        let references: Vec<_> = planned.iter().map(|it| &*it.references).collect();
        let order = order(&run.entries, &references);
        let report =
            Report { unmanaged: survey.unmanaged, ..run.report(reports(&planned), survey.notes) };
        Plan { run, planned, order, report }
    }
}

fn reports(planned: &AllPlanned) -> Vec<ResourceReport> {
    planned.iter().map(|it| it.report.clone()).collect()
}

fn assess_all(run: &Run<'_>, scopes: &[Vec<&Scope>]) -> AllPlanned {
    let (total, done) = (run.entries.len(), AtomicUsize::new(0));
    run.read_each(&Vec::from_iter(0..total), |entry, reading| {
        let Entry { target, resource, .. } = &run.entries[entry];
        let mut planned = Planned::from(run.compare(*target, resource, &reading, Depth::Steps));
        if !scopes[*target].is_empty() {
            planned.live_references = run.references(*target, resource, &reading);
        }
        run.options.emit(Event::Read { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
        Box::new(planned)
    })
}

impl Plan<'_> {
    /// What was found.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Has each target check its writes without making them. The verdicts become the report's notes.
    pub fn validate(&mut self) {
        let mut by_target = self.run.by_target(self.writes());
        by_target.retain(|entries| !entries.is_empty());
        let notes = parallel::map(&by_target, TARGETS_AT_ONCE, |it| self.validate_on(it)).concat();
        self.report.notes.extend(self.run.report(Vec::new(), notes).notes);
    }

    /// `entries` are the writes of one target.
    fn validate_on(&self, entries: &[usize]) -> Vec<Note> {
        let (run, index) = (&self.run, self.run.entries[entries[0]].target);
        let target = &run.manifest.targets[index];
        let mut fresh = run.on_each(entries, |entry| run.assess(entry, Depth::Steps));
        if let Some(error) = fresh.iter().find_map(|fresh| fresh.report.error.clone()) {
            return vec![note(target, error, true)];
        }
        let writes: Vec<_> = fresh.iter_mut().filter_map(|fresh| fresh.write.take()).collect();
        match run.sessions[index].call::<Vec<Notice>>(operation::VALIDATE, &writes) {
            Ok(notices) => (notices.into_iter().map(|notice| notice.message))
                .chain(["the target accepts the writes that it checked".into()])
                .map(|message| note(target, message, false))
                .collect(),
            Err(error) => vec![note(
                target,
                without_secrets(error.message, &fresh),
                error.kind != ErrorKind::Unsupported,
            )],
        }
    }

    /// The plan as it can be kept in a file.
    pub fn save(&self) -> SavedPlan {
        let writes =
            (0..self.planned.len()).filter(|entry| self.planned[*entry].report.action.is_write());
        let writes = writes.map(|entry| self.saved_write(entry)).collect();
        SavedPlan::new(&self.run.manifest.sources, &self.run.options, self.report.summary(), writes)
    }

    /// Cuts this plan down to the writes of a saved one. If any of them is no longer just what
    /// is needed, all become errors that say what moved, and nothing is left to apply.
    pub fn confine_to(&mut self, saved: &SavedPlan) {
        let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
        // Last first, so that popping takes the writes to one URI before the unchanged, in order.
        let (writes, others): (Vec<_>, Vec<_>) =
            (0..self.planned.len()).partition(|it| self.planned[*it].report.action.is_write());
        for entry in writes.into_iter().chain(others).rev() {
            let SavedWrite { target, uri, .. } = self.saved_write(entry);
            by_name.entry((target, uri)).or_default().push(entry);
        }
        let (mut reviewed, mut notes) = (HashMap::new(), Vec::new());
        for write in &saved.resources {
            match by_name.get_mut(&(write.target.clone(), write.uri.clone())).and_then(Vec::pop) {
                Some(entry) => {
                    reviewed.insert(entry, write.moves(&self.saved_write(entry)));
                    self.planned[entry]
                        .report
                        .warnings
                        .extend(write.unchecked_paths().map(not_checked));
                }
                None => notes.push(Note {
                    target: write.target.clone(),
                    message: format!(
                        "the saved plan is stale: {} is no longer in its manifests or scopes",
                        write.uri
                    ),
                    is_error: true,
                }),
            }
        }
        let is_stale = !notes.is_empty() || reviewed.values().any(|moves| !moves.is_empty());
        for (entry, planned) in self.planned.iter_mut().enumerate() {
            confine(&mut planned.report, reviewed.get(&entry), is_stale);
        }
        self.report.resources = self.run.report(reports(&self.planned), Vec::new()).resources;
        self.report.notes.extend(notes);
    }

    /// Reads what is about to change, and makes a manifest that puts it back.
    pub fn undo(&self) -> Export {
        undo::undo(&self.run, &self.writes().collect::<Vec<_>>(), &self.order)
    }

    /// Makes the planned changes, and reads them back.
    ///
    /// Each resource is read again just before it is written, and is left alone if it would now
    /// need a change that the plan did not show. What depends on a failed resource is skipped.
    pub fn apply(self) -> Report {
        let found = self.planned.into_iter().map(|it| it.report).collect();
        let mut applied = roll_out(&self.run, &self.order, found);
        applied.notes.splice(0..0, self.report.notes.into_iter().filter(|note| note.is_error));
        Report { unmanaged: self.report.unmanaged, ..applied }
    }

    fn writes(&self) -> impl Iterator<Item = usize> {
        self.order
            .sequence
            .iter()
            .copied()
            .filter(|entry| self.planned[*entry].report.action.is_write())
    }

    fn saved_write(&self, entry: usize) -> SavedWrite {
        let (mut report, secrets) =
            (self.planned[entry].report.clone(), &self.run.manifest.secrets);
        report.hide(secrets);
        let saved = |mut value: Value| {
            secrets.hide_in(&mut value);
            escape_placeholders(&mut value);
            value
        };
        SavedWrite {
            target: self.run.target(entry).name.clone(),
            url: self.run.target(entry).settings.url.clone(),
            uri: report.uri,
            action: json!(report.action),
            changes: report.changes.iter().map(|change| saved(json!(change))).collect(),
            requests: report
                .requests
                .iter()
                .flatten()
                .map(|request| saved(json!(request)))
                .collect(),
            deletes: saved(self.planned[entry].deleted.clone()),
            contents: report.contents,
        }
    }
}

fn not_checked(path: &str) -> Warning {
    let message = "it holds a secret, so the saved plan cannot tell if its live value has moved";
    Warning { code: "not-checked".into(), path: path.into(), message: message.into() }
}

/// `moves` is `None` for a resource that the saved plan does not write.
fn confine(found: &mut ResourceReport, moves: Option<&Vec<String>>, is_stale: bool) {
    match moves {
        Some(_) if found.action == Action::Error => {}
        Some(moves) if !moves.is_empty() => {
            let message = format!(
                "the saved plan is stale: {}; nothing was written, so plan again",
                moves.join("; ")
            );
            found.fail_with(Outcome::Skipped, message);
        }
        Some(_) if is_stale => {
            found.fail_with(Outcome::Skipped, "not written, because the saved plan is stale".into())
        }
        None if found.action.is_write() => {
            (found.action, found.requests) = (Action::None, Some(Vec::new()));
            found.changes.clear();
            let message = "it is not in sync, but the saved plan does not write it".into();
            found.warnings.push(Warning::of_resource("not-in-plan", message));
        }
        _ => {}
    }
}
