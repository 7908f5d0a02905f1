//! Running cargo, Python and other programs from the workspace's root.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

pub(crate) fn root() -> PathBuf {
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).with_file_name("")
}

pub(crate) fn target_folder() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A release takes minutes to build, so the tests use one only on request.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Profile {
    /// Build as a user would: optimised, and each package by itself
    #[arg(long)]
    pub release: bool,
}

impl Profile {
    pub(crate) const DEV: Self = Self { release: false };
    pub(crate) const RELEASE: Self = Self { release: true };

    pub(crate) fn flag(self) -> &'static str {
        if self.release { "--profile=release" } else { "--profile=dev" }
    }

    pub(crate) fn folder(self) -> PathBuf {
        target_folder().join(if self.release { "release" } else { "debug" })
    }
}

pub(crate) fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}

/// `arguments` is split at spaces.
pub(crate) fn cargo(arguments: &str) -> Command {
    let mut cargo = builder(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(arguments.split_whitespace());
    cargo
}

/// The pip of the virtual environment whose `bin` folder this is.
pub(crate) fn pip(bin: &Path, action: &str) -> Command {
    let mut pip = builder(bin.join("pip"));
    pip.args([action, "--quiet", "--disable-pip-version-check"]);
    pip
}

/// A program that may build crates.
fn builder(program: impl AsRef<OsStr>) -> Command {
    let mut builder = command(program);
    // Build scripts watch these, so inheriting xtask's own would rebuild their crates each time.
    for (name, _) in std::env::vars_os() {
        if name
            .to_str()
            .is_some_and(|it| it.starts_with("CARGO_PKG_") || it.starts_with("CARGO_MANIFEST_"))
        {
            builder.env_remove(name);
        }
    }
    builder
}

/// Writes the files of a git revision into a folder.
pub(crate) fn export(revision: &str, folder: &Path) -> Result<()> {
    let archive = tempfile::NamedTempFile::new()?;
    let mut git = command("git");
    run(git
        .args(["archive", "--prefix=tree/", "--output"])
        .arg(archive.path())
        .args(["--end-of-options", revision]))?;
    unpack(archive.path(), folder)
}

/// Unpacks a tar file that holds one folder, as `folder`.
pub(crate) fn unpack(archive: &Path, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    // With the archive's own times, cargo would take these files to be built already.
    run(command("tar").arg("-xmf").arg(archive).arg("--strip-components=1").current_dir(folder))
}

pub(crate) fn run(command: &mut Command) -> Result<()> {
    finish(command).map(drop)
}

/// What a command prints. Its errors stay on the terminal.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(finish(command.stdout(Stdio::piped()))?)?)
}

/// Returns the standard output, if that is piped.
fn finish(command: &mut Command) -> Result<Vec<u8>> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ");
    let ended = command.spawn().and_then(Child::wait_with_output);
    let ended = ended.with_context(|| format!("cannot run `{line}`"))?;
    ensure!(ended.status.success(), "`{line}` ended with {}", ended.status);
    Ok(ended.stdout)
}

/// The `bin` folder of a virtual environment that holds what a requirements file pins.
pub(crate) fn python_environment(name: &str, requirements: &Path) -> Result<PathBuf> {
    let folder = target_folder().join("python").join(name);
    let (bin, stamp) = (folder.join("bin"), folder.join("requirements.txt"));
    let pinned = std::fs::read(requirements)
        .with_context(|| format!("cannot read {}", requirements.display()))?;
    if std::fs::read(&stamp).ok().as_ref() != Some(&pinned) {
        run(command("python3").args(["-m", "venv", "--clear"]).arg(&folder))?;
        run(pip(&bin, "install").args(["--no-compile", "-r"]).arg(requirements))?;
        std::fs::write(stamp, pinned)?;
    }
    Ok(bin)
}
