//! The release archive: the binary, the plugins' shared libraries, completions and licences.

mod licences;

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::tools::{self, Profile, cargo, command, root, target_folder};
use crate::vendor_test::VENDORS;

/// Each shell, and the name under which it looks for a command's completions.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "trueup.bash"),
    ("elvish", "trueup.elv"),
    ("fish", "trueup.fish"),
    ("powershell", "_trueup.ps1"),
    ("zsh", "_trueup"),
];

/// Returns the archive's path.
pub(crate) fn build(profile: Profile) -> Result<PathBuf> {
    tools::run(cargo("build --locked").arg(profile.flag()))?;
    let name = format!("trueup-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let staging = tempfile::tempdir()?;
    gather(&profile.folder(), &staging.path().join(&name))?;

    let folder = if profile.release { target_folder() } else { profile.folder() };
    let archive = folder.join(format!("{name}.tar.gz"));
    tools::run(command("tar").arg("-czf").arg(&archive).arg("-C").arg(staging.path()).arg(name))?;
    Ok(archive)
}

fn gather(built: &Path, folder: &Path) -> Result<()> {
    let binary = format!("trueup{EXE_SUFFIX}");
    copy(&built.join(&binary), &folder.join(&binary))?;
    for vendor in VENDORS {
        let library = format!("{DLL_PREFIX}trueup_plugin_{vendor}{DLL_SUFFIX}");
        copy(&built.join(&library), &folder.join("plugins").join(&library))?;
    }

    fs::create_dir(folder.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        let script = tools::output(command(built.join(&binary)).args(["completions", shell]))?;
        fs::write(folder.join("completions").join(file), script)?;
    }

    copy(&root().join("LICENSE"), &folder.join("LICENSE"))?;
    copy(&root().join("plugins/azure/facts/LICENSE"), &folder.join("LICENSE-azure-facts"))?;
    for name in ["LICENSE", "NOTICE"] {
        copy(
            &root().join("plugins/bigip/types").join(name),
            &folder.join(format!("{name}-bigip-types")),
        )?;
    }
    Ok(fs::write(folder.join("LICENSE-dependencies"), licences::of_dependencies()?)?)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    to.parent().map(fs::create_dir_all).transpose()?;
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {}", from.display()))
}
