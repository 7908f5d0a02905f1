//! The example plugin on its cases, and against a stand-in for its API.

mod service;

use serde_json::{Value, json};
use service::{Service, TOKEN};
use trueup_example::Example;
use trueup_host::{Doc, Manifest, Options, Report};

const BUCKETS: &str = "
resources:
  - uri: /buckets/web logs
    config: {region: north, quota: 2KiB, tags: [web, audit], password: open-sesame}
  - uri: /buckets/backups
    config: {region: south}
";
const LOGS: &str = "/buckets/web%20logs";

fn target(service: &Service) -> Value {
    json!({"plugin": "example", "url": service.url(), "token": TOKEN, "retry_for": 0.2})
}

fn manifest(service: &Service, resources: &str) -> Manifest {
    let mut manifest = Doc::parse("resources", resources).unwrap()[0].root().to_value();
    manifest["targets"] = json!({"store": target(service)});
    trueup_conformance::host::<Example>().manifest_from(&manifest, &[]).unwrap()
}

fn plan(service: &Service, resources: &str) -> Report {
    let report = manifest(service, resources).plan(Options::default()).report().clone();
    assert!(!report.has_errors(), "{report:#?}");
    report
}

fn converge(service: &Service, resources: &str, options: Options) {
    let applied = manifest(service, resources).plan(options).apply();
    assert!(applied.has_changes() && !applied.has_errors(), "{applied:#?}");
    assert!(!plan(service, resources).has_changes());
}

fn with_buckets() -> Service {
    let service = Service::start();
    converge(&service, BUCKETS, Options::default());
    service
}

#[test]
fn cases() {
    trueup_conformance::run_cases::<Example>("cases");
}

#[test]
fn the_transport_conforms() {
    let service = Service::start();
    trueup_conformance::run_lifecycle::<Example>(
        &target(&service),
        "[{uri: /buckets/logs, config: {quota: 2KiB, tags: [web, audit]}}]",
        "[{uri: /buckets/logs, config: {quota: 3KiB}}]",
    );
}

#[test]
fn drift_is_repaired_and_the_rest_is_kept() {
    let service = with_buckets();
    service.set(LOGS, "quota", json!(1));
    service.set(LOGS, "owner", json!("ops"));
    converge(&service, BUCKETS, Options::default());
    let logs = &service.items()[LOGS];
    assert_eq!((&logs["quota"], &logs["owner"]), (&json!(2048), &json!("ops")));
}

#[test]
fn an_import_plans_clean_and_recreates_the_items() {
    let (service, empty) = (with_buckets(), Service::start());
    let manifest = manifest(&service, "resources: []");
    let import = |scope| manifest.import("store", &[scope], Options::default()).unwrap().to_yaml();
    assert!(!plan(&service, &import("/buckets")).has_changes());
    converge(&empty, &import("/buckets"), Options::default());
    assert!(!plan(&empty, BUCKETS).has_changes());
    assert_eq!(plan(&service, &import("/buckets/backups")).resources.len(), 1);
}

#[test]
fn prune_deletes_only_what_is_unlisted() {
    let service = with_buckets();
    let mut options = Options::default();
    options.prune = Some(1);
    converge(
        &service,
        &format!("{{scopes: [{{uri: /buckets}}], resources: [{{uri: {LOGS}}}]}}"),
        options,
    );
    assert_eq!(service.items().keys().collect::<Vec<_>>(), [LOGS]);
}
