//! Where trueup keeps what one run leaves for the next.

use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::Options;
use crate::manifest::Target;

const NOT_IN_FILE_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

/// The folder of a target's origin. `None` for a user who has no home.
pub(crate) fn folder_of(target: &Target, options: &Options) -> Option<PathBuf> {
    let origin = format!("{}-{}", target.vendor.description().name, target.settings.url);
    let name = utf8_percent_encode(&origin, NOT_IN_FILE_NAME).to_string();
    Some(options.state_folder.clone().or_else(users_folder)?.join(name))
}

fn users_folder() -> Option<PathBuf> {
    // By the XDG specification, a relative path is as good as none.
    let chosen =
        std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let usual = match std::env::consts::OS {
        "macos" => "Library/Application Support",
        "windows" => "AppData/Local",
        _ => ".local/state",
    };
    Some(chosen.or_else(|| Some(std::env::home_dir()?.join(usual)))?.join("trueup"))
}

/// Makes a folder and its parents, for their owner alone.
pub(crate) fn create_folder(folder: &Path) -> io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
