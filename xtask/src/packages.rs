//! Each way in which trueup reaches a user, tried outside the checkout.

use std::env::consts::EXE_SUFFIX;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::tools::{self, Profile, cargo, command, root, target_folder, unpack};
use crate::vendor_test::VENDORS;

pub(crate) fn test(profile: Profile) -> Result<()> {
    eprintln!("== Packages");
    as_crates(profile)?;
    from_git(profile)?;
    tutorial()?;
    from_archive(profile)
}

fn as_crates(profile: Profile) -> Result<()> {
    let mut names = crate::api::published_libraries(&root())?;
    names.push("trueup".into());
    let packaged = target_folder().join("package");
    drop(fs::remove_dir_all(&packaged));
    let mut package = cargo("package --quiet --locked --allow-dirty");
    package.args(names.iter().flat_map(|name| ["--package", name]));
    if profile.release {
        return tools::run(&mut package);
    }

    // Cargo would build the dependencies anew for each. As one workspace, they share a build.
    tools::run(package.arg("--no-verify"))?;
    let outside = tempfile::tempdir()?;
    let mut patches = String::new();
    for name in &names {
        let is_ours = |file: &PathBuf| {
            let file = file.file_name().unwrap_or_default().to_string_lossy();
            file.ends_with(".crate") && file.rsplit_once('-').is_some_and(|(it, _)| it == name)
        };
        let file = packaged.read_dir()?.flatten().map(|it| it.path()).find(is_ours);
        unpack(
            &file.with_context(|| format!("{name} was not packaged"))?,
            &outside.path().join(name),
        )?;
        writeln!(patches, "{name}.path = {name:?}")?;
    }
    let workspace =
        format!("workspace = {{resolver = '3', members = {names:?}}}\nprofile.dev.debug = false");
    fs::write(
        outside.path().join("Cargo.toml"),
        format!("{workspace}\n[patch.crates-io]\n{patches}"),
    )?;
    fs::copy(root().join("Cargo.lock"), outside.path().join("Cargo.lock"))?;
    let mut build = cargo("check --quiet --offline --workspace --target-dir");
    tools::run(build.arg(target_folder()).current_dir(&outside))
}

fn from_git(profile: Profile) -> Result<()> {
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

    let mut install = cargo(&format!("install --quiet --locked {} trueup --git", profile.flag()));
    install.arg(format!("file://{}", repository.display())).arg("--root").arg(outside.path());
    tools::run(install.arg("--target-dir").arg(target_folder()).current_dir(&outside))?;
    run_demo(&outside.path().join("bin"))
}

/// The example plugin, with nothing but the `Cargo.toml` that the tutorial gives.
fn tutorial() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let page = fs::read_to_string(root().join("docs/plugin-tutorial.md"))?;
    let manifest = page.split("```toml\n").nth(1).and_then(|it| it.split("```").next());
    let sdk = format!("path = {:?}", root().join("crates/sdk"));
    let manifest =
        manifest.context("the tutorial has no Cargo.toml")?.replace("git = \"URL\"", &sdk);
    fs::write(outside.path().join("Cargo.toml"), manifest)?;
    fs::copy(root().join("plugins/example/rules.yaml"), outside.path().join("rules.yaml"))?;
    let source = fs::read_to_string(root().join("plugins/example/src/lib.rs"))?;
    fs::create_dir(outside.path().join("src"))?;
    fs::write(
        outside.path().join("src/lib.rs"),
        source + "trueup_sdk::export_plugin!(Example);\n",
    )?;
    tools::run(cargo("build --quiet --target-dir").arg(target_folder()).current_dir(&outside))
}

fn from_archive(profile: Profile) -> Result<()> {
    let outside = tempfile::tempdir()?;
    unpack(&crate::dist::build(profile)?, outside.path())?;
    run_demo(outside.path())?;

    let mut plugins = command(outside.path().join(format!("trueup{EXE_SUFFIX}")));
    plugins.args(["plugins", "--plugin-path", "plugins"]).current_dir(&outside);
    let listed = tools::output(&mut plugins)?;
    for vendor in VENDORS {
        ensure!(listed.contains(&format!("trueup_plugin_{vendor}")), "not loaded: {vendor}");
    }
    crate::examples::test(outside.path())
}

pub(crate) fn run_demo(folder: &Path) -> Result<()> {
    let mut trueup = command(folder.join(format!("trueup{EXE_SUFFIX}")));
    let shown = tools::output(trueup.arg("demo").current_dir(folder))?;
    ensure!(shown.contains("No changes"), "the demo did not reach a clean plan:\n{shown}");
    Ok(())
}
