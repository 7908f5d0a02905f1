//! The diff path with the real rule packs, from files to a report, and its parsing alone.

#![allow(missing_docs, reason = "criterion's macros make public functions")]

use std::cell::LazyCell;
use std::path::PathBuf;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use serde_json::json;
use trueup_benches::{SHAPES, Task, WORKLOADS, Workload};
use trueup_engine::Doc;
use trueup_host::{Compared, Comparison, Host, Options, Report, Table};

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

fn diff_path(criterion: &mut Criterion) {
    let mut host = Host::default();
    for table in [
        Table::of::<trueup_bigip::BigIp>(),
        Table::of::<trueup_f5os::F5os>(),
        Table::of::<trueup_azure::Azure>(),
        Table::of::<trueup_plugin_instant::Instant>(),
    ] {
        host.add_plugin(table).unwrap();
    }
    for (index, workload) in WORKLOADS.iter().chain(&SHAPES).enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let mut group = criterion.benchmark_group(workload.name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        for size in SIZES {
            // Only for a benchmark that the filter lets through.
            let files = LazyCell::new(|| {
                let files = workload.write(size, folder.path()).unwrap();
                workload.check(size, &run(&host, workload, &files).into_json()).unwrap();
                files
            });
            group.throughput(Throughput::Elements(size as u64));
            group.bench_function(BenchmarkId::new("diff", size), |bencher| {
                let files = &*files;
                bencher.iter(|| run(&host, workload, files));
            });
            if index < WORKLOADS.len() {
                group.bench_function(BenchmarkId::new("parse", size), |bencher| {
                    let files = &*files;
                    bencher.iter(|| files.each_ref().map(parse));
                });
            }
        }
        group.finish();
    }
}

enum Outcome {
    Compared(Report),
    Loaded { resources: usize },
}

impl Outcome {
    fn into_json(self) -> String {
        match self {
            Self::Compared(report) => json!(report).to_string(),
            Self::Loaded { resources } => json!({"resources": resources}).to_string(),
        }
    }
}

fn run(host: &Host, workload: &Workload, [want, have]: &[PathBuf; 2]) -> Outcome {
    let manifest = || host.read_manifest(&[want], &[]).unwrap();
    let mut options = Options::default();
    options.show_requests = workload.task == Task::Requests;
    options.prune = (workload.task == Task::Prune).then_some(usize::MAX);
    match workload.task {
        Task::Diff | Task::Requests => {
            Outcome::Compared(host.diff_files(workload.plugin, want, have, &options).unwrap())
        }
        Task::Compare => {
            let [left, right] = [want, have].map(|file| Compared::File(file.clone()));
            let mut comparison = Comparison::new(left, right);
            comparison.plugin = Some(workload.plugin.into());
            Outcome::Compared(host.compare(&comparison, &options).unwrap())
        }
        Task::Plan | Task::Prune => Outcome::Compared(manifest().plan(options).report().clone()),
        Task::Validate => Outcome::Loaded { resources: manifest().resource_count() },
    }
}

fn parse(file: &PathBuf) -> Doc {
    Doc::from_json("", std::fs::read(file).unwrap()).unwrap()
}

criterion_group!(benches, diff_path);
criterion_main!(benches);
