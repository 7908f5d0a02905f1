//! Two revisions on every workload, run in turn.

use anyhow::Result;
use trueup_benches::{SHAPES, WORKLOADS};

use super::build::Build;
use super::input::{Input, Runs};
use super::{chart, results_folder};

pub(super) fn run([other, ours]: [&Build; 2], elements: usize, runs: usize) -> Result<()> {
    let names = [&*other.revision, "working tree"];
    println!(
        "| Workload | CPU, {0} | CPU, {1} | Ratio | Memory, {0} | Memory, {1} |\n\
         |---|--:|--:|--:|--:|--:|",
        names[0], names[1]
    );
    let mut groups = Vec::new();
    for workload in WORKLOADS.iter().chain(&SHAPES) {
        let (input, name) = (Input::new(workload, elements)?, workload.name);
        let [mut before, mut after] = <[Runs; 2]>::default();
        let mut theirs = Ok(());
        for _ in 0..runs {
            theirs = theirs.and_then(|()| input.run_checked(&input.trueup(other), &mut before));
            input.run_checked(&input.trueup(ours), &mut after)?;
        }
        let [cpu, memory] = [milliseconds, megabytes].map(|show| show(&after));
        if let Err(error) = theirs {
            eprintln!("{}: {error}", other.revision);
            println!("| {name} | fails | {cpu} | | | {memory} |");
            continue;
        }
        let (cpu_before, ratio) = (milliseconds(&before), after.cpu_over(&before));
        println!(
            "| {name} | {cpu_before} | {cpu} | {ratio:.2} | {} | {memory} |",
            megabytes(&before)
        );
        groups.push(chart::Group { name, bars: [(1.0, cpu_before), (ratio, cpu)] });
    }
    let title = format!("CPU time for {elements} elements, as a share of {}'s", other.revision);
    chart::bars(&results_folder()?.join("against.svg"), &title, names, &groups)
}

fn milliseconds(runs: &Runs) -> String {
    format!("{:.0} ms", runs.cpu_ms())
}

fn megabytes(runs: &Runs) -> String {
    format!("{:.0} MB", runs.peak_bytes() / 1e6)
}
