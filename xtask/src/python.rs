//! The wheel: built as a user builds it, and tested where a user would have it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::tools::{self, Profile, cargo, command, python_environment, root, target_folder};

const ANSIBLE_VERSIONS: [&str; 2] = ["2.18", "2.19"];
const SMALLEST_USE: &str = "import trueup
want = {'uri': '/mgmt/tm/ltm/pool/web', 'config': {'monitor': 'tcp'}}
assert trueup.diff('bigip', want, {'monitor': '/Common/http'})['changed']";

/// The tests with the newest Ansible, on the library that the workspace's build has just made.
pub(crate) fn test_in_place() -> Result<()> {
    eprintln!("== Python and Ansible");
    let package = tempfile::tempdir()?;
    tools::run(command("cp").args(["-R", "crates/python/python/."]).arg(package.path()))?;
    let library = target_folder().join(format!("debug/{DLL_PREFIX}trueup_native{DLL_SUFFIX}"));
    std::fs::copy(library, package.path().join("trueup/_native.abi3.so"))?;
    let bin = environment(ANSIBLE_VERSIONS[1])?;
    tools::run(pytest(&bin).env("PYTHONPATH", package.path()))
}

pub(crate) fn test(profile: Profile) -> Result<()> {
    eprintln!("== Python and Ansible");
    let scratch = tempfile::tempdir()?;
    let fresh = scratch.path().join("environment");
    tools::run(command("python3").args(["-m", "venv"]).arg(&fresh))?;
    let wheel = build_wheel(&fresh.join("bin"), &scratch.path().join("wheels"), profile)?;
    install(&fresh.join("bin"), &wheel)?;
    tools::run(command(fresh.join("bin/python")).args(["-c", SMALLEST_USE]).current_dir(&scratch))?;
    crate::packages::run_demo(&fresh.join("bin"))?;

    tools::run(&mut cargo("build --package trueup"))?;
    // Each run keeps just one core busy.
    std::thread::scope(|scope| {
        let wheel = &wheel;
        let runs = ANSIBLE_VERSIONS.map(|it| scope.spawn(move || test_with_ansible(it, wheel)));
        runs.into_iter().try_for_each(|run| run.join().unwrap_or_else(|it| resume_unwind(it)))
    })
}

fn environment(ansible_version: &str) -> Result<PathBuf> {
    let name = format!("ansible-{ansible_version}");
    python_environment(&name, &root().join(format!("crates/python/tests/environments/{name}.txt")))
}

fn pytest(bin: &Path) -> Command {
    let mut pytest = command(bin.join("pytest"));
    pytest.args(["--quiet", "-p", "no:cacheprovider", "crates/python/tests"]);
    pytest.env("TRUEUP", target_folder().join("debug/trueup"));
    pytest
}

fn test_with_ansible(version: &str, wheel: &Path) -> Result<()> {
    let bin = environment(version)?;
    install(&bin, wheel)?;
    let mut pytest = pytest(&bin);
    pytest.stderr(Stdio::inherit());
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
