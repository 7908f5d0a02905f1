//! Instructions counted under valgrind, which a busy machine does not disturb, against a baseline.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use trueup_benches::{SHAPES, WORKLOADS};

use super::build::Build;
use super::input::Input;
use crate::tools::{self, command, root};

const BASELINE: &str = "benches/instructions.json";
const RECORD: &str = "cargo xtask instructions --record";
const MOST_RISE_PERCENT: f64 = 5.0;
/// Enough for starting up to be a small part of each count.
const WORKLOAD_ELEMENTS: usize = 50_000;
const SHAPE_ELEMENTS: usize = 10_000;
/// The C library picks its string functions by processor. This leaves it the oldest ones.
const PLAIN_PROCESSOR: &str = "glibc.cpu.hwcaps=-AVX512F,-AVX2,-AVX,-AVX_Fast_Unaligned_Load,\
                               -SSE4_2,-SSE4_1,-SSSE3,-ERMS,-FSRM";

pub(crate) fn run(records: bool) -> Result<()> {
    let (file, platform) = (root().join(BASELINE), format!("{ARCH}-{OS}"));
    let text = std::fs::read_to_string(&file).unwrap_or("{}".into());
    let mut baselines: Map<String, Value> = serde_json::from_str(&text).context(BASELINE)?;
    let baseline = baselines.get(&platform).cloned().unwrap_or_default();
    let compiler = tools::output(command("rustc").arg("--version"))?.trim().to_owned();

    let build = Build::of_tree("release", "")?;
    let workloads = WORKLOADS.iter().map(|workload| (workload, WORKLOAD_ELEMENTS));
    let (mut counts, mut failed) = (Map::new(), Vec::new());
    println!("| Workload | Instructions | Change |\n|---|--:|--:|");
    for (workload, elements) in workloads.chain(SHAPES.iter().map(|it| (it, SHAPE_ELEMENTS))) {
        let (name, count) = (workload.name, count(&build, &Input::new(workload, elements)?)?);
        let rise = rise_percent(count, &baseline["counts"][name]);
        let shown = rise.map_or("no baseline".into(), |rise| format!("{rise:+.2}%"));
        println!("| {name} | {count} | {shown} |");
        failed.extend((!passes(rise)).then_some(name));
        counts.insert(name.into(), count.into());
    }

    if records {
        baselines.insert(platform, json!({"compiler": compiler, "counts": counts}));
        return Ok(std::fs::write(file, format!("{:#}\n", Value::from(baselines)))?);
    }
    if let Some(theirs) = baseline["compiler"].as_str().filter(|theirs| *theirs != compiler) {
        eprintln!("note: the baseline was built by {theirs}, and this by {compiler}");
    }
    ensure!(
        failed.is_empty(),
        "not within {MOST_RISE_PERCENT}% of {BASELINE}: {}; if that is meant, run `{RECORD}`",
        failed.join(", ")
    );
    Ok(())
}

fn rise_percent(count: u64, baseline: &Value) -> Option<f64> {
    Some((count as f64 / baseline.as_f64()? - 1.0) * 100.0)
}

fn passes(rise_percent: Option<f64>) -> bool {
    rise_percent.is_some_and(|rise| rise <= MOST_RISE_PERCENT)
}

fn count(build: &Build, input: &Input) -> Result<u64> {
    let mut valgrind = command("valgrind");
    valgrind.current_dir(input.folder()).env_clear().env("GLIBC_TUNABLES", PLAIN_PROCESSOR);
    valgrind.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    valgrind.args(["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=counts"]);
    let ended = valgrind.args(input.trueup(build)).output().context("cannot run valgrind")?;
    let complaints = || String::from_utf8_lossy(&ended.stderr).into_owned();
    input.check(&String::from_utf8_lossy(&ended.stdout)).with_context(complaints)?;
    let counts = std::fs::read_to_string(input.folder().join("counts"))?;
    let total = counts.lines().find_map(|line| line.strip_prefix("summary:"));
    Ok(total.context("valgrind counted nothing")?.trim().parse()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rise_of_over_five_percent_fails_and_so_does_a_missing_baseline() {
        let verdicts = [500, 1049, 1051].map(|count| passes(rise_percent(count, &json!(1000))));
        assert_eq!(verdicts, [true, true, false]);
        assert!(!passes(rise_percent(1000, &Value::Null)));
    }
}
