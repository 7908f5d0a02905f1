//! A plan, and what can be done with it.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use trueup_sdk::ErrorKind;

use crate::connect::{Note, Run, TARGETS_AT_ONCE, parallel};
use crate::export::{self, Undo, UndoFile};
use crate::manifest::EntryId;
use crate::plan::{self, Assessment, FlatWrite, Intent, Planned, State, Step};
use crate::source;
use crate::{Error, Export, Manifest, Options, Problem, Report, SavedPlan, apply};

/// What has to change. It stays logged in to its targets until it is applied or dropped.
pub struct Plan<'m> {
    run: Run<'m>,
    planned: Planned,
    report: Report,
}

impl Manifest {
    /// Reads every resource and compares it. This never writes.
    ///
    /// A resource that cannot be read is an error in the report, and the others are still read.
    pub fn plan(&self, options: Options) -> Plan<'_> {
        let mut run = Run::new(self, options);
        let planned = plan::plan(&mut run);
        let report = Report::of_run(&run, &planned);
        Plan { run, planned, report }
    }
}

impl Plan<'_> {
    /// What was found.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Whether [`apply`](Self::apply) would send anything. It would not if there are no changes,
    /// or if errors hold them all back.
    pub fn would_write(&self) -> bool {
        let holds = apply::Holds::new(&self.run, &self.planned);
        let is_free = |entry: EntryId| {
            holds.on_step(&self.run.entries[entry], &self.planned.steps[entry]).is_none()
        };
        let mut unfinished =
            self.planned.leftovers.with_ids().filter(|(_, it)| !it.tasks.is_empty());
        self.planned.writes().any(is_free)
            || unfinished.any(|(target, _)| holds.on_target(target).is_none())
    }

    /// Has each target check its writes without making them. The verdicts become the report's notes.
    pub fn validate(&mut self) {
        let mut by_target = self.run.by_target(self.planned.writes());
        by_target.retain(|entries| !entries.is_empty());
        let notes = parallel::map(&by_target, TARGETS_AT_ONCE, |it| self.validate_on(it)).concat();
        self.planned.notes.extend(self.run.notes(notes));
        self.report.notes.clone_from(&self.planned.notes);
    }

    /// `entries` are the writes of one target.
    fn validate_on(&self, entries: &[EntryId]) -> Vec<Note> {
        let (run, id) = (&self.run, self.run.entries[entries[0]].target);
        let target = run.target(id);
        // What waits for another write cannot be checked before it.
        let is_whole = |step: &Step| !step.is_pending() && !step.is_half_of_replacement;
        let checked: Vec<_> =
            entries.iter().copied().filter(|it| is_whole(&self.planned.steps[*it])).collect();
        let waiting = (checked.len() < entries.len()).then(|| {
            format!(
                "writes that wait for others were not checked: {}",
                entries.len() - checked.len()
            )
        });
        let mut fresh = run.assess_afresh(&checked);
        let mut writes = Vec::new();
        for assessment in &mut fresh {
            if let Intent::Unknown(error) = &assessment.step.intent {
                return vec![Note::error(target, error.clone())];
            }
            writes.extend(assessment.write.take().map(FlatWrite::with_trees));
        }
        match run.connection(id).and_then(|connection| connection.validate(&writes)) {
            Ok(notices) => {
                let accepted = "the target accepts the writes that it checked".into();
                let messages =
                    notices.into_iter().map(|it| it.message).chain(waiting).chain([accepted]);
                messages.map(|message| Note::remark(target, message)).collect()
            }
            Err(error) if error.kind == ErrorKind::Unsupported => {
                vec![Note::remark(target, error.message)]
            }
            Err(error) => {
                vec![Note::error(target, Assessment::without_secrets(error.message, &fresh))]
            }
        }
    }

    /// The writes as commands in each vendor's own language, with secrets hidden. Lines that start
    /// with `#` name the targets.
    pub fn commands(&self) -> Result<Vec<String>, Error> {
        let (run, mut lines) = (&self.run, Vec::new());
        for (target, writes) in run.by_target(self.planned.writes()).with_ids() {
            let target = run.target(target);
            lines.extend(writes.first().map(|_| format!("# {}", target.name)));
            for entry in writes {
                let mut write = self.planned.shown_write(run, *entry);
                for request in &mut write.requests {
                    run.manifest.secrets.hide_in(&mut request.body);
                }
                let commands = target.vendor.backend().commands(&write);
                let commands = commands.map_err(|it| {
                    Problem::new(
                        run.manifest
                            .secrets
                            .hidden(&format!("{}: {}: {it}", target.name, write.location.uri)),
                    )
                })?;
                lines.extend(commands.iter().map(|it| run.manifest.secrets.hidden(it)));
            }
        }
        Ok(lines)
    }

    /// The plan as it can be kept in a file, if it has no errors.
    pub fn save(&self) -> SavedPlan {
        let writes = export::saved_writes(&self.run, &self.planned);
        SavedPlan::new(self.run.manifest, &self.run.options, &self.report, writes)
    }

    /// Cuts this plan down to the writes of a saved one. If any of them is no longer just what
    /// is needed, all become errors that say what moved, and nothing is left to apply.
    pub fn confine_to(&mut self, saved: &SavedPlan) {
        export::confine(&self.run, &mut self.planned, saved);
        self.report = Report::of_run(&self.run, &self.planned);
    }

    /// Fails if [`apply_with_undo`](Self::apply_with_undo) would refuse this file, so that nobody
    /// is asked to approve in vain.
    pub fn check_undo_file(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        if self.would_write() && source::has_content(path.as_ref()) {
            return Err(UndoFile::exists_already(path.as_ref()).into());
        }
        Ok(())
    }

    /// Reads what is about to change, and makes a manifest that puts it back.
    /// [`apply_with_undo`](Self::apply_with_undo) also narrows it to what then happens.
    pub fn undo(&self) -> Export {
        Undo::new(&self.run, &self.planned).export(&self.run)
    }

    /// Makes the planned changes, and reads them back.
    ///
    /// A target whose plan has an error gets no write, unless the options say to keep going. Each
    /// resource is read again just before it is written, and is left alone if it would now need a
    /// change that the plan did not show. After a failure, what depends on it is skipped, and
    /// nothing more is deleted there.
    pub fn apply(mut self) -> Report {
        apply::hold_back(&self.run, &mut self.planned);
        self.report = Report::default();
        write(&self.run, &mut self.planned, None);
        Report::of_run(&self.run, &self.planned)
    }

    /// As [`apply`](Self::apply), but first writes a manifest that puts things back, and in the
    /// end narrows that to the writes that were made. `show` gets it before the first write.
    ///
    /// An error means that nothing was sent: the file has something in it already, or could not
    /// be made whole.
    pub fn apply_with_undo(
        mut self,
        path: impl AsRef<Path>,
        show: impl FnOnce(&Export),
    ) -> Result<Report, Error> {
        apply::hold_back(&self.run, &mut self.planned);
        let undo = Undo::new(&self.run, &self.planned);
        let first = undo.export(&self.run);
        show(&first);
        if first.has_errors() {
            let message = "nothing was written, because the undo file would be incomplete";
            return Err(Problem::new(message).into());
        }
        let file = UndoFile::create(path.as_ref(), &first)?;

        self.report = Report::default();
        let (run, kept) = (&self.run, Mutex::new((undo, file)));
        let note_in_undo = |entries: &[EntryId]| {
            let (undo, file) = &mut *kept.lock().unwrap_or_else(PoisonError::into_inner);
            undo.note_live_values(run, entries)?;
            file.update(&undo.export(run))
        };
        write(run, &mut self.planned, Some(&note_in_undo));
        let (mut undo, mut file) = kept.into_inner().unwrap_or_else(PoisonError::into_inner);
        undo.narrow(run, &self.planned);
        let fault = file.update(&undo.export(run)).err();
        if let (Some(fault), Some(target)) = (fault, self.run.manifest.targets.first()) {
            let name = source::name(path.as_ref());
            let message = format!("{name} is not narrowed to what was written: {fault}");
            self.planned.notes.push(Note::error(target, message));
        }
        Ok(Report::of_run(&self.run, &self.planned))
    }
}

fn write(run: &Run<'_>, planned: &mut Planned, undo: Option<apply::NoteInUndo<'_>>) {
    let notes = apply::apply(run, planned, undo);
    planned.notes.retain(|note| note.is_error);
    planned.notes.extend(run.notes(notes));
    // Only reading back can tell what the service made of a write.
    for step in planned.steps.iter_mut() {
        if !matches!(step.state, State::NotStuck { .. }) && !step.findings.lessons.all.is_empty() {
            step.findings.lessons.all.clear();
        }
    }
}
