//! What the benchmarks run: inputs of any size, each with its command and its right answer.

mod shapes;
mod vendors;

use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde::Deserialize;
use serde::de::IgnoredAny;
pub use shapes::SHAPES;
pub use vendors::WORKLOADS;

/// One element in this many has drifted.
pub const DRIFT_ONE_IN: usize = 100;

/// One vendor's documents around many elements.
pub struct Workload {
    /// Its name in reports.
    pub name: &'static str,
    /// The plugin that compares it.
    pub plugin: &'static str,
    /// What is done with it.
    pub task: Task,
    /// What is wanted and the reply, with `@` where the elements go.
    frames: [&'static str; 2],
    element: Element,
    is_shuffled: bool,
    changes_in_a_hundred: usize,
}

/// An element as it is wanted, and as the device has it.
type Element = fn(index: usize, has_drifted: bool, &mut Rng) -> [String; 2];

/// The command that a workload is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// `trueup diff`.
    Diff,
    /// `trueup diff --show-requests`.
    Requests,
    /// `trueup validate`, of a manifest in YAML.
    Validate,
    /// `trueup plan`, through the `instant` plugin.
    Plan,
    /// The same with `--prune`.
    Prune,
    /// `trueup compare`, of two files in the vendor's own language.
    Compare,
}

impl Workload {
    const fn new(
        name: &'static str,
        plugin: &'static str,
        frames: [&'static str; 2],
        element: Element,
    ) -> Self {
        let (task, is_shuffled, changes_in_a_hundred) = (Task::Diff, true, 1);
        Self { name, plugin, task, frames, element, is_shuffled, changes_in_a_hundred }
    }

    /// Writes what is wanted and the reply into `folder`. The same size gives the same bytes.
    pub fn write(&self, elements: usize, folder: &Path) -> std::io::Result<[PathBuf; 2]> {
        let mut rng = Rng::with_seed(1);
        let mut order: Vec<_> = (0..elements).collect();
        rng.shuffle(&mut order);
        let made: Vec<_> = (0..elements)
            .map(|at| (self.element)(at, order[at] % DRIFT_ONE_IN == 0, &mut rng))
            .collect();
        if self.is_shuffled {
            rng.shuffle(&mut order);
        } else {
            order.sort_unstable();
        }
        let wanted: Vec<_> = made.iter().map(|[wanted, _]| &**wanted).collect();
        let live: Vec<_> = order.iter().map(|at| &*made[*at][1]).collect();

        let (format, between) = match self.task {
            Task::Compare => ("conf", "\n"),
            _ if self.frames[0].starts_with('{') => ("json", ","),
            _ => ("yaml", "\n"),
        };
        let paths = ["want", "have"]
            .map(|side| folder.join(format!("{}-{elements}-{side}.{format}", self.name)));
        std::fs::write(&paths[0], self.frames[0].replace('@', &wanted.join(between)))?;
        std::fs::write(&paths[1], self.frames[1].replace('@', &live.join(between)))?;
        Ok(paths)
    }

    /// The changes that a right answer lists.
    pub fn changes(&self, elements: usize) -> usize {
        (elements.div_ceil(DRIFT_ONE_IN) * self.changes_in_a_hundred).min(elements)
    }

    /// Checks what its command printed as JSON. A wrong answer is not worth timing.
    pub fn check(&self, elements: usize, output: &str) -> Result<(), String> {
        self.judge(elements, output).map_err(|fault| format!("{}: {fault}", self.name))
    }

    fn judge(&self, elements: usize, output: &str) -> Result<(), Box<dyn std::error::Error>> {
        if self.task == Task::Validate {
            let Report::<usize> { resources } = serde_json::from_str(output)?;
            return if resources == 1 { Ok(()) } else { Err("its resource was not read".into()) };
        }
        let Report::<Vec<Compared>> { resources } = serde_json::from_str(output)?;
        let found: usize = resources.iter().map(|resource| resource.changes.len()).sum();
        if found != self.changes(elements) {
            return Err(format!("found {found} changes, not {}", self.changes(elements)).into());
        }
        let deleted = resources.iter().filter(|it| it.action == "delete").count();
        if self.task == Task::Prune && deleted != elements.div_ceil(DRIFT_ONE_IN) {
            return Err(format!("it would prune {deleted} resources").into());
        }
        if output.contains(shapes::PASSWORD) {
            return Err("it shows a secret".into());
        }
        if self.task == Task::Requests && resources.iter().all(|it| it.requests.is_empty()) {
            return Err("there is no request".into());
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Report<T> {
    resources: T,
}

#[derive(Deserialize)]
struct Compared {
    action: String,
    changes: Vec<IgnoredAny>,
    #[serde(default)]
    requests: Vec<IgnoredAny>,
}
