//! Pools, data groups, monitors and virtual servers.

use fastrand::Rng;
use serde_json::{Value, json};
use trueup_sim::{Held, Simulator};

use super::{
    Count, FAMILY, Family, Purpose, Vendor, nested, one_of, some_elements, with_some, word,
};
use crate::world::Item;

pub(super) const VENDOR: Vendor = Vendor {
    name: "bigip",
    families: &[
        Family { stem: "main", count: Count::Anchor, scope: None, ..POOLS },
        POOLS,
        Family {
            uri: "/mgmt/tm/ltm/data-group/internal/~Common~{}",
            stem: "group",
            config: data_group,
            scope: Some("/mgmt/tm/ltm/data-group/internal"),
            ..FAMILY
        },
        Family {
            uri: "/mgmt/tm/ltm/monitor/http/~Common~{}",
            stem: "monitor",
            config: monitor,
            scope: Some("/mgmt/tm/ltm/monitor/http"),
            ..FAMILY
        },
        Family { uri: "/mgmt/tm/ltm/virtual/~Common~{}", stem: "server", config: server, ..FAMILY },
    ],
    prepare,
    tree: |store| {
        nested(store, |collection| ["members", "profiles"].into_iter().find(|it| *it == collection))
    },
    root: |uri| vec![uri.into()],
    declare: |_, config| json!({"config": config}),
    put,
    spellings: |item| vec![item.uri.replace("~Common~", ""), format!("/Common/{}", item.name)],
    mention,
    device_group: Some("failover-group"),
    live_value: Some(("/Common/main10", "${{ live.first.fullPath }}")),
    api_root: "",
    purpose,
    needs_saving: true,
    throttles: &["busy"],
    quirks: &[
        "restarting",
        "not-registered",
        "mcpd-lost",
        "auth-lost",
        "token-unknown",
        "in-use",
        "syntax-error",
        "timeout-before-write",
        "timeout-after-write",
        "transaction-expired",
        "transaction-async",
        "save-fails",
        "failover",
    ],
    starting: &["restarting", "not-registered", "not-found"],
};

const POOLS: Family = Family {
    uri: "/mgmt/tm/ltm/pool/~Common~{}",
    stem: "pool",
    config: pool,
    scope: Some("/mgmt/tm/ltm/pool"),
    ..FAMILY
};

fn pool(rng: &mut Rng, _: &str, _: usize) -> Value {
    let members = some_elements(rng, |rng, number| {
        let perhaps = json!({"ratio": rng.u8(1..=3), "description": word(rng)});
        with_some(rng, json!({"name": format!("/Common/192.0.2.{number}:80")}), perhaps)
    });
    let perhaps = json!({
        "loadBalancingMode": one_of(rng, &["round-robin", "ratio-member"]),
        "monitor": one_of(rng, &["/Common/http", "/Common/tcp"]),
        "description": word(rng),
        "members": members,
    });
    with_some(rng, json!({}), perhaps)
}

fn data_group(rng: &mut Rng, _: &str, _: usize) -> Value {
    let records = some_elements(rng, |rng, number| {
        let perhaps = json!({"data": word(rng)});
        with_some(rng, json!({"name": format!("key{number}")}), perhaps)
    });
    let perhaps = json!({"description": word(rng)});
    with_some(rng, json!({"type": "string", "records": records}), perhaps)
}

fn monitor(rng: &mut Rng, _: &str, _: usize) -> Value {
    let perhaps = json!({"interval": rng.u8(3..=5), "recv": word(rng), "description": word(rng)});
    with_some(rng, json!({"defaultsFrom": "/Common/http"}), perhaps)
}

fn server(rng: &mut Rng, _: &str, number: usize) -> Value {
    let perhaps = json!({"pool": "/Common/main10", "description": word(rng)});
    with_some(rng, json!({"destination": format!("/Common/203.0.113.1:80{number}")}), perhaps)
}

/// Makes the nodes and the virtual address, which the device would otherwise make in passing.
fn prepare(sim: &Simulator, _: &mut Value) {
    for number in 1..=3 {
        sim.console(
            "POST",
            "/mgmt/tm/ltm/node",
            Some(&json!({"name": format!("192.0.2.{number}")})),
        );
    }
    let server = json!({"name": "other", "destination": "203.0.113.1:443"});
    sim.console("POST", "/mgmt/tm/ltm/virtual", Some(&server));
}

fn put(sim: &Simulator, item: &Item, config: &Value) {
    if sim.console("PATCH", &item.uri, Some(config)).0 == 404 {
        let mut body = config.clone();
        body["name"] = item.name.clone().into();
        sim.console("POST", item.family.uri.trim_end_matches("/~Common~{}"), Some(&body));
    }
}

fn mention(sim: &Simulator, item: &Item) {
    let script = format!("when RULE_INIT {{ set static::next /Common/{} }}", item.name);
    let rule = json!({"name": format!("uses-{}", item.name), "apiAnonymous": script});
    sim.console("POST", "/mgmt/tm/ltm/rule", Some(&rule));
}

fn purpose(request: &Held) -> Purpose {
    let is_queued = request.header("x-f5-rest-coordination-id").is_some();
    match (request.method(), request.path().split('/').nth(3)) {
        ("POST", Some("sys")) | ("PUT", Some("task")) => Purpose::Save,
        ("PATCH", Some("transaction")) => Purpose::Write,
        (method, Some("ltm")) if method != "GET" && !is_queued => Purpose::Write,
        _ => Purpose::Other,
    }
}
