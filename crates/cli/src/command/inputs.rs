//! The manifest that a command's arguments stand for.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use trueup_host::{Host, Manifest};

use crate::args::Manifests;
use crate::exit::Failure;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Needs {
    Everything,
    /// Nothing is written, so the variables of resources' secrets may be missing.
    NoSecrets,
}

pub(super) fn read(host: &mut Host, args: &Manifests, needs: Needs) -> Result<Manifest, Failure> {
    let (templates, mut paths): (Vec<_>, Vec<_>) =
        args.paths.iter().partition(|path| is_template(path));
    // The Azure CLI takes several parameters after one flag.
    let mut parameters = args.parameters.clone();
    if !parameters.is_empty() {
        let is_parameter = |path: &mut &PathBuf| {
            !path.exists() && path.to_str().is_some_and(|it| it.contains('='))
        };
        parameters.extend(paths.extract_if(.., is_parameter).map(|it| it.display().to_string()));
    }
    match &templates[..] {
        [] if args.template_scope.is_some()
            || args.location.is_some()
            || !args.vouch_for.is_empty()
            || !args.parameters.is_empty() =>
        {
            return Err(Failure::new(
                "--scope, --parameters, --location and --vouch-for go with an ARM template or a Bicep file",
            ));
        }
        [] => {}
        [template] => {
            host.add_to_manifests(deployment(template, args, &parameters, paths.is_empty())?)
        }
        _ => return Err(Failure::new("give one template at a time, or list them in a manifest")),
    }
    let targets: Vec<_> = args.target.iter().map(String::as_str).collect();
    let mut manifest = match needs {
        Needs::Everything => host.read_manifest(&paths, &targets)?,
        Needs::NoSecrets => host.read_manifest_to_check(&paths, &targets)?,
    };
    if !args.only.is_empty() {
        manifest.select(&Vec::from_iter(args.only.iter().map(String::as_str)))?;
    }
    Ok(manifest)
}

/// A manifest has no `$schema`. A pipe is left alone, since it could be read only once.
fn is_template(path: &Path) -> bool {
    const FIRST_BYTES: u64 = 4096;
    const SCHEMA: &[u8] = b"eploymentTemplate.json";
    if path.extension().is_some_and(|it| it == "bicep" || it == "bicepparam") {
        return true;
    }
    let mut start = Vec::new();
    let is_json =
        path.is_file() && path.extension().is_some_and(|it| it == "json" || it == "jsonc");
    let is_read = is_json
        && std::fs::File::open(path)
            .and_then(|it| it.take(FIRST_BYTES).read_to_end(&mut start))
            .is_ok();
    // UTF-16 has a zero beside each of these letters.
    start.retain(|byte| *byte != 0);
    is_read && start.windows(SCHEMA.len()).any(|it| it == SCHEMA)
}

/// Without a manifest, the target is Azure with whatever credential is at hand.
fn deployment(
    template: &Path,
    args: &Manifests,
    typed: &[String],
    needs_target: bool,
) -> Result<Value, Failure> {
    let (mut parameters, mut values) = (Vec::new(), Map::new());
    for parameter in typed {
        match parameter.split_once('=') {
            _ if parameter.starts_with('{') => values.extend(inline_parameters(parameter)?),
            Some((name, value)) if !Path::new(parameter).is_file() => {
                drop(values.insert(name.into(), value.into()))
            }
            _ => parameters.push(json!(parameter.trim_start_matches('@'))),
        }
    }
    parameters.push(values.into());
    let path = template.to_str().ok_or_else(|| Failure::new("the template's path is not UTF-8"))?;
    let mut entry =
        json!({"template": path, "scope": args.template_scope, "parameters": parameters});
    if let Some(location) = &args.location {
        entry["deployment"] = json!({"location": location});
    }
    if !args.vouch_for.is_empty() {
        entry["vouch_for"] = json!(args.vouch_for);
    }
    if !args.target.is_empty() {
        entry["target"] = json!(args.target);
    }
    let mut document = json!({"resources": [entry]});
    if needs_target {
        document["targets"] = json!({"azure": {"plugin": "azure"}});
    }
    Ok(document)
}

/// The error does not quote the text, which may hold a secret.
fn inline_parameters(text: &str) -> Result<Map<String, Value>, Failure> {
    let malformed = || Failure::new(r#"write inline parameters as {"NAME": {"value": ...}}"#);
    let given: Map<String, Value> = serde_json::from_str(text).map_err(|_| malformed())?;
    let mut values = Map::new();
    for (name, parameter) in given {
        values.insert(name, parameter.get("value").ok_or_else(malformed)?.clone());
    }
    Ok(values)
}
