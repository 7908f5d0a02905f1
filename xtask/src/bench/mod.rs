//! `cargo xtask bench`: whole processes measured side by side, and the criterion suite.

mod against;
pub(crate) mod build;
mod chart;
mod growth;
mod history;
pub(crate) mod hot_code;
pub(crate) mod input;
pub(crate) mod instructions;
mod peers;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use self::build::Build;
use crate::tools::{self, cargo, target_folder};
use crate::{estate, speed};

#[derive(clap::Args)]
pub(crate) struct Bench {
    /// By default, all of them
    #[arg(conflicts_with_all = ["against", "plot"])]
    parts: Vec<Part>,
    /// Instead, measure this Git revision beside the working tree, and draw the result
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// Append the three workloads' figures to benches/history.jsonl, and plot it
    #[arg(long)]
    record: bool,
    /// Only plot benches/history.jsonl
    #[arg(long, conflicts_with_all = ["against", "record"])]
    plot: bool,
    /// The length of each workload's list. The JSON peers get a tenth of it
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(10..))]
    elements: u32,
    /// Paired runs to take the median of
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The three workloads against only parsing them, as `cargo xtask speed` prints them
    Speed,
    /// Every workload at two sizes
    Growth,
    /// Other tools on the same files, each with its verdict. Installs deepdiff and tmconfpy with pip
    Peers,
    /// A plan of 500 pools beside Ansible, each with its verdict. Installs Ansible with pip
    Ansible,
    /// The criterion suite
    Criterion,
}

impl Bench {
    pub(crate) fn run(&self) -> Result<()> {
        let (elements, runs) = (self.elements as usize, self.runs.into());
        if self.plot {
            return history::plot();
        }
        let build = Build::release()?;
        if let Some(revision) = &self.against {
            let other = Build::of_revision(revision)?;
            against::run([&other, &build], elements, runs)?;
            let record = |build| history::append(build, &speed::measure(build, elements, runs)?);
            return [&other, &build].into_iter().filter(|_| self.record).try_for_each(record);
        }
        let wants = |part| self.parts.is_empty() || self.parts.contains(&part);
        if wants(Part::Speed) || self.record {
            let rows = speed::measure(&build, elements, runs)?;
            draw_speed(&rows, elements)?;
            if self.record {
                history::append(&build, &rows)?;
            }
        }
        if wants(Part::Growth) {
            growth::run(&build, elements, runs)?;
        }
        if wants(Part::Peers) {
            peers::run(&build, elements / 10, runs)?;
            peers::run_on_configurations(&build, elements, runs)?;
        }
        if wants(Part::Ansible) {
            println!();
            estate::run(Some(estate::Part::Ansible))?;
        }
        if wants(Part::Criterion) {
            tools::run(&mut cargo("bench --package trueup-benches"))?;
        }
        Ok(())
    }
}

fn draw_speed(rows: &[speed::Row], elements: usize) -> Result<()> {
    let group = |row: &speed::Row| chart::Group {
        name: row.workload,
        bars: [row.parse_ms, row.cpu_ms].map(|ms| (ms, format!("{ms:.0} ms"))),
    };
    chart::bars(
        &results_folder()?.join("speed.svg"),
        &format!("CPU time for {elements} elements"),
        ["only parsing into serde_json::Value", "trueup diff"],
        &rows.iter().map(group).collect::<Vec<_>>(),
    )
}

fn results_folder() -> Result<PathBuf> {
    let folder = target_folder().join("bench");
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}
