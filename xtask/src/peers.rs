//! Checks against software that others wrote: the vendors' clients, mocks and validators.

use std::process::Stdio;

use anyhow::Result;

use crate::simulator::Simulator;
use crate::tools::{self, cargo, command, python_environment, root, target_folder};

/// Runs `xtask/peers/VENDOR/check.py` beside a fresh simulator.
pub(crate) fn run(vendor: &str) -> Result<()> {
    eprintln!("== Peers: {vendor}");
    let (folder, scratch) =
        (root().join("xtask/peers").join(vendor), target_folder().join("peers").join(vendor));
    let bin = python_environment(vendor, &folder.join("requirements.txt"))?;
    std::fs::create_dir_all(&scratch)?;
    tools::run(&mut cargo("build --package trueup"))?;
    let trueup = target_folder().join("debug/trueup");

    let simulator = Simulator::start(&trueup, vendor, |serve| serve)?;

    let path = std::env::var_os("PATH").unwrap_or_default();
    let path =
        std::env::join_paths(std::iter::once(bin.clone()).chain(std::env::split_paths(&path)))?;
    let mut check = command(bin.join("python"));
    check.arg("check.py").current_dir(folder).env("PATH", path).stdin(Stdio::null());
    tools::run(
        check
            .env("TRUEUP_TARGET", &simulator.target)
            .env("TRUEUP", trueup)
            .env("TRUEUP_PEERS_DIR", scratch),
    )
}
