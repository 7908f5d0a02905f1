//! A manifest that puts back what an apply changes.
//!
//! It is made before the first write, when it has to cover every write that is due. Afterwards it
//! is narrowed to those that were made, and records what each was seen to leave.

mod reversal;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::json;
use trueup_doc::Problem;
use trueup_sdk::Action;

use self::reversal::Reversal;
use super::Export;
use super::file::replace_file_holding;
use crate::connect::{Note, Run};
use crate::manifest::{Entry, EntryId};
use crate::plan::{Planned, State};
use crate::source;
use crate::uri::loose_path;

const TITLE: &str = "Undoes an apply by trueup. Apply it together with the manifest that has the targets, and no other.";

pub(crate) struct Undo {
    reversals: Vec<Reversal>,
    /// For each entry, a sentence for each thing that is not restored.
    losses: Vec<(EntryId, String)>,
    errors: Vec<Note>,
}

impl Undo {
    /// Reads what is about to change.
    pub(crate) fn new(run: &Run<'_>, planned: &Planned) -> Self {
        let mut undo = Self { reversals: Vec::new(), losses: Vec::new(), errors: Vec::new() };
        let writes: Vec<_> = planned.writes().collect();
        let mut devices = run.manifest.targets.map(|_| None);
        for (target, _) in run.by_target(planned.writes()).with_ids().filter(|it| !it.1.is_empty())
        {
            match run.connection(target).and_then(|connection| connection.identity()) {
                Ok(device) => devices[target] = device,
                Err(error) => {
                    let message = format!("cannot tell which device this is: {error}");
                    undo.errors.push(Note::error(run.target(target), message));
                }
            }
        }

        let deleted = run.entries.iter().filter(|entry| entry.resource.is_absent);
        let deleted =
            deleted.map(|it| (it.origin, loose_path(&it.resource.location.uri))).collect();
        let reversed = run.read_each_afresh(&writes, |entry, reading| {
            let device = &devices[run.entries[entry].target];
            reversal::reverse(run, (entry, &planned.steps[entry]), reading?, device, &deleted)
        });
        for (&entry, reversed) in writes.iter().zip(reversed) {
            match reversed {
                Ok((reversal, lost)) => {
                    undo.reversals.extend(reversal);
                    undo.losses.extend(lost.into_iter().map(|lost| (entry, lost)));
                }
                Err(error) => {
                    let message =
                        format!("cannot record {}: {error}", run.entries[entry].resource.uri);
                    undo.errors.push(Note::error(run.target_of(entry), message));
                }
            }
        }
        undo.spare_for_protected(run, planned);
        undo
    }

    /// Takes down what these entries want, now that their live values are known.
    pub(crate) fn note_live_values(
        &mut self,
        run: &Run<'_>,
        entries: &[EntryId],
    ) -> Result<(), String> {
        let entries: HashSet<_> = entries.iter().collect();
        for reversal in self.reversals.iter_mut().filter(|it| entries.contains(&it.entry)) {
            let resource = run.resolved(reversal.entry)?;
            let subject = run.subject(run.entries[reversal.entry].target, &resource);
            reversal.undoes.wanted = Some(reversal::wanted(subject)?.into());
        }
        Ok(())
    }

    /// Drops the writes that were not made, and reads what the others left.
    pub(crate) fn narrow(&mut self, run: &Run<'_>, planned: &Planned) {
        let state = |entry: EntryId| &planned.steps[entry].state;
        let is_made = |entry| matches!(state(entry), State::Confirmed | State::NotStuck { .. });
        let may_be_made = |entry| is_made(entry) || matches!(state(entry), State::InDoubt(_));
        self.reversals.retain(|it| may_be_made(it.entry));
        self.losses.retain(|(entry, _)| may_be_made(*entry));
        // A write that is in doubt may yet land, so what it has left so far says nothing.
        let made: Vec<_> = self.reversals.iter_mut().filter(|it| is_made(it.entry)).collect();
        reversal::record_what_is_left(run, &planned.steps, made);
    }

    pub(crate) fn export(&self, run: &Run<'_>) -> Export {
        let reversals = without_repeats(run, &self.reversals);
        let by_entry: HashMap<_, _> = reversals.iter().map(|it| (it.entry, *it)).collect();
        let mut resources = Vec::new();
        for reversal in reversals {
            let mut keys = reversal.keys.clone();
            let needed = dependencies(run, reversal, &by_entry);
            if !needed.is_empty() {
                keys.insert("depends_on".into(), json!(needed));
            }
            // What a replacement leaves is not what its delete does, so it cannot be checked.
            if !keys.contains_key("replace") {
                keys.insert("undoes".into(), json!(reversal.undoes));
            }
            resources.push(keys.into());
        }

        let mut notes = self.errors.clone();
        for (entry, why) in &self.losses {
            let message =
                format!("cannot fully restore {}: {why}", run.entries[*entry].resource.uri);
            notes.push(Note::remark(run.target_of(*entry), message));
        }
        for note in &mut notes {
            run.manifest.secrets.hide(&mut note.message);
        }
        Export::new(TITLE, resources, notes)
    }

    /// A protected resource stays once it is created, so what it lies in or needs must stay too.
    fn spare_for_protected(&mut self, run: &Run<'_>, planned: &Planned) {
        let undone: HashSet<_> = self.reversals.iter().map(|it| it.entry).collect();
        let stays =
            |entry: &EntryId| run.entries[*entry].resource.is_protected && !undone.contains(entry);
        let mut pending: Vec<_> = planned.writes().filter(stays).collect();
        let mut needed = HashSet::new();
        while let Some(entry) = pending.pop() {
            pending.extend(planned.steps[entry].needs.iter().filter(|need| needed.insert(**need)));
        }
        let is_spared =
            |it: &mut Reversal| needed.contains(&it.entry) && it.undoes.action == Action::Create;
        for spared in self.reversals.extract_if(.., is_spared) {
            let why = "a protected resource needs it, so it is not deleted again";
            self.losses.push((spared.entry, why.into()));
        }
    }
}

/// Between two creates or two deletes, a stated dependency holds in reverse too.
fn dependencies<'r>(
    run: &'r Run<'_>,
    reversal: &Reversal,
    all: &HashMap<EntryId, &Reversal>,
) -> Vec<&'r str> {
    let Entry { target, depends_on, .. } = &run.entries[reversal.entry];
    let action = reversal.undoes.action;
    let is_alike = |other: &&EntryId| {
        let has_same_action = all.get(*other).is_some_and(|it| it.undoes.action == action);
        action != Action::Update && has_same_action && run.entries[**other].target == *target
    };
    depends_on
        .iter()
        .filter(is_alike)
        .map(|other| run.entries[*other].resource.whole_uri())
        .collect()
}

/// Leaves out what would be managed twice: a resource that two entries created, and a deleted
/// child that its deleted parent brings back inline.
fn without_repeats<'r>(run: &Run<'_>, reversals: &'r [Reversal]) -> Vec<&'r Reversal> {
    let mut recreated = HashMap::new();
    for reversal in reversals.iter().filter(|it| it.undoes.action == Action::Delete) {
        let Entry { origin, resource, .. } = &run.entries[reversal.entry];
        recreated.insert((*origin, &resource.location.id), reversal.declared(run));
    }
    let mut removed = HashSet::new();
    let is_needed = |reversal: &&Reversal| {
        let Entry { origin, resource, .. } = &run.entries[reversal.entry];
        let backend = run.target_of(reversal.entry).vendor.backend();
        let mut parents =
            resource.location.parents().iter().filter_map(|id| recreated.get(&(*origin, id)));
        let is_inline = parents.any(|parent| {
            matches!(backend.overlaps(parent, &[reversal.declared(run)])[..], [Ok(Some(_))])
        });
        let is_repeated = reversal.undoes.action == Action::Create
            && !removed.insert((*origin, &resource.location.id));
        !is_inline && !is_repeated
    };
    reversals.iter().filter(is_needed).collect()
}

/// An undo file that this run made, and so may replace.
pub(crate) struct UndoFile {
    path: PathBuf,
    text: String,
}

impl UndoFile {
    /// After a failed apply, such a file holds the only record of what that apply overwrote. So
    /// one that has anything in it is never replaced.
    pub(crate) fn create(path: &Path, undo: &Export) -> Result<Self, Problem> {
        let mut file = Self { path: path.to_owned(), text: String::new() };
        if !file.replace(undo)? {
            return Err(Self::exists_already(path));
        }
        Ok(file)
    }

    pub(crate) fn exists_already(path: &Path) -> Problem {
        let problem = Problem::new("nothing was written, because this undo file exists already");
        problem.at(&source::name(path), None).help("give it another name")
    }

    /// The error is a clause that says why not.
    pub(crate) fn update(&mut self, undo: &Export) -> Result<(), String> {
        match self.replace(undo) {
            Ok(true) => Ok(()),
            Ok(false) => Err("something else has changed it".into()),
            Err(problem) => Err(problem.message),
        }
    }

    /// Returns whether the file was still this run's.
    fn replace(&mut self, undo: &Export) -> Result<bool, Problem> {
        let text = undo.text_for(&self.path)?;
        let is_own = replace_file_holding(&self.path, &self.text, &text)?;
        self.text = text;
        Ok(is_own)
    }
}
