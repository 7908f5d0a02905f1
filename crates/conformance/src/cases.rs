//! Offline cases: a resource, a live body and the right verdict.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use trueup_engine::Doc;
use trueup_host::{Host, Options, Warning};
use trueup_sdk::Plugin;

/// Runs every `.jsonl` and `.yaml` file in a folder, and panics with all the cases that fail.
///
/// A case has `id`, `why`, `resource`, `have` and `expect`. `expect` has `action`, and perhaps
/// `warns`, and the exact `changes`, `not_compared` (both as paths) and `requests`.
pub fn run_cases<P: Plugin>(folder: impl AsRef<Path>) {
    let host = crate::host::<P>();
    let cases = read_cases(folder);
    let failures: Vec<_> = cases.iter().filter_map(|case| failure(&host, case)).collect();
    assert!(
        failures.is_empty(),
        "{} of {} cases failed:\n\n{}",
        failures.len(),
        cases.len(),
        failures.join("\n\n")
    );
}

/// The cases of every `.jsonl` and `.yaml` file in a folder. It panics if there are none.
pub fn read_cases(folder: impl AsRef<Path>) -> Vec<Value> {
    let folder = folder.as_ref();
    let listed = folder.read_dir().and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut files: Vec<PathBuf> = listed.unwrap_or_else(|error| unreadable(folder, error));
    files.sort();
    let cases: Vec<_> = files.iter().flat_map(|file| read(file)).collect();
    assert!(!cases.is_empty(), "no cases in {}", folder.display());
    cases
}

/// What `trueup diff --format json` prints for one resource. A mistake in it is the action `error`.
pub fn diff(host: &Host, resource: &Value, have: &Value, show_requests: bool) -> Value {
    let mut options = Options::default();
    options.show_requests = show_requests;
    match host.diff(&host.plugins()[0].name, resource, have, &options) {
        Ok(report) => json!(report.resources[0]),
        Err(error) => json!({"action": "error", "error": error.to_string()}),
    }
}

fn read(file: &Path) -> Vec<Value> {
    let text = || std::fs::read_to_string(file).unwrap_or_else(|error| unreadable(file, error));
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("jsonl") => text()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|error| unreadable(file, error)))
            .collect(),
        Some("yaml") => {
            let docs = Doc::parse(&file.display().to_string(), text())
                .unwrap_or_else(|problem| panic!("{problem}"));
            assert!(
                docs.iter().all(|doc| doc.root().elements().next().is_some()),
                "{} is no list",
                file.display()
            );
            docs.iter().flat_map(|doc| doc.root().elements()).map(|case| case.to_value()).collect()
        }
        _ => Vec::new(),
    }
}

fn unreadable(path: &Path, error: impl std::fmt::Display) -> ! {
    panic!("cannot read {}: {error}", path.display())
}

fn failure(host: &Host, case: &Value) -> Option<String> {
    let expect =
        case["expect"].as_object().unwrap_or_else(|| panic!("{} expects nothing", case["id"]));
    let got = diff(host, &case["resource"], &case["have"], expect.contains_key("requests"));
    let each = |list: &str, key: &str| -> Vec<_> {
        got[list].as_array().into_iter().flatten().map(|it| it[key].clone()).collect()
    };
    let found = |key: &str| match key {
        "action" | "requests" => got[key].clone(),
        "warns" => each("warnings", "code").contains(&Warning::NOT_UPDATABLE.into()).into(),
        "changes" | "not_compared" => each(key, "path").into(),
        _ => panic!("{} expects the unknown `{key}`", case["id"]),
    };
    let is_right = expect.contains_key("action")
        && expect.iter().all(|(key, expected)| found(key) == *expected)
        && (expect.contains_key("warns") || found("warns") == false);
    (!is_right).then(|| {
        format!("{}: {}\n  expected {}\n  got      {got}", case["id"], case["why"], case["expect"])
    })
}
