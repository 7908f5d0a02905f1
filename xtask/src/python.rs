//! The wheel: built as a user builds it, and tested where a user would have it.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::tools::{self, Profile, cargo, command, python_environment, root, target_folder};

const ANSIBLE_VERSIONS: [&str; 2] = ["2.18", "2.19"];
const SMALLEST_USE: &str = "import trueup
want = {'uri': '/mgmt/tm/ltm/pool/web', 'config': {'monitor': 'tcp'}}
assert trueup.diff('bigip', want, {'monitor': '/Common/http'})['changed']";

pub(crate) fn test(profile: Profile) -> Result<()> {
    eprintln!("== Python and Ansible");
    let scratch = tempfile::tempdir()?;
    let fresh = scratch.path().join("environment");
    tools::run(command("python3").args(["-m", "venv"]).arg(&fresh))?;
    let wheel = build_wheel(&fresh.join("bin"), &scratch.path().join("wheels"), profile)?;
    install(&fresh.join("bin"), &wheel)?;
    tools::run(command(fresh.join("bin/python")).args(["-c", SMALLEST_USE]).current_dir(&scratch))?;

    tools::run(&mut cargo("build --package trueup"))?;
    // Each run keeps just one core busy.
    std::thread::scope(|scope| {
        let wheel = &wheel;
        let runs = ANSIBLE_VERSIONS.map(|it| scope.spawn(move || test_with_ansible(it, wheel)));
        runs.into_iter().try_for_each(|run| run.join().unwrap_or_else(|it| resume_unwind(it)))
    })
}

fn test_with_ansible(version: &str, wheel: &Path) -> Result<()> {
    let name = format!("ansible-{version}");
    let pinned = root().join(format!("crates/python/tests/environments/{name}.txt"));
    let bin = python_environment(&name, &pinned)?;
    install(&bin, wheel)?;
    let mut pytest = command(bin.join("pytest"));
    pytest.args(["--quiet", "-p", "no:cacheprovider", "crates/python/tests"]);
    pytest.env("TRUEUP", target_folder().join("debug/trueup")).stderr(Stdio::inherit());
    let ended = pytest.output().context("cannot run pytest")?;
    print!("With ansible-core {version}:\n{}", String::from_utf8_lossy(&ended.stdout));
    ensure!(ended.status.success(), "pytest with ansible-core {version}: {}", ended.status);
    Ok(())
}

fn build_wheel(bin: &Path, folder: &Path, profile: Profile) -> Result<PathBuf> {
    let mut pip = tools::pip(bin, "wheel");
    pip.env("MATURIN_PEP517_ARGS", profile.flag());
    tools::run(pip.arg("./crates/python").arg("--wheel-dir").arg(folder))?;
    Ok(folder.read_dir()?.next().context("pip built no wheel")??.path())
}

fn install(bin: &Path, wheel: &Path) -> Result<()> {
    tools::run(tools::pip(bin, "install").args(["--force-reinstall", "--no-index"]).arg(wheel))
}
