//! What CI runs, and the slower checks before a release.

use anyhow::Result;

use crate::tools::{Profile, cargo, command, python_environment, root, run, target_folder};
use crate::vendor_test::{self, VENDORS};

/// Most tests wait for a simulator, so more of them than there are cores can run at once.
const TEST_THREADS: &str = "6";

pub(crate) fn test() -> Result<()> {
    // With the tests among its targets, this build has the features that they will need.
    run(&mut cargo("build --workspace --locked --lib --bins --tests"))?;
    let mut test = cargo("test --workspace --locked -- --test-threads");
    test.arg(TEST_THREADS);
    if root().join("../shared/recorded").exists() {
        test.arg("--include-ignored");
    }
    run(&mut test)?;
    crate::soak::briefly()?;
    crate::python::test_in_place()
}

/// Each step says how long it took.
pub(crate) fn release() -> Result<()> {
    let steps: [(&str, &dyn Fn() -> Result<()>); 6] = [
        ("Loaded plugins", &|| {
            vendor_test::loaded(&[&VENDORS[..], &["example"]].concat(), "--workspace --locked")
        }),
        ("Packages", &|| crate::packages::test(Profile::DEV)),
        ("The wheel", &|| crate::python::test(Profile::DEV)),
        ("Instructions", &|| crate::bench::instructions::run(false)),
        ("Fault runs", &crate::soak::in_full),
        ("API", &|| crate::api::run(crate::api::RELEASED)),
    ];
    for (name, step) in steps {
        let started = std::time::Instant::now();
        step()?;
        eprintln!("== {name}: {} s", started.elapsed().as_secs());
    }
    Ok(())
}

fn lint_other_workspaces() -> Result<()> {
    for folder in ["crates/testkit/frozen", "fuzz"] {
        let manifest = format!("--manifest-path {folder}/Cargo.toml");
        run(&mut cargo(&format!("fmt --all --check {manifest}")))?;
        // The fuzz targets' one feature compiles libFuzzer.
        let mut clippy = cargo(&format!("clippy --workspace --no-default-features {manifest}"));
        clippy.args(["--locked", "--", "--deny", "warnings"]);
        run(clippy.env("CARGO_TARGET_DIR", target_folder()))?;
    }
    Ok(())
}

pub(crate) fn lint() -> Result<()> {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --workspace --all-targets --locked -- --deny warnings"))?;
    lint_other_workspaces()?;

    let bin = python_environment("lint", &root().join("xtask/lint-requirements.txt"))?;
    run(command(bin.join("ruff")).args(["check", "--no-cache", "."]))?;
    run(command(bin.join("ruff")).args(["format", "--check", "--no-cache", "."]))?;
    // Each folder is a program of its own, and several have a `check.py`.
    for folder in VENDORS
        .map(|vendor| format!("xtask/peers/{vendor}"))
        .into_iter()
        .chain([
            "xtask/azure-facts".into(),
            "xtask/bigip-catalogue".into(),
            "benches/deepdiff".into(),
            "benches/tmconfpy".into(),
        ])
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
