//! The wheel: built as a user builds it, and tested where a user would have it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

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
    for version in ANSIBLE_VERSIONS {
        let name = format!("ansible-{version}");
        let pinned = root().join(format!("crates/python/tests/environments/{name}.txt"));
        let bin = python_environment(&name, &pinned)?;
        install(&bin, &wheel)?;
        let mut pytest = command(bin.join("pytest"));
        pytest.args(["--quiet", "-p", "no:cacheprovider", "crates/python/tests"]);
        tools::run(pytest.env("TRUEUP", target_folder().join("debug/trueup")))?;
    }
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
