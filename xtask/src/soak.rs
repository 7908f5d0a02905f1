//! Builds `trueup` and `trueup-soak`, and runs one against the other.

use anyhow::Result;

use crate::tools::{self, cargo, command, target_folder};

/// What fits in CI, on a debug build.
const SEEDS_IN_CI: u64 = 100;
const SEEDS_IN_FULL: u64 = 10_000;
/// A seed spends most of its time waiting.
const JOBS: &str = "14";

#[derive(clap::Args)]
pub(crate) struct Seeds {
    /// How many seeds to run
    #[arg(long, default_value_t = SEEDS_IN_FULL)]
    seeds: u64,
    /// The first of them
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// Instead, run this one seed, and print its manifest and every request
    #[arg(long, value_name = "SEED", conflicts_with_all = ["seeds", "from"])]
    replay: Option<u64>,
}

pub(crate) fn run(Seeds { seeds, from, replay }: &Seeds) -> Result<()> {
    tools::run(&mut cargo("build --locked --release --package trueup --package trueup-soak"))?;
    match replay {
        Some(seed) => soak("release", &format!("--from {seed} --seeds 1 --verbose")),
        None => soak("release", &format!("--from {from} --seeds {seeds}")),
    }
}

pub(crate) fn in_full() -> Result<()> {
    run(&Seeds { seeds: SEEDS_IN_FULL, from: 0, replay: None })
}

/// With the binaries that the tests have just used.
pub(crate) fn briefly() -> Result<()> {
    soak("debug", &format!("--seeds {SEEDS_IN_CI}"))
}

fn soak(folder: &str, arguments: &str) -> Result<()> {
    let folder = target_folder().join(folder);
    let mut soak = command(folder.join("trueup-soak"));
    soak.arg(folder.join("trueup")).args(["--jobs", JOBS]);
    tools::run(soak.args(arguments.split(' ')))
}
