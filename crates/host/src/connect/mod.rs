//! A run's sessions with its targets, and working on many resources at once.

mod live;
pub(crate) mod parallel;
mod read;
mod reminders;
mod sent;
mod session;
pub(crate) mod state;

use std::collections::BTreeMap;

use serde::Serialize;

pub(crate) use self::read::Reading;
pub(crate) use self::sent::{SentSecrets, Standing};
use self::session::Session;
use crate::Options;
use crate::manifest::{Entry, EntryId, Manifest, PerEntry, PerTarget, Target, TargetId};
use crate::vendor::Connection;

/// Targets that are worked on at the same time.
pub(crate) const TARGETS_AT_ONCE: usize = 16;

/// Something that concerns a whole target.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// The target's name.
    pub target: String,
    /// One sentence.
    pub message: String,
    /// Whether something failed, such as saving the configuration.
    pub is_error: bool,
}

impl Note {
    pub(crate) fn remark(target: &Target, message: String) -> Self {
        Self { target: target.name.clone(), message, is_error: false }
    }

    pub(crate) fn error(target: &Target, message: String) -> Self {
        Self { target: target.name.clone(), message, is_error: true }
    }
}

/// It logs out of its targets when it is dropped.
pub(crate) struct Run<'m> {
    pub manifest: &'m Manifest,
    /// The manifest's entries, and then those that are pruned.
    pub entries: PerEntry<Entry>,
    pub options: Options,
    pub sessions: PerTarget<Session<'m>>,
    known: live::Known,
}

impl<'m> Run<'m> {
    pub(crate) fn new(manifest: &'m Manifest, options: Options) -> Self {
        let sessions = manifest
            .targets
            .iter()
            .map(|it| Session::new(it, &options, &manifest.secrets))
            .collect();
        Self {
            manifest,
            entries: manifest.entries.clone(),
            options,
            sessions,
            known: live::Known::default(),
        }
    }

    pub(crate) fn target(&self, target: TargetId) -> &Target {
        &self.manifest.targets[target]
    }

    pub(crate) fn target_of(&self, entry: EntryId) -> &Target {
        self.target(self.entries[entry].target)
    }

    pub(crate) fn connection(&self, target: TargetId) -> trueup_sdk::Result<&dyn Connection> {
        self.sessions[target].connection()
    }

    pub(crate) fn by_target(
        &self,
        entries: impl Iterator<Item = EntryId>,
    ) -> PerTarget<Vec<EntryId>> {
        let mut by_target = self.sessions.map(|_| Vec::new());
        for entry in entries {
            by_target[self.entries[entry].target].push(entry);
        }
        by_target
    }

    /// Works on entries in parallel, within each target's limit, and keeps their order.
    pub(crate) fn on_each<R: Send>(
        &self,
        entries: &[EntryId],
        work: impl Fn(EntryId) -> R + Sync,
    ) -> Vec<R> {
        let targets: Vec<_> = entries.iter().map(|it| self.entries[*it].target).collect();
        let results = parallel::Results::new(entries.len());
        on_targets(&targets, &|target, positions| {
            let work = |job: usize| results.put(positions[job], work(entries[positions[job]]));
            parallel::for_each(positions.len(), self.target(target).readers, &work);
        });
        results.in_order()
    }

    /// Adds the plugins' notes to `own`, and hides every known secret.
    pub(crate) fn notes(&self, own: Vec<Note>) -> Vec<Note> {
        let mut notes = Vec::new();
        for (target, session) in self.manifest.targets.iter().zip(self.sessions.iter()) {
            notes.extend(session.take_notes().into_iter().map(|it| Note::remark(target, it)));
        }
        notes.extend(own);
        for note in &mut notes {
            self.manifest.secrets.hide_in_message(&mut note.message);
        }
        notes
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        parallel::map(&self.sessions, TARGETS_AT_ONCE, Session::close);
    }
}

/// Gives `work` each target with the positions at which it stands in `targets`, several at a time.
fn on_targets(targets: &[TargetId], work: &(dyn Fn(TargetId, &[usize]) + Sync)) {
    let mut positions = BTreeMap::<_, Vec<_>>::new();
    for (position, target) in targets.iter().enumerate() {
        positions.entry(*target).or_default().push(position);
    }
    let jobs = Vec::from_iter(positions);
    parallel::for_each(jobs.len(), TARGETS_AT_ONCE, &|job| work(jobs[job].0, &jobs[job].1));
}
