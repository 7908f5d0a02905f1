//! Other tools on the same files, and whether each finds what has changed.

use anyhow::Result;
use trueup_benches::{SHAPES, Task, WORKLOADS};

use super::build::{Build, yardstick};
use super::input::{Input, Runs};
use crate::tools::{python_environment, root};

pub(super) fn run(build: &Build, elements: usize, runs: usize) -> Result<()> {
    let folder = root().join("benches/deepdiff");
    let python = python_environment("deepdiff", &folder.join("requirements.txt"))?.join("python");
    println!(
        "\n| Workload | Tool | CPU | Against trueup | Peak memory | Verdict |\n\
         |---|---|--:|--:|--:|---|"
    );
    for workload in &WORKLOADS {
        let (input, expected) = (Input::new(workload, elements)?, workload.changes(elements));
        let mut ours = Runs::default();
        (0..runs).try_for_each(|_| input.run_checked(&input.trueup(build), &mut ours))?;
        let print = |tool: &str, spent: &Runs, found: Option<usize>| {
            let verdict = match found {
                None => "gives none".into(),
                Some(found) if found == expected => format!("right: {found} changes"),
                Some(found) => format!("wrong: {found} changes"),
            };
            println!(
                "| {} | {tool} | {:.0} ms | {:.1} | {:.0} MB | {verdict} |",
                workload.name,
                spent.cpu_ms(),
                spent.cpu_ms() / ours.cpu_ms(),
                spent.peak_bytes() / 1e6,
            );
        };
        print("trueup", &ours, Some(expected));
        for (tool, program, runs) in [
            ("validate only", vec![yardstick("validate-only")], runs),
            ("parse only", vec![yardstick("parse-only")], runs),
            ("json-patch", vec![yardstick("json-patch")], runs),
            // Its runs take seconds, so their noise does not count.
            ("deepdiff", vec![python.clone(), folder.join("count.py")], 1),
        ] {
            let (words, mut theirs) = (input.given_to(program), Runs::default());
            (0..runs).try_for_each(|_| input.run(&words, &mut theirs))?;
            let printed = input.output()?;
            let found = Some(printed.trim()).filter(|it| !it.is_empty()).map(str::parse);
            print(tool, &theirs, found.transpose()?);
        }
    }
    Ok(())
}

/// `trueup compare` of two `bigip.conf` files, beside tmconfpy, which only parses them.
pub(super) fn run_on_configurations(build: &Build, elements: usize, runs: usize) -> Result<()> {
    let folder = root().join("benches/tmconfpy");
    let python = python_environment("tmconfpy", &folder.join("requirements.txt"))?.join("python");
    println!("\n| Workload | Tool | CPU | Peak memory |\n|---|---|--:|--:|");
    for workload in SHAPES.iter().filter(|it| it.task == Task::Compare) {
        let input = Input::new(workload, elements)?;
        let [mut ours, mut theirs] = <[Runs; 2]>::default();
        for _ in 0..runs {
            input.run_checked(&input.trueup(build), &mut ours)?;
            input.run(&input.given_to([python.clone(), folder.join("parse.py")]), &mut theirs)?;
        }
        for (tool, spent) in [("trueup compare", ours), ("tmconfpy, parsing only", theirs)] {
            let (cpu, memory) = (spent.cpu_ms(), spent.peak_bytes() / 1e6);
            println!("| {} | {tool} | {cpu:.0} ms | {memory:.0} MB |", workload.name);
        }
    }
    Ok(())
}
