//! A `trueup sim` process.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::tools::command;

/// Serves until it is dropped.
pub(crate) struct Simulator {
    process: Child,
    /// Its certificate file goes with this folder, since a killed process leaves it.
    _temporary: TempDir,
    /// Its first line: JSON that works as a manifest's target.
    pub target: String,
}

impl Simulator {
    /// `adjust` may add flags.
    pub(crate) fn start(
        trueup: &Path,
        vendor: &str,
        adjust: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Self> {
        let (temporary, mut serve) = (tempfile::tempdir()?, command(trueup));
        serve.args(["sim", vendor]).env("TMPDIR", temporary.path()).stdout(Stdio::piped());
        let process = adjust(&mut serve).spawn()?;
        let mut simulator = Self { process, _temporary: temporary, target: String::new() };
        let output = simulator.process.stdout.take();
        let first_line = output.and_then(|output| BufReader::new(output).lines().next());
        simulator.target = first_line.context("the simulator did not start")??;
        Ok(simulator)
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        drop(self.process.kill().and_then(|()| self.process.wait()));
    }
}
