//! Simulated BIG-IPs full of pools, and what a run against them costs.

use std::fmt::Write;
use std::fs::File;
use std::io::{BufReader, BufWriter, Write as _};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;
use wait4::Wait4;

use crate::simulator::Simulator;
use crate::tools::command;

pub(super) const METHOD: &str = "least-connections-member";
pub(super) const MONITORS: [&str; 2] = ["tcp", "http"];
pub(super) const SLOW_RAMP_TIME: usize = 30;

/// A run that should find nothing to change.
pub(crate) struct Measured {
    pub logins: usize,
    pub requests: usize,
    pub time: Duration,
    /// User and system time, with that of its child processes.
    pub cpu: Duration,
    pub peak_bytes: u64,
    /// It found nothing, and a second run found a change that was planted for it.
    pub is_right: bool,
}

pub(super) struct Site {
    trueup: PathBuf,
    folder: TempDir,
    pub simulators: Vec<Simulator>,
}

/// Just enough of the JSON output to judge it.
#[derive(Deserialize)]
struct Plan {
    resources: Vec<Planned>,
}

#[derive(Deserialize)]
struct Planned {
    action: String,
}

pub(super) fn pool_name(number: usize) -> String {
    format!("pool-{number}")
}

/// Two of 500 nodes, on a port of the pool's own.
fn members(number: usize) -> [String; 2] {
    ["192.0.2", "198.51.100"].map(|net| format!("{net}.{}:{}", 1 + number % 250, 10_000 + number))
}

impl Site {
    pub(super) fn start(
        trueup: &Path,
        targets: usize,
        pools: usize,
        latency: Duration,
    ) -> Result<Self> {
        let mut site =
            Self { trueup: trueup.into(), folder: tempfile::tempdir()?, simulators: Vec::new() };
        let mut seed = String::new();
        for number in 0..pools {
            let body = json!({
                "name": pool_name(number),
                "loadBalancingMode": METHOD,
                "monitor": MONITORS.join(" and "),
                "slowRampTime": SLOW_RAMP_TIME,
                "members": members(number).map(|name| json!({"name": name, "ratio": 2})),
            });
            let request = json!({"method": "POST", "path": "/mgmt/tm/ltm/pool", "body": body});
            writeln!(seed, "{request}")?;
        }
        let (seed_file, log) = (site.file("seed.jsonl"), site.file("requests.log"));
        std::fs::write(&seed_file, seed)?;
        let mut defined = String::from("targets:\n");
        for target in 0..targets {
            let simulator = Simulator::start(trueup, "bigip", |serve| {
                serve.arg(format!("--latency-ms={}", latency.as_millis()));
                serve.arg("--seed").arg(&seed_file).arg("--log").arg(&log)
            })?;
            writeln!(defined, "  lb{target}: {}", simulator.target)?;
            site.simulators.push(simulator);
        }
        std::fs::write(site.file("targets.yaml"), defined)?;
        Ok(site)
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Plans the first `pools` of each target.
    pub(super) fn plan(&self, pools: usize) -> Result<Measured> {
        let (mut clean, found_nothing) = self.plan_once(pools, |_| false)?;
        let (_, found_drift) = self.plan_once(pools, |number| number % 100 == 1)?;
        clean.is_right = found_nothing && found_drift;
        Ok(clean)
    }

    /// Also says whether just the pools that differ were found to.
    fn plan_once(&self, pools: usize, differs: impl Fn(usize) -> bool) -> Result<(Measured, bool)> {
        // Each target's resources are written out, which costs more than sharing them would.
        let mut manifest = BufWriter::new(File::create(self.file("pools.yaml"))?);
        writeln!(manifest, "resources:")?;
        for target in 0..self.simulators.len() {
            for number in 0..pools {
                let ([first, second], ratio) = (members(number), 2 + u8::from(differs(number)));
                writeln!(
                    manifest,
                    "  - target: lb{target}
    uri: /mgmt/tm/ltm/pool/~Common~{}
    config:
      loadBalancingMode: {METHOD}
      monitor: {}
      slowRampTime: {SLOW_RAMP_TIME}
      members:
        - {{name: '{second}', ratio: {ratio}}}
        - {{name: '{first}', ratio: 2}}",
                    pool_name(number),
                    MONITORS.join(" and "),
                )?;
            }
        }
        manifest.flush()?;
        let mut plan = command(&self.trueup);
        plan.args(["plan", "--format=json"])
            .args(["targets.yaml", "pools.yaml"].map(|it| self.file(it)));
        let (measured, status, output) = self.measure(&mut plan)?;
        let found = serde_json::from_reader(BufReader::new(File::open(output)?));
        let expected = (0..self.simulators.len()).flat_map(|_| 0..pools);
        let expected = expected.map(|number| if differs(number) { "update" } else { "none" });
        let is_expected = |plan: Plan| plan.resources.iter().map(|it| &*it.action).eq(expected);
        Ok((measured, status.success() && found.is_ok_and(is_expected)))
    }

    /// Also returns the file that holds the command's output. The verdict is the caller's to judge.
    pub(super) fn measure(&self, command: &mut Command) -> Result<(Measured, ExitStatus, PathBuf)> {
        let (log, output) = (self.file("requests.log"), self.file("output"));
        File::create(&log)?;
        command.stdin(Stdio::null()).stdout(File::create(&output)?);
        command.stderr(File::create(self.file("errors"))?);
        let started = Instant::now();
        let ended = command.spawn()?.wait4()?;
        let time = started.elapsed();
        if !ended.status.success() {
            eprint!("{}", std::fs::read_to_string(self.file("errors"))?);
        }
        let log = std::fs::read_to_string(log)?;
        let measured = Measured {
            logins: log.matches("/authn/login").count(),
            requests: log.lines().count(),
            time,
            cpu: ended.rusage.utime + ended.rusage.stime,
            peak_bytes: ended.rusage.maxrss,
            is_right: false,
        };
        Ok((measured, ended.status, output))
    }
}
