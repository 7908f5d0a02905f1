//! The programs that are measured.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::results_folder;
use crate::tools::{self, cargo, command, target_folder};

/// `trueup` and its shared libraries.
pub(crate) struct Build {
    folder: PathBuf,
    pub revision: String,
}

impl Build {
    /// The working tree, with the yardsticks.
    pub(crate) fn release() -> Result<Self> {
        // Apart, so that trueup's choice of serde_json features does not reach the yardsticks.
        tools::run(&mut cargo("build --release --package trueup-benches --bins"))?;
        let plugins = crate::vendor_test::packages("trueup-plugin", &crate::vendor_test::VENDORS);
        Self::of_tree("release", &plugins)
    }

    pub(super) fn of_tree(profile: &str, plugins: &str) -> Result<Self> {
        let packages = format!("--package trueup --package trueup-instant {plugins}");
        tools::run(&mut cargo(&format!("build --locked --profile {profile} {packages}")))?;
        Ok(Self::as_it_is(profile))
    }

    /// What was last built of the working tree.
    pub(super) fn as_it_is(profile: &str) -> Self {
        // A release archive has no history.
        let revision = git(&["describe", "--always", "--dirty"]).unwrap_or("unknown".into());
        Self { folder: target_folder().join(profile), revision }
    }

    /// It has a target folder of its own, or cargo would take one tree's output for the other's.
    pub(super) fn of_revision(name: &str) -> Result<Self> {
        let commit = format!("{name}^{{commit}}");
        let revision = git(&["rev-parse", "--verify", "--short", "--end-of-options", &commit])
            .with_context(|| format!("there is no revision `{name}`"))?;
        let folder = results_folder()?.join("against");
        let (tree, target) = (folder.join("tree"), folder.join("target"));
        let stamp = folder.join("revision");
        if std::fs::read_to_string(&stamp).ok().as_ref() != Some(&revision) {
            drop(std::fs::remove_file(&stamp));
            drop(std::fs::remove_dir_all(&tree));
            tools::export(&revision, &tree)?;
            std::fs::write(stamp, &revision)?;
        }
        // The working tree's instant plugin may have rules that this revision cannot read.
        let mut build = cargo("build --release --locked --package trueup --package trueup-instant");
        let plugins = crate::vendor_test::packages("trueup-plugin", &crate::vendor_test::VENDORS);
        build.args(plugins.split_whitespace());
        tools::run(build.current_dir(tree).env("CARGO_TARGET_DIR", &target))?;
        Ok(Self { folder: target.join("release"), revision })
    }

    pub(super) fn trueup(&self) -> PathBuf {
        self.folder.join("trueup")
    }

    pub(crate) fn plugin(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{DLL_PREFIX}trueup_plugin_{name}{DLL_SUFFIX}"))
    }

    pub(super) fn instant_plugin(&self) -> PathBuf {
        self.plugin("instant")
    }
}

/// A program of `benches/src/bin`.
pub(crate) fn yardstick(name: impl AsRef<std::path::Path>) -> PathBuf {
    target_folder().join("release").join(name)
}

fn git(arguments: &[&str]) -> Result<String> {
    Ok(tools::output(command("git").args(arguments))?.trim().to_owned())
}
