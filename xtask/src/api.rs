//! The libraries' public API, against that of another revision.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::tools::{self, cargo, root};

/// The last release.
pub(crate) const RELEASED: &str = "743a67c";

pub(crate) fn run(revision: &str) -> Result<()> {
    tools::output(&mut cargo("semver-checks --version"))
        .context("install it with `cargo install --locked cargo-semver-checks`")?;
    let earlier = tempfile::tempdir()?;
    tools::export(revision, earlier.path())?;
    let mut check = cargo("semver-checks --release-type minor --baseline-root");
    check.arg(earlier.path());
    // The tool cannot tell the binary interface from its frozen copy, which a test holds it to.
    for name in published_libraries(earlier.path())?.iter().filter(|it| *it != "trueup-abi") {
        check.args(["--package", name]);
    }
    tools::run(check.current_dir(root()))
}

pub(crate) fn published_libraries(workspace: &Path) -> Result<Vec<String>> {
    let mut metadata = cargo("metadata --no-deps --format-version 1");
    let metadata: Value = serde_json::from_str(&tools::output(metadata.current_dir(workspace))?)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let published = packages.filter(|it| it["publish"].is_null());
    let libraries =
        published.filter(|it| it["targets"][0]["kind"] == json!(["lib"]) && it["name"] != "trueup");
    Ok(libraries.filter_map(|it| Some(it["name"].as_str()?.to_owned())).collect())
}
