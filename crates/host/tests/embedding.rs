//! The library as a program of someone else's uses it.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use trueup_host::{
    Action, Answer, Comparators, Error, Event, Field, Host, HttpResponse, Manifest, Options, Plan,
    Report, Side, Table,
};
use trueup_sim::Simulator;

const POOL: &str = "/mgmt/tm/ltm/pool/~Common~web";

fn host() -> Host {
    let mut host = Host::default();
    host.add_plugin(Table::of::<trueup_bigip::BigIp>()).unwrap();
    host
}

fn pool_on(target: &Value, config: Value) -> Manifest {
    let manifest =
        json!({"targets": {"lb": target}, "resources": [{"uri": POOL, "config": config}]});
    host().manifest_from(&manifest, &[]).unwrap()
}

fn simulator() -> Simulator {
    Simulator::start("bigip", &trueup_sim::Options::default()).unwrap()
}

fn action(host: &Host, want: Value, have: Value) -> Action {
    let resource = json!({"uri": POOL, "config": want});
    host.diff("bigip", &resource, &have, &Options::default()).unwrap().resources[0].action
}

/// `2m` is 120, and a description may have anything after the wanted text.
struct Own;

impl Comparators for Own {
    fn normalisers(&self) -> Vec<String> {
        vec!["duration".into()]
    }

    fn comparators(&self) -> Vec<String> {
        vec!["prefix".into()]
    }

    fn normalise(&self, _: &str, text: &str, _: Side, _: &str) -> Result<Option<String>, String> {
        let minutes = text.strip_suffix('m').and_then(|it| it.parse::<u32>().ok());
        Ok(Some(minutes.map_or_else(|| text.to_owned(), |it| (it * 60).to_string())))
    }

    fn compare(&self, _: &str, field: &Field<'_>) -> Result<Answer, String> {
        let [want, have] = [&field.want, &field.have].map(|it| it[field.name].as_str().unwrap());
        Ok(if have.starts_with(want) { Answer::Same } else { Answer::Default })
    }
}

#[test]
fn its_types_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Host, Manifest, Plan<'_>, Options, Report, Error)>();
}

#[test]
fn own_rules_and_comparators_work_beside_the_plugins() {
    let mut host = host();
    host.add_comparators(Arc::new(Own)).unwrap();
    host.add_rules_from(&json!([
        {"path": "/slowRampTime", "comparison": "host.duration"},
        {"path": "/description", "comparison": "host.prefix"},
    ]))
    .unwrap();
    let have =
        || json!({"slowRampTime": 120, "description": "web (ops)", "monitor": "/Common/http "});
    let want = json!({"slowRampTime": "2m", "description": "web", "monitor": "http"});
    assert_eq!(action(&host, want, have()), Action::None);
    assert_eq!(action(&host, json!({"slowRampTime": "3m"}), have()), Action::Update);
    assert_eq!(action(&host, json!({"description": "ops"}), have()), Action::Update);

    let twice = host.add_comparators(Arc::new(Own)).unwrap_err().to_string();
    assert!(twice.contains("two comparisons named `duration`"), "{twice}");
}

#[test]
fn two_hosts_share_nothing() {
    let mut ignoring = host();
    ignoring.add_rules_from(&json!([{"path": "/description", "comparison": "ignore"}])).unwrap();
    let (want, have) = (json!({"description": "a"}), json!({"description": "b"}));
    assert_eq!(action(&ignoring, want.clone(), have.clone()), Action::None);
    assert_eq!(action(&host(), want, have), Action::Update);
}

#[test]
fn a_mistake_in_a_made_manifest_is_placed_by_its_path() {
    let resources = json!([{"uri": POOL}, {"uri": "/mgmt/tm/ltm/pool/b", "state": "gone"}]);
    let manifest = json!({"targets": {"lb": simulator().target()}, "resources": resources});
    let Err(Error::Invalid(problems)) = host().manifest_from(&manifest, &[]) else { panic!() };
    let places: Vec<_> = problems.iter().map(|problem| problem.place()).collect();
    assert!(places.contains(&"manifest at /resources[1]/state".into()), "{problems}");
}

#[test]
fn text_in_a_made_manifest_is_never_substituted() {
    let sim = simulator();
    let text = "${env:PATH} ${var:name} $${file:x}";
    let applied =
        pool_on(sim.target(), json!({"description": text})).plan(Options::default()).apply();
    assert!(!applied.has_errors(), "{applied:?}");
    assert_eq!(sim.console("GET", POOL, None).1["description"], text);
}

#[test]
fn an_own_client_gets_every_request() {
    let sim = Arc::new(simulator());
    let mut options = Options::default();
    let console = Arc::clone(&sim);
    options.http = Some(Arc::new(move |outgoing| {
        let request = &outgoing.request;
        let uri = request.url.strip_prefix("https://lb.invalid").unwrap();
        let (status, body) = match uri {
            "/mgmt/shared/authn/login" => (200, json!({"token": {"token": "0123456789"}})),
            _ => console.console(
                &request.method,
                uri,
                serde_json::from_slice(&request.body).ok().as_ref(),
            ),
        };
        let mut response = HttpResponse::default();
        (response.status, response.body) = (status, body.to_string().into_bytes());
        Ok(response)
    }));
    let target =
        json!({"plugin": "bigip", "url": "https://lb.invalid", "username": "u", "password": "pw"});
    let applied = pool_on(&target, json!({"description": "ours"})).plan(options).apply();
    assert!(!applied.has_errors(), "{applied:?}");
    assert_eq!(sim.console("GET", POOL, None).1["description"], "ours");
    assert_eq!(sim.take_exchanges(), []);
}

#[test]
fn a_listener_sees_progress_and_can_stop_the_run() {
    let (sim, seen) = (simulator(), Arc::new(Mutex::new(Vec::new())));
    let (mut options, before) = (Options::default(), sim.store());
    let (stop, heard) = (Arc::clone(&options.stop), Arc::clone(&seen));
    options.on_event = Some(Arc::new(move |event| {
        if let Event::Read { done, total } = event {
            heard.lock().unwrap().push((done, total));
            stop.store(true, Ordering::Relaxed);
        }
    }));
    let applied = pool_on(sim.target(), json!({})).plan(options).apply();
    assert_eq!(*seen.lock().unwrap(), [(1, 1)]);
    assert!(applied.has_errors());
    assert_eq!(sim.store(), before);
}

#[test]
fn it_runs_inside_a_tokio_task_and_on_a_blocking_thread() {
    let sim = simulator();
    let manifest = Arc::new(pool_on(sim.target(), json!({})));
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let applied = manifest.plan(Options::default()).apply();
        assert!(applied.has_changes() && !applied.has_errors(), "{applied:?}");
        let plan = move || manifest.plan(Options::default()).report().summary();
        assert_eq!(tokio::task::spawn_blocking(plan).await.unwrap().none, 1);
    });
}

#[test]
fn shown_configs_hold_both_sides_and_no_secret() {
    let mut options = Options::default();
    options.show_configs = true;
    let resource = json!({
        "uri": "/mgmt/tm/ltm/monitor/http/~Common~m",
        "config": {"password": "new-Pa55word", "send": "GET /?key=new-k3y-value"},
        "secrets": ["new-k3y-value"],
    });
    let have = json!({"generation": 7, "password": "$M$old", "send": "GET /?key=old-k3y-value"});
    let report = host().diff("bigip", &resource, &have, &options).unwrap();
    assert_eq!(
        json!(report.resources[0].configs),
        json!({
            "reply": {"generation": 7, "password": "(secret)", "send": "GET /?key=(secret)"},
            "have": {"password": "(secret)", "send": "GET /?key=(secret)"},
            "want": {"password": "(secret)", "send": "GET /?key=(secret)"},
        })
    );
}

#[test]
fn a_value_nested_past_the_limit_is_refused_and_never_cut_short() {
    let nested = |depth| (0..depth).fold(json!(1), |inner, _| Value::from_iter([("a", inner)]));
    assert_eq!(action(&host(), nested(120), nested(120)), Action::None);
    for depth in [129, 100_000] {
        let (deep, plain, options) = (nested(depth), json!({"uri": POOL}), Options::default());
        for error in [
            host().diff("bigip", &plain, &deep, &options).err(),
            host().diff("bigip", &deep, &json!({}), &options).err(),
            host().manifest_from(&deep, &[]).err(),
            host().add_rules_from(&deep).err(),
        ] {
            assert!(error.unwrap().to_string().contains("more than 128 levels"));
        }
        // serde_json would drop it by recursion.
        std::mem::forget(deep);
    }
}
