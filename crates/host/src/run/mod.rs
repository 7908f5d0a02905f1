//! A run against live targets: plan and apply, or import.

mod apply;
mod import;
mod order;
mod parallel;
mod plan;
mod prune;
mod read;
mod read_back;
mod rollout;
mod session;
mod undo;

pub use plan::Plan;

use self::read::Reading;
use self::session::Session;
use crate::assess::{Assessment, Assessor, Depth};
use crate::manifest::{Entry, Manifest, Resource, Target};
use crate::{Note, Options, Report, ResourceReport};

/// Targets that are worked on at the same time.
const TARGETS_AT_ONCE: usize = 16;

struct Run<'m> {
    manifest: &'m Manifest,
    /// The manifest's entries, and then those that are pruned.
    entries: Vec<Entry>,
    options: Options,
    sessions: Vec<Session<'m>>,
}

impl<'m> Run<'m> {
    fn new(manifest: &'m Manifest, options: Options) -> Self {
        let sessions = manifest
            .targets
            .iter()
            .map(|it| Session::new(it, &options, &manifest.secrets))
            .collect();
        Self { manifest, entries: manifest.entries.clone(), options, sessions }
    }

    fn target(&self, entry: usize) -> &Target {
        &self.manifest.targets[self.entries[entry].target]
    }

    /// Works on the entries of each target, several targets at a time. `work` gives a result for
    /// each entry, and those keep their order.
    fn on_targets<R: Send>(
        &self,
        entries: &[usize],
        work: impl Fn(usize, &[usize]) -> Vec<R> + Sync,
    ) -> Vec<R> {
        let by_target = self.by_target(entries.iter().copied());
        let busy: Vec<_> = (0..by_target.len()).filter(|it| !by_target[*it].is_empty()).collect();
        let mut results = parallel::map(&busy, TARGETS_AT_ONCE, |target| {
            work(*target, &by_target[*target]).into_iter()
        });
        let next =
            |entry: &usize| results[busy.binary_search(&self.entries[*entry].target).ok()?].next();
        entries.iter().filter_map(next).collect()
    }

    fn by_target(&self, entries: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut by_target = vec![Vec::new(); self.sessions.len()];
        entries.for_each(|entry| by_target[self.entries[entry].target].push(entry));
        by_target
    }

    /// Works on entries in parallel, within each target's limit, and keeps their order.
    fn on_each<R: Send>(&self, entries: &[usize], work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        self.on_targets(entries, |target, entries| {
            parallel::map(entries, self.manifest.targets[target].readers, |entry| work(*entry))
        })
    }

    /// Reads entries, in bulk where that pays, and keeps their order.
    fn read_each<R: Send>(
        &self,
        entries: &[usize],
        work: impl Fn(usize, Reading) -> R + Sync,
    ) -> Vec<R> {
        self.on_targets(entries, |target, entries| {
            let resources: Vec<_> = entries.iter().map(|it| &*self.entries[*it].resource).collect();
            self.read_all(target, &resources, |at, reading| work(entries[at], reading))
        })
    }

    fn assessor<'a>(&'a self, target: usize, resource: &'a Resource) -> Assessor<'a> {
        let vendor = &self.manifest.targets[target].vendor;
        Assessor { vendor, resource, options: &self.options, secrets: &self.manifest.secrets }
    }

    /// Reads one entry with a request of its own, and compares it.
    fn assess(&self, entry: usize, depth: Depth) -> Assessment {
        let Entry { target, resource, .. } = &self.entries[entry];
        self.compare(*target, resource, &self.read(*target, resource), depth)
    }

    fn compare(
        &self,
        target: usize,
        resource: &Resource,
        reading: &Reading,
        depth: Depth,
    ) -> Assessment {
        let assessor = self.assessor(target, resource);
        let mut assessment = match reading {
            Ok((have, live)) => assessor.assess(have.as_ref(), live, depth),
            Err(error) => assessor.failed(error.clone()),
        };
        assessment.report.target = Some(self.manifest.targets[target].name.clone());
        assessment
    }

    /// The ids that a live resource refers to.
    fn references(&self, target: usize, resource: &Resource, reading: &Reading) -> Vec<String> {
        match reading {
            Ok((Some(have), live)) => self.assessor(target, resource).references(have, live),
            _ => Vec::new(),
        }
    }

    /// Adds the plugins' notes, and hides every known secret.
    fn report(&self, mut resources: Vec<ResourceReport>, notes: Vec<Note>) -> Report {
        for resource in &mut resources {
            resource.requests.take_if(|_| !self.options.show_requests);
            resource.hide(&self.manifest.secrets);
        }
        Report { resources, notes: self.notes(notes), ..Report::default() }
    }

    fn notes(&self, own: Vec<Note>) -> Vec<Note> {
        let sessions = self.manifest.targets.iter().zip(&self.sessions);
        let plugins = sessions.flat_map(|(target, it)| {
            it.take_notes().into_iter().map(|message| note(target, message, false))
        });
        let mut notes: Vec<_> = plugins.chain(own).collect();
        notes.iter_mut().for_each(|note| self.manifest.secrets.hide(&mut note.message));
        notes
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        parallel::map(&self.sessions, TARGETS_AT_ONCE, Session::close);
    }
}

fn note(target: &Target, message: String, is_error: bool) -> Note {
    Note { target: target.name.clone(), message, is_error }
}

/// A target's error may echo any body that went with the request.
fn without_secrets<'a>(
    mut message: String,
    sent: impl IntoIterator<Item = &'a Assessment>,
) -> String {
    sent.into_iter().for_each(|assessment| assessment.secrets.hide(&mut message));
    message
}
