//! The example programs, run as their readers would run them.

use std::env::consts::EXE_SUFFIX;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, ensure};

use crate::simulator::Simulator;
use crate::tools::{self, cargo, command, target_folder};

/// `release` is an unpacked archive, whose plugins the examples load.
pub(crate) fn test(release: &Path) -> Result<()> {
    tools::run(&mut cargo("build --quiet --locked --workspace --examples"))?;
    let example =
        |name| command(target_folder().join(format!("debug/examples/{name}{EXE_SUFFIX}")));
    expect(&tools::output(&mut example("compare"))?, "/members[b]/ratio: null -> 5")?;

    let trueup = release.join(format!("trueup{EXE_SUFFIX}"));
    let simulator = Simulator::start(&trueup, "bigip", |serve| serve)?;
    let targets = release.join("targets.yaml");
    std::fs::write(&targets, format!("targets: {{lab: {}}}", simulator.target))?;
    let arguments = [release.join("plugins"), targets, "crates/cli/demo/bigip.yaml".into()];
    let watch_once = || -> Result<String> {
        let mut watch = example("watch").args(&arguments).stdout(Stdio::piped()).spawn()?;
        let first_line = watch.stdout.take().and_then(|it| BufReader::new(it).lines().next());
        watch.kill().and_then(|()| watch.wait())?;
        Ok(first_line.transpose()?.unwrap_or_default())
    };

    expect(&watch_once()?, r#""action":"create""#)?;
    expect(&tools::output(example("apply").args(&arguments))?, r#""outcome": "applied""#)?;
    expect(&watch_once()?, r#""drifted":[]"#)
}

fn expect(output: &str, part: &str) -> Result<()> {
    ensure!(output.contains(part), "an example's output lacks `{part}`:\n{output}");
    Ok(())
}
