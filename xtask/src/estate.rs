//! Whole plans of many pools on simulated BIG-IPs: requests, time and memory.

mod ansible;
mod site;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

pub(crate) use self::site::Measured;
use self::site::Site;
use crate::tools::{self, cargo, target_folder};

const POOLS: usize = 5000;
const TARGETS: usize = 40;
const LATENCY: Duration = Duration::from_millis(50);
const POOLS_FOR_ANSIBLE: usize = 500;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Part {
    Plans,
    Ansible,
}

/// One clean run of each tool over the same pools on the same simulator.
pub(crate) struct AgainstAnsible {
    pub pools: usize,
    pub trueup: Measured,
    pub ansible: Measured,
}

/// Prints a table, and fails if a verdict is wrong or a requirement is missed.
pub(crate) fn run(only: Option<Part>) -> Result<()> {
    let (trueup, mut all_hold) = (build()?, true);
    println!("| Clean plan of | Logins | Requests | Time | CPU | Memory | Verdict | Required |");
    println!("|---|--:|--:|--:|--:|--:|---|---|");
    let mut row = |what: String, it: &Measured, required: &str, holds: bool| {
        all_hold &= holds && it.is_right;
        println!(
            "| {what} | {} | {} | {:.2} s | {:.3} s | {:.0} MB | {} | {required}{} |",
            it.logins,
            it.requests,
            it.time.as_secs_f64(),
            it.cpu.as_secs_f64(),
            it.peak_bytes as f64 / 1e6,
            if it.is_right { "right" } else { "WRONG" },
            if holds { "" } else { ": MISSED" },
        );
    };
    if only != Some(Part::Ansible) {
        let site = Site::start(&trueup, 1, POOLS, Duration::ZERO)?;
        let all = site.plan(POOLS)?;
        let holds = all.logins == 1 && all.requests <= 120;
        row(format!("{POOLS} pools"), &all, "1 login, 120 requests", holds);
        let two = site.plan(2)?;
        row("2 of those".into(), &two, "8 requests", two.requests <= 8);
        drop(site);

        let fleet = Site::start(&trueup, TARGETS, POOLS, LATENCY)?.plan(POOLS)?;
        let holds = fleet.time < Duration::from_secs(60) && fleet.peak_bytes < 1_000_000_000;
        let what = format!("{TARGETS} targets of {POOLS} pools, {LATENCY:?} latency");
        row(what, &fleet, "60 s, 1 GB", holds);
    }
    if only != Some(Part::Plans) {
        let AgainstAnsible { pools, trueup, ansible } = against_ansible(&trueup)?;
        row(format!("{pools} pools, in Ansible"), &ansible, "", true);
        let ratio = ansible.cpu.div_duration_f64(trueup.cpu);
        let required = format!("200 times less CPU; it is {ratio:.0}");
        row(format!("{pools} pools"), &trueup, &required, ratio >= 200.0);
    }
    ensure!(all_hold, "a verdict is wrong, or a requirement is missed");
    Ok(())
}

/// Measures a release build of trueup beside Ansible's `bigip_pool` with `aggregate`, which it
/// installs with pip.
pub(crate) fn against_ansible(trueup: &Path) -> Result<AgainstAnsible> {
    let pools = POOLS_FOR_ANSIBLE;
    let site = Site::start(trueup, 1, pools, Duration::ZERO)?;
    Ok(AgainstAnsible { pools, trueup: site.plan(pools)?, ansible: ansible::run(&site, pools)? })
}

fn build() -> Result<PathBuf> {
    tools::run(&mut cargo("build --release --package trueup"))?;
    Ok(target_folder().join("release/trueup"))
}
