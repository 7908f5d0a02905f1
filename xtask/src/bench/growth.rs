//! Every workload at two sizes. Ten times the elements must not cost a hundred times as much.

use anyhow::Result;
use trueup_benches::{SHAPES, WORKLOADS};

use super::build::Build;
use super::input::{Input, Runs};

pub(super) fn run(build: &Build, elements: usize, runs: usize) -> Result<()> {
    println!(
        "\n| Workload | Input | CPU | Peak memory | CPU growth | Memory growth |\n\
         |---|--:|--:|--:|--:|--:|"
    );
    for workload in WORKLOADS.iter().chain(&SHAPES) {
        let (tenth, whole) =
            (Input::new(workload, elements / 10)?, Input::new(workload, elements)?);
        let [mut small, mut large] = <[Runs; 2]>::default();
        for _ in 0..runs {
            tenth.run_checked(&tenth.trueup(build), &mut small)?;
            whole.run_checked(&whole.trueup(build), &mut large)?;
        }
        println!(
            "| {} | {:.0} MB | {:.0} ms | {:.0} MB | {:.1} | {:.1} |",
            workload.name,
            whole.bytes / 1e6,
            large.cpu_ms(),
            large.peak_bytes() / 1e6,
            large.cpu_over(&small),
            large.peak_bytes() / small.peak_bytes(),
        );
    }
    Ok(())
}
