//! Whole-process CPU time and memory of `trueup diff`, beside the time of only parsing its input.

use anyhow::Result;
use trueup_benches::{WORKLOADS, Workload};

use crate::bench::build::{Build, yardstick};
use crate::bench::input::{Input, Runs};

pub(crate) struct Row {
    pub workload: &'static str,
    pub elements: usize,
    pub cpu_ms: f64,
    pub parse_ms: f64,
    pub cpu_over_parse: f64,
    pub memory_over_input: f64,
}

pub(crate) fn run(elements: usize, runs: usize) -> Result<()> {
    measure(&Build::release()?, elements, runs).map(drop)
}

/// Prints the table as it goes.
pub(crate) fn measure(build: &Build, elements: usize, runs: usize) -> Result<Vec<Row>> {
    println!(
        "| Workload | Input | trueup diff | Parse only | Ratio | Peak memory / input | \
         Ratio, loaded | Memory, loaded |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    WORKLOADS.iter().map(|workload| row(build, workload, elements, runs)).collect()
}

fn row(build: &Build, workload: &'static Workload, elements: usize, runs: usize) -> Result<Row> {
    let input = Input::new(workload, elements)?;
    let (diff, plugin) = (input.trueup(build), build.plugin(workload.plugin));
    let loading = [diff.clone(), vec!["--plugin-path".into(), plugin.into()]].concat();
    let [mut parse, mut built_in, mut loaded] = <[Runs; 3]>::default();
    for _ in 0..runs {
        input.run_checked(&diff, &mut built_in)?;
        input.run(&input.given_to([yardstick("parse-only")]), &mut parse)?;
        input.run_checked(&loading, &mut loaded)?;
    }
    let row = Row {
        workload: workload.name,
        elements,
        cpu_ms: built_in.cpu_ms(),
        parse_ms: parse.cpu_ms(),
        cpu_over_parse: built_in.cpu_over(&parse),
        memory_over_input: built_in.peak_bytes() / input.bytes,
    };
    println!(
        "| {} | {:.0} MB | {:.0} ms | {:.0} ms | {:.2} | {:.2} | {:.2} | {:.2} |",
        row.workload,
        input.bytes / 1e6,
        row.cpu_ms,
        row.parse_ms,
        row.cpu_over_parse,
        row.memory_over_input,
        loaded.cpu_over(&parse),
        loaded.peak_bytes() / input.bytes,
    );
    Ok(row)
}
