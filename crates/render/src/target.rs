//! A report, target by target: the outline that every format follows.

use std::collections::HashMap;

use trueup_host::{Action, Note, Report, ResourceReport, Unfinished};

/// All that a report says about one target.
#[derive(Default)]
pub(super) struct Target<'r> {
    /// `None` in an offline diff.
    pub name: Option<&'r str>,
    pub resources: Vec<&'r ResourceReport>,
    pub unmanaged: Vec<&'r str>,
    pub unfinished: Vec<&'r Unfinished>,
    pub notes: Vec<&'r Note>,
}

/// The headings of a summary table. In lower case, they are also the words of the page's filter.
pub(super) const COLUMNS: [&str; 7] =
    ["Create", "Update", "Delete", "Error", "Warning", "Unmanaged", "Unchanged"];

pub(super) type Counts = [usize; COLUMNS.len()];

impl Target<'_> {
    pub(super) fn title(&self) -> &str {
        self.name.unwrap_or("offline")
    }

    /// One number for each of [`COLUMNS`].
    pub(super) fn counts(&self) -> Counts {
        let count = |action| self.resources.iter().filter(|it| it.action == action).count();
        [
            count(Action::Create),
            count(Action::Update) + self.unfinished.len(),
            count(Action::Delete),
            count(Action::Error) + self.notes.iter().filter(|note| note.is_error).count(),
            self.resources.iter().map(|resource| resource.warnings.len()).sum(),
            self.unmanaged.len(),
            count(Action::None),
        ]
    }
}

pub(super) fn totals(targets: &[Target]) -> Counts {
    let add = |sum: Counts, counts: Counts| std::array::from_fn(|at| sum[at] + counts[at]);
    targets.iter().map(Target::counts).fold(Counts::default(), add)
}

pub(super) fn word(action: Action) -> &'static str {
    match action {
        Action::Create => "create",
        Action::Update => "update",
        Action::Delete => "delete",
        Action::None => "unchanged",
        _ => "error",
    }
}

/// What a reviewer can least afford to miss comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    Error,
    Delete,
    Update,
    Create,
    /// Unchanged, but with a warning or thanks to a learned rule.
    Doubt,
    Unmanaged,
    Routine,
}

impl Urgency {
    pub(super) fn of(resource: &ResourceReport) -> Self {
        match resource.action {
            Action::Delete => Self::Delete,
            Action::Update => Self::Update,
            Action::Create => Self::Create,
            Action::None if resource.warnings.is_empty() && resource.learned.is_empty() => {
                Self::Routine
            }
            Action::None => Self::Doubt,
            _ => Self::Error,
        }
    }
}

/// In order of first appearance. A target may have no resource: only a scope, or only a note.
pub(super) fn targets(report: &Report) -> Vec<Target<'_>> {
    let (mut targets, mut positions) = (Vec::<Target>::new(), HashMap::new());
    let mut position = |targets: &mut Vec<_>, name| {
        *positions.entry(name).or_insert_with(|| {
            targets.push(Target { name, ..Target::default() });
            targets.len() - 1
        })
    };
    for resource in &report.resources {
        let at = position(&mut targets, resource.target.as_deref());
        targets[at].resources.push(resource);
    }
    for unmanaged in &report.unmanaged {
        let at = position(&mut targets, Some(&*unmanaged.target));
        targets[at].unmanaged.push(&unmanaged.uri);
    }
    for unfinished in &report.unfinished {
        let at = position(&mut targets, Some(&*unfinished.target));
        targets[at].unfinished.push(unfinished);
    }
    for note in &report.notes {
        let at = position(&mut targets, Some(&*note.target));
        targets[at].notes.push(note);
    }
    targets
}
