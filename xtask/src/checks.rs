//! What CI runs.

use anyhow::Result;

use crate::tools::{Profile, cargo, command, python_environment, root, run, target_folder};
use crate::vendor_test::{self, VENDORS};

pub(crate) fn test() -> Result<()> {
    run(&mut cargo("test --workspace --locked"))?;
    vendor_test::loaded(&[&VENDORS[..], &["example"]].concat(), "--workspace --locked")?;
    crate::soak::briefly()?;
    crate::packages::test(Profile::DEV)?;
    crate::python::test(Profile::DEV)
}

pub(crate) fn lint() -> Result<()> {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --workspace --all-targets --locked -- --deny warnings"))?;
    // Workspaces of their own. The fuzz targets' one feature compiles libFuzzer.
    for folder in ["crates/testkit/frozen", "fuzz"] {
        let manifest = format!("--manifest-path {folder}/Cargo.toml");
        run(&mut cargo(&format!("fmt --all --check {manifest}")))?;
        let mut clippy = cargo(&format!("clippy --workspace --no-default-features {manifest}"));
        clippy.args(["--locked", "--", "--deny", "warnings"]);
        run(clippy.env("CARGO_TARGET_DIR", target_folder()))?;
    }

    let bin = python_environment("lint", &root().join("xtask/lint-requirements.txt"))?;
    run(command(bin.join("ruff")).args(["check", "--no-cache", "."]))?;
    run(command(bin.join("ruff")).args(["format", "--check", "--no-cache", "."]))?;
    // Each folder is a program of its own, and several have a `check.py`.
    for folder in VENDORS
        .map(|vendor| format!("xtask/peers/{vendor}"))
        .into_iter()
        .chain(["xtask/azure-facts".into(), "benches/deepdiff".into()])
        .chain(["crates/python/python".into(), "examples/ansible".into()])
    {
        let cache = target_folder().join("python/mypy-cache").join(&folder);
        let mut mypy = command(bin.join("mypy"));
        mypy.env("MYPYPATH", "crates/python/python");
        mypy.args(folder.starts_with("crates").then_some("--explicit-package-bases"));
        run(mypy
            .args(["--strict", "--ignore-missing-imports", "--cache-dir"])
            .arg(cache)
            .arg(folder))?;
    }
    Ok(())
}
