//! Finding and reading the files that a user names.

use std::path::{Path, PathBuf};

use trueup_doc::Problem;
use trueup_doc::form::Form;
use trueup_doc::sorting::Sorting;

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

pub(crate) fn name(path: &Path) -> String {
    path.display().to_string()
}

pub(crate) fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.len() > 0)
}

/// An empty file is what a failed export leaves, and must not pass for "nothing is wanted".
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    let bytes = trueup_sdk::read_file(path).map_err(|error| unreadable(path, &error))?;
    if bytes.trim_ascii().is_empty() {
        let problem = Problem::new("this file is empty").at(&name(path), Some((1, 1)));
        return Err(problem.help("check whatever wrote it, or remove it"));
    }
    Ok(bytes)
}

/// Each file once, in the order given. A folder stands for the YAML and JSON files below it,
/// by name, less hidden ones.
pub(crate) fn expand(paths: &[&Path], form: &mut Form) -> Vec<PathBuf> {
    let (mut files, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for path in paths {
        let (mut pending, known) = (vec![path.to_path_buf()], (files.len(), form.count()));
        let is_new = !path.canonicalize().is_ok_and(|real| seen.contains(&real));
        while let Some(path) = pending.pop() {
            if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                continue;
            }
            if path.is_dir() {
                pending.extend(form.take(entries(&path)).unwrap_or_default().into_iter().rev());
            } else {
                files.push(path);
            }
        }
        if is_new && known == (files.len(), form.count()) {
            let problem = Problem::new("this folder holds no manifest").at(&name(path), None);
            form.report(problem.help("a manifest's name ends in .yaml, .yml or .json"));
        }
    }
    files
}

pub(crate) fn is_named_as_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let listed =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error| unreadable(folder, &error))?;
    paths.retain(|path| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && (is_named_as_manifest(path) || path.is_dir())
    });
    paths.order();
    Ok(paths)
}

fn unreadable(path: &Path, error: &std::io::Error) -> Problem {
    let is_too_large = error.kind() == std::io::ErrorKind::FileTooLarge;
    Problem::new(format!("cannot read this file: {error}"))
        .at(&name(path), None)
        .help(if is_too_large { "check the path, or split the file" } else { "check the path" })
}
