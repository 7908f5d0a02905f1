//! Bicep files, which the user's own compiler turns into JSON.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use serde_json::Value;
use trueup_sdk::Mistake;

use super::files::{Source, decode, mistake};

const AZURE_CLI: &str = if cfg!(windows) { "az.cmd" } else { "az" };

/// What each file last compiled to. A template is evaluated again for each live value, and
/// compiling takes seconds.
static COMPILED: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

pub(super) fn build(path: &str, may_reuse: bool) -> Result<Source, Mistake> {
    Ok(compiled(path, &compile("build", path, None, may_reuse)?))
}

/// The template that the file is `using`, and its parameters.
pub(super) fn build_parameters(
    path: &str,
    bicep_file: Option<&str>,
    may_reuse: bool,
) -> Result<(Option<Source>, Source), Mistake> {
    let output = compile("build-params", path, bicep_file, may_reuse)?;
    let output: Value = serde_json::from_str(&output).unwrap_or_default();
    let part = |name: &str| output[name].as_str().map(|text| compiled(path, text));
    let parameters = part("parametersJson");
    let parameters = parameters.ok_or_else(|| mistake(path, "Bicep gave no parameters for it"))?;
    Ok((part("templateJson"), parameters))
}

fn compiled(path: &str, text: &str) -> Source {
    Source { path: path.into(), text: text.into(), is_compiled: true }
}

fn compile(
    verb: &str,
    path: &str,
    bicep_file: Option<&str>,
    may_reuse: bool,
) -> Result<String, Mistake> {
    let known = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(text) = known().get(path).filter(|_| may_reuse) {
        return Ok(text.clone());
    }
    std::fs::metadata(path).map_err(|error| mistake(path, format!("cannot read it: {error}")))?;
    // So that no name is taken for an option.
    let argument = |path| Path::new(".").join(path);
    let mut bicep = Command::new("bicep");
    bicep.arg(verb).arg(argument(path));
    if let Some(file) = bicep_file {
        bicep.arg("--bicep-file").arg(argument(file));
    }
    let mut azure_cli = Command::new(AZURE_CLI);
    azure_cli.args(["bicep", verb, "--file"]).arg(argument(path));

    for mut command in [bicep, azure_cli] {
        let output = match command.arg("--stdout").stdin(Stdio::null()).output() {
            Ok(output) => output,
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(error) => return Err(mistake(path, format!("cannot run Bicep: {error}"))),
        };
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let errors = Vec::from_iter(said.lines().filter(|it| !it.contains(" : Warning ")));
            return Err(mistake(path, format!("Bicep refused it: {}", errors.join("\n").trim())));
        }
        let text = decode(&output.stdout).ok_or_else(|| mistake(path, "Bicep gave no text"))?;
        known().insert(path.into(), text.clone());
        return Ok(text);
    }
    Err(mistake(
        path,
        "a Bicep file needs `bicep` or `az` on the PATH, and neither is there; \
         install one, or give the JSON that `bicep build` makes",
    ))
}
