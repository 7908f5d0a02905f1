//! What an apply reports when requests go wrong on their way.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use trueup_sim::{Held, Simulator};

use crate::Folder;

pub(crate) const APPLY: &str = "apply targets.json site.yaml --yes --format json";
pub(crate) const POOLS: &str = "[{uri: /mgmt/tm/ltm/pool/a}, {uri: /mgmt/tm/ltm/pool/b}]";
pub(crate) const VLAN: &str = "[{kind: vlan, params: {id: 10}}]";
const POOL: &str = "[{uri: /mgmt/tm/ltm/pool/a}]";
const GROUP: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab";

pub(crate) fn site(plugin: &str, resources: &str) -> (Folder, Simulator) {
    let (folder, simulator) = Folder::with_simulator(plugin);
    folder.file("site.yaml", format!("resources: {resources}"));
    (folder, simulator)
}

/// An Azure resource that is to be created, in a group that exists.
pub(crate) fn widget() -> (Folder, Simulator) {
    let uri = format!("{GROUP}/providers/Example.Things/widgets/w?api-version=2024-01-01");
    let (folder, simulator) =
        site("azure", &format!("[{{uri: '{uri}', config: {{location: westeurope}}}}]"));
    let group = format!("{GROUP}?api-version=2022-09-01");
    assert_eq!(simulator.console("PUT", &group, Some(&json!({"location": "westeurope"}))).0, 201);
    (folder, simulator)
}

/// A deployed tenant that has to be stopped for its change. The manifest has no running state.
pub(crate) fn resized_tenant() -> (Folder, Simulator) {
    let image = "BIGIP-17.1.1-0.0.2.ALL-F5OS.qcow2.zip.bundle";
    let params = format!("{{name: t, image: {image}, memory_mb: 7680, running_state: deployed}}");
    let (folder, simulator) = site("f5os", &format!("[{{kind: tenant, params: {params}}}]"));
    folder.run(APPLY).exits(0);
    let resize =
        "{kind: tenant, params: {name: t, memory_mb: 9000}, options: {allow_outage: true}}";
    folder.file("site.yaml", format!("resources: [{resize}]"));
    (folder, simulator)
}

pub(crate) fn is_deployed(simulator: &Simulator) -> bool {
    simulator.store()["f5-tenants:tenants"]["tenant"][0]["config"]["running-state"] == "deployed"
}

pub(crate) fn is_write(request: &Held) -> bool {
    request.method() == "PUT" || request.method() == "POST" && request.path().contains("/ltm/")
}

pub(crate) fn is_commit(request: &Held) -> bool {
    request.method() == "PATCH" && request.path().contains("/transaction/")
}

pub(crate) fn was_sent(simulator: &Simulator, method: &str, path: &str) -> bool {
    simulator.take_exchanges().iter().any(|it| it.method == method && it.path.contains(path))
}

fn page(mut request: Held, status: u16) {
    request.replace_with_page(status);
    request.answer();
}

/// Gives `first` the first request that `picks` picks, and `later` the others that it does.
pub(crate) fn meet(
    simulator: &Simulator,
    picks: fn(&Held) -> bool,
    first: impl Fn(Held) + Send + Sync + 'static,
    later: fn(Held),
) {
    let has_struck = AtomicBool::new(false);
    simulator.intercept(move |request| match picks(&request) {
        false => request.pass(),
        true if has_struck.swap(true, Ordering::Relaxed) => later(request),
        true => first(request),
    });
}

#[test]
fn a_refusal_is_a_failure_only_if_no_earlier_try_is_in_doubt() {
    let refuse: fn(Held) = |request| page(request, 403);
    let tries = [
        (refuse, refuse, "failed"),
        (drop, refuse, "unknown"),
        (|request| page(request, 502), refuse, "unknown"),
        (drop, drop, "unknown"),
    ];
    for (folder, simulator) in [site("bigip", POOL), site("f5os", VLAN), widget()] {
        for (first, later, outcome) in tries {
            meet(&simulator, is_write, first, later);
            let ran = folder.run(APPLY).exits(2);
            assert_eq!(ran.outcomes(), [outcome], "{ran:?}");
        }
        let last_line = folder.run("apply . --yes").last_line().to_owned();
        assert_eq!(last_line, "Not confirmed: 1 write may have taken effect.");
    }
}

#[test]
fn a_commit_whose_reply_is_cut_short_is_looked_into_and_saved() {
    let (folder, simulator) = site("bigip", POOLS);
    let cut = |mut commit: Held| {
        commit.serve();
        commit.shorten(0.5);
        commit.answer();
    };
    meet(&simulator, is_commit, cut, Held::pass);
    assert_eq!(folder.run(APPLY).exits(0).outcomes(), ["applied"; 2]);
    assert!(was_sent(&simulator, "POST", "/sys/config"));
}

#[test]
fn a_transaction_is_not_committed_without_a_request_that_a_proxy_answered() {
    let (folder, simulator) = site("bigip", POOLS);
    let before = simulator.store();
    meet(
        &simulator,
        |it| is_write(it) && it.body().contains(&b'b'),
        |it| page(it, 200),
        |it| page(it, 200),
    );
    assert_eq!(folder.run(APPLY).exits(2).outcomes(), ["failed"; 2]);
    assert_eq!(simulator.store(), before);
}

#[test]
fn a_poll_that_is_refused_is_not_a_write_that_failed() {
    let (folder, simulator) = site("bigip", POOLS);
    simulator.set_fault("transaction-async").unwrap();
    let is_poll = |it: &Held| it.method() == "GET" && it.path().contains("/transaction/");
    meet(&simulator, is_poll, |it| page(it, 403), Held::pass);
    assert_eq!(folder.run(APPLY).exits(0).outcomes(), ["applied"; 2]);

    for form in ["poll-location", "poll-resource", "poll-async-operation"] {
        let (folder, simulator) = widget();
        simulator.set_fault(form).unwrap();
        let is_written = AtomicBool::new(false);
        simulator.intercept(move |it| {
            match is_written.fetch_or(is_write(&it), Ordering::Relaxed) {
                true => page(it, 403),
                false => it.pass(),
            }
        });
        assert_eq!(folder.run(APPLY).exits(2).outcomes(), ["unknown"], "{form}");
    }
}

#[test]
fn a_series_that_breaks_off_is_unknown_and_leaves_its_tenant_deployed() {
    let (folder, simulator) = resized_tenant();
    meet(&simulator, is_write, |it| page(it, 403), Held::pass);
    assert_eq!(folder.run(APPLY).exits(2).outcomes(), ["unknown"]);
    assert!(is_deployed(&simulator));

    // The stop takes effect, but seems to be refused.
    let is_stop = |it: &Held| String::from_utf8_lossy(it.body()).contains("provisioned");
    meet(&simulator, is_stop, |mut it| _ = it.serve(), |it| page(it, 403));
    assert_eq!(folder.run(APPLY).exits(2).outcomes(), ["unknown"]);
    assert!(is_deployed(&simulator));
}

#[test]
fn what_follows_a_failed_transaction_is_skipped() {
    let alone = "{id: fps, uri: /mgmt/tm/sys/provision/fps, config: {level: nominal}}";
    let (folder, simulator) = site("bigip", &format!("[{alone}, {{uri: /mgmt/tm/ltm/pool/a}}]"));
    simulator.set_fault("syntax-error").unwrap();
    assert_eq!(folder.run(APPLY).exits(2).outcomes(), ["failed", "skipped"]);
}

#[test]
fn a_proxys_404_is_not_an_absent_resource() {
    let (folder, simulator) = site("f5os", "[{kind: vlan, params: {id: 10}, state: absent}]");
    meet(&simulator, |it| it.path().contains("vlan"), |it| page(it, 404), Held::pass);
    folder.run(APPLY).exits(2);
    folder.run(APPLY).exits(0);
}

#[test]
fn one_failed_look_at_the_profiles_does_not_make_a_starting_devices_404_true() {
    let (folder, simulator) = site("bigip", POOL);
    folder.run(APPLY).exits(0);
    simulator.set_fault("not-found=2").unwrap();
    meet(&simulator, |it| it.path().ends_with("/profile/tcp"), |it| page(it, 404), Held::pass);
    folder.run("plan . --exit-code").exits(0);
}
