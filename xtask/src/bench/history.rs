//! The three workloads' figures from revision to revision, a line of JSON for each.

use std::fs::File;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use trueup_benches::WORKLOADS;

use super::build::Build;
use super::{chart, results_folder};
use crate::speed::Row;
use crate::tools::root;

const FILE: &str = "benches/history.jsonl";
/// Ratios, which carry over to another machine better than times do.
const PLOTTED: [(&str, &str); 2] = [
    ("cpu_over_parse", "CPU time / that of only parsing"),
    ("memory_over_input", "Peak memory / input"),
];

pub(super) fn append(build: &Build, rows: &[Row]) -> Result<()> {
    let rounded = |figure: f64| (figure * 1e3).round() / 1e3;
    let figures = |row: &Row| {
        let figures = json!({
            "elements": row.elements,
            "cpu_ms": row.cpu_ms.round(),
            "cpu_over_parse": rounded(row.cpu_over_parse),
            "memory_over_input": rounded(row.memory_over_input),
        });
        (row.workload.to_owned(), figures)
    };
    let workloads: Map<_, _> = rows.iter().map(figures).collect();
    let entry =
        json!({"revision": build.revision, "processor": processor(), "workloads": workloads});
    let mut file = File::options().create(true).append(true).open(root().join(FILE))?;
    file.write_all(format!("{entry}\n").as_bytes())?;
    plot()
}

pub(super) fn plot() -> Result<()> {
    let text = std::fs::read_to_string(root().join(FILE)).unwrap_or_default();
    let entries = serde_json::Deserializer::from_str(&text).into_iter();
    let entries: Vec<Value> = entries.collect::<Result<_, _>>().context(FILE)?;
    ensure!(!entries.is_empty(), "{FILE} has no entry; add one with `cargo xtask bench --record`");
    let revisions: Vec<_> =
        entries.iter().map(|it| it["revision"].as_str().unwrap_or("")).collect();
    let panels = PLOTTED.map(|(key, title)| {
        let line = |name| {
            (name, entries.iter().map(|entry| entry["workloads"][name][key].as_f64()).collect())
        };
        chart::Panel { title, lines: WORKLOADS.iter().map(|it| line(it.name)).collect() }
    });
    chart::lines(&results_folder()?.join("history.svg"), &revisions, &panels)
}

fn processor() -> Option<String> {
    let processors = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let name = processors.lines().find(|line| line.starts_with("model name"))?;
    Some(name.split_once(':')?.1.trim().to_owned())
}
