//! Each way in which trueup reaches a user, tried outside the checkout.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::tools::{self, cargo, command, root, target_folder};
use crate::vendor_test::VENDORS;

pub(crate) fn test() -> Result<()> {
    eprintln!("== Packages");
    let mut package = cargo("package --quiet --locked --allow-dirty --package trueup");
    for library in crate::api::published_libraries(&root())? {
        package.args(["--package", &library]);
    }
    tools::run(&mut package)?;
    from_git()?;
    from_archive()
}

fn from_git() -> Result<()> {
    let (repository, outside) = (target_folder().join("install-source.git"), tempfile::tempdir()?);
    // A repository of its own, so that uncommitted work is tested and no history is needed.
    let git = |arguments: &str| {
        let mut git = command("git");
        git.args(["-c", "user.name=xtask", "-c", "user.email=xtask@example.com"]);
        git.args(["-c", "commit.gpgsign=false"]).args(arguments.split(' '));
        tools::run(git.env("GIT_DIR", &repository).env("GIT_WORK_TREE", root()))
    };
    git("init --quiet")?;
    git("add --all")?;
    git("commit --quiet --no-verify --allow-empty --message=work")?;

    // The archive's binary is the optimised one.
    let mut install = cargo("install --quiet --locked --debug trueup --git");
    install.arg(format!("file://{}", repository.display())).arg("--root").arg(outside.path());
    tools::run(install.arg("--target-dir").arg(target_folder()).current_dir(&outside))?;
    run_demo(&outside.path().join("bin"))
}

fn from_archive() -> Result<()> {
    let (archive, outside) = (crate::dist::build()?, tempfile::tempdir()?);
    let mut tar = command("tar");
    tools::run(tar.arg("-xzf").arg(archive).arg("--strip-components=1").current_dir(&outside))?;
    run_demo(outside.path())?;

    let mut plugins = command(outside.path().join(format!("trueup{EXE_SUFFIX}")));
    plugins.args(["plugins", "--plugin-path", "plugins"]).current_dir(&outside);
    let listed = tools::output(&mut plugins)?;
    for vendor in VENDORS {
        ensure!(listed.contains(&format!("trueup_plugin_{vendor}")), "not loaded: {vendor}");
    }
    Ok(())
}

fn run_demo(folder: &Path) -> Result<()> {
    let mut trueup = command(folder.join(format!("trueup{EXE_SUFFIX}")));
    let shown = tools::output(trueup.arg("demo").current_dir(folder))?;
    ensure!(shown.contains("No changes"), "the demo did not reach a clean plan:\n{shown}");
    Ok(())
}
