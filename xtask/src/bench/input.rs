//! A workload on disk, and what a process spends on it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use tempfile::TempDir;
use trueup_benches::{Task, Workload};

use super::build::{Build, yardstick};
use crate::tools::{self, command};

pub(crate) struct Input {
    pub workload: &'static Workload,
    pub elements: usize,
    pub bytes: f64,
    folder: TempDir,
    /// Within the folder, so that no count depends on where that is.
    files: [OsString; 2],
}

/// A program and its arguments.
pub(crate) type Words = Vec<OsString>;

/// The runs of one command.
#[derive(Default)]
pub(crate) struct Runs {
    cpu_ms: Vec<f64>,
    peak_bytes: Vec<f64>,
}

impl Input {
    pub(crate) fn new(workload: &'static Workload, elements: usize) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let paths = workload.write(elements, folder.path())?;
        let bytes = (paths[0].metadata()?.len() + paths[1].metadata()?.len()) as f64;
        let files = paths.map(|path| path.file_name().unwrap_or_default().to_owned());
        Ok(Self { workload, elements, bytes, folder, files })
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A program that takes the two files.
    pub(crate) fn given_to(&self, program: impl IntoIterator<Item = PathBuf>) -> Words {
        program.into_iter().map(Into::into).chain(self.files.clone()).collect()
    }

    /// The command that the workload is for.
    pub(crate) fn trueup(&self, build: &Build) -> Words {
        let ([want, have], plugin) = (self.files.clone(), self.workload.plugin.into());
        let instant: [OsString; 2] = ["--plugin-path".into(), build.instant_plugin().into()];
        let (name, arguments): (_, Words) = match self.workload.task {
            Task::Diff => ("diff", vec![have, "--plugin".into(), plugin]),
            Task::Requests => {
                ("diff", vec![have, "--plugin".into(), plugin, "--show-requests".into()])
            }
            Task::Validate => ("validate", Vec::new()),
            Task::Compare => ("compare", vec![have, "--plugin".into(), plugin]),
            Task::Plan => ("plan", instant.into()),
            Task::Prune => {
                let limit = format!("--max-prune={}", self.elements);
                ("plan", [instant, ["--prune".into(), limit.into()]].concat())
            }
        };
        [vec![build.trueup().into(), name.into(), "--format=json".into(), want], arguments].concat()
    }

    /// Runs a command once more, and notes what it spent.
    pub(crate) fn run(&self, words: &Words, runs: &mut Runs) -> Result<()> {
        let mut measure = command(yardstick("measure"));
        let spent = tools::output(measure.current_dir(self.folder()).arg(OUTPUT).args(words))?;
        let (cpu_ms, peak_bytes) = spent.trim().split_once(' ').context("nothing was measured")?;
        runs.cpu_ms.push(cpu_ms.parse()?);
        runs.peak_bytes.push(peak_bytes.parse()?);
        Ok(())
    }

    /// The same for `trueup`, whose first answer is checked.
    pub(crate) fn run_checked(&self, words: &Words, runs: &mut Runs) -> Result<()> {
        self.run(words, runs)?;
        if runs.cpu_ms.len() == 1 { self.check(&self.output()?) } else { Ok(()) }
    }

    /// What the last command printed.
    pub(super) fn output(&self) -> Result<String> {
        Ok(std::fs::read_to_string(self.folder().join(OUTPUT))?)
    }

    pub(super) fn check(&self, output: &str) -> Result<()> {
        self.workload.check(self.elements, output).map_err(Error::msg)
    }
}

const OUTPUT: &str = "output";

impl Runs {
    /// User and system time together.
    pub(crate) fn cpu_ms(&self) -> f64 {
        median(self.cpu_ms.clone())
    }

    pub(crate) fn peak_bytes(&self) -> f64 {
        median(self.peak_bytes.clone())
    }

    /// Taken run by run, so that a change in the machine's load cancels out.
    pub(crate) fn cpu_over(&self, other: &Self) -> f64 {
        median(self.cpu_ms.iter().zip(&other.cpu_ms).map(|(ours, theirs)| ours / theirs).collect())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
