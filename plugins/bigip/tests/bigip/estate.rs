//! Reading many objects: how many requests it takes, and that it changes no verdict.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::{Value, json};
use trueup_host::{Event, Options};
use trueup_testkit::Lab;

use crate::stand_in::stand_in;
use crate::{by_hand, count, lab, sent};

const PAGE: &str = "GET /mgmt/tm/ltm/pool?expandSubcollections=true";
const ONE_POOL: &str = "GET /mgmt/tm/ltm/pool/~";
const MEMBERS: [&str; 2] = ["192.0.2.1:80", "192.0.2.2:80"];

fn name(number: usize) -> String {
    format!("p{number:04}")
}

fn uri(number: usize) -> String {
    format!("/mgmt/tm/ltm/pool/~Common~{}", name(number))
}

fn with_pools(numbers: Range<usize>) -> Lab {
    let lab = lab();
    for number in numbers {
        let pool = json!({"name": name(number), "monitor": "http", "members": MEMBERS});
        by_hand(&lab, "POST", "ltm/pool", pool);
    }
    lab
}

fn pools(numbers: Range<usize>) -> Vec<Value> {
    let config = json!({"monitor": "http", "members": MEMBERS});
    numbers.map(|number| json!({"uri": uri(number), "config": config})).collect()
}

fn manifest(resources: &[Value]) -> String {
    json!({"resources": resources}).to_string()
}

/// Plans, and calls `meddle` once the first page of pools has been read.
fn plan_meddling(lab: &Arc<Lab>, text: &str, meddle: fn(&Lab, &Options)) -> Value {
    let mut options = Options::default();
    let (seen, its_options) = (Arc::clone(lab), options.clone());
    options.on_event = Some(Arc::new(move |event| {
        if matches!(event, Event::Exchange { url, .. } if url.ends_with("$skip=0")) {
            meddle(&seen, &its_options);
        }
    }));
    json!(lab.manifest(text).plan(options).report())
}

#[test]
fn five_thousand_pools_take_one_login_and_few_requests_and_two_of_them_fewer() {
    let lab = with_pools(0..5000);
    assert_eq!(lab.plan(&manifest(&pools(0..5000)))["summary"]["none"], 5000);
    let requests = sent(&lab);
    assert_eq!(count(&requests, "POST /mgmt/shared/authn/login"), 1);
    assert_eq!([count(&requests, PAGE), count(&requests, ONE_POOL)], [50, 0]);
    assert!(requests.len() <= 120, "{requests:#?}");

    assert_eq!(lab.plan(&manifest(&pools(4000..4002)))["summary"]["none"], 2);
    let requests = sent(&lab);
    assert!(requests.len() <= 8 && count(&requests, PAGE) == 0, "{requests:#?}");

    // The first page tells that the collection is too large to go through for so few.
    assert_eq!(lab.plan(&manifest(&pools(4000..4020)))["summary"]["none"], 20);
    let requests = sent(&lab);
    assert_eq!([count(&requests, PAGE), count(&requests, ONE_POOL)], [1, 20]);
}

#[test]
fn a_bulk_read_gives_the_verdicts_of_single_reads() {
    let lab = with_pools(0..14);
    let mut resources = pools(0..16);
    resources[1]["config"]["monitor"] = "tcp".into();
    resources[2]["config"]["members"] = json!([]);
    resources[3] = json!({"uri": uri(3), "state": "absent"});
    resources[15] = json!({"uri": uri(15), "state": "absent"});
    resources[4]["config"] = json!({"monitor": "http"});
    let named = json!({"name": "web.example.com:80"});
    by_hand(&lab, "POST", "ltm/pool/~Common~p0004/members", named);
    let twin = crate::live(&lab, "ltm/pool/~Common~p0004/members")["items"][2]["name"].clone();
    let twin = twin.as_str().filter(|name| name.starts_with("_auto_")).unwrap();
    for member in [MEMBERS[0], MEMBERS[1], "192.0.2.9:80", "web.example.com:80", twin] {
        let ratio = 1 + usize::from(member == MEMBERS[1]);
        let uri = format!("{}/members/{member}", uri(4));
        resources.push(json!({"uri": uri, "config": {"ratio": ratio}}));
    }
    for n in 0..12 {
        let partition = format!("P{n}");
        let description = if n == 5 { "Updated by AS3" } else { "ours" };
        let add = |path, body| by_hand(&lab, "POST", path, body);
        add("auth/partition", json!({"name": partition, "description": description}));
        add("ltm/profile/http", json!({"name": "h", "partition": partition, "maxRequests": n}));
        let destination = format!("203.0.113.{n}:80");
        add(
            "ltm/virtual",
            json!({"name": name(n), "destination": destination, "profiles": ["http"]}),
        );
        let rule =
            json!({"name": "r", "actions": [{"name": "0", "forward": true, "pool": "p0000"}]});
        add(
            "ltm/policy",
            json!({"name": name(n), "subPath": "Drafts", "strategy": "first-match", "rules": [rule]}),
        );
        add(
            "ltm/policy",
            json!({"command": "publish", "name": format!("/Common/Drafts/{}", name(n))}),
        );
        let (virtual_server, policy) = (
            format!("/mgmt/tm/ltm/virtual/{}", name(n)),
            format!("/mgmt/tm/ltm/policy/{}", name(n)),
        );
        let state = ["present", "absent"][n % 2];
        resources.extend([
            json!({"uri": format!("/mgmt/tm/ltm/profile/http/~{partition}~h"), "state": state}),
            json!({"uri": virtual_server, "config": {"destination": format!("203.0.113.{}:http", n & !1)}}),
            json!({"uri": format!("{virtual_server}/profiles/~Common~http"), "state": state}),
            json!({"uri": format!("{policy}/rules/r/actions/0"), "config": {"forward": true, "pool": name(n % 2)}}),
        ]);
    }
    by_hand(&lab, "PATCH", "ltm/policy/~Common~p0002", json!({"createDraft": true}));

    let in_bulk = lab.plan(&manifest(&resources));
    let requests = sent(&lab);
    let of_single_objects = requests.iter().filter(|request| request.contains('~'));
    assert!(of_single_objects.count() < 20, "{requests:#?}");
    for action in ["none", "create", "update", "delete", "warnings"] {
        assert!(in_bulk["summary"][action].as_u64() > Some(1), "{action}: {in_bulk:#}");
    }
    for (few, found) in resources.chunks(8).zip(in_bulk["resources"].as_array().unwrap().chunks(8))
    {
        assert_eq!(lab.plan(&manifest(few))["resources"], json!(found));
    }
    assert!(!sent(&lab).iter().any(|request| request.contains("true&$top")));
}

#[test]
fn an_import_in_bulk_is_that_of_single_reads() {
    let lab = lab();
    let uris: Vec<_> =
        (10..22).map(|n| format!("/mgmt/tm/ltm/profile/http/~Common~h{n}")).collect();
    for n in 10..22 {
        by_hand(
            &lab,
            "POST",
            "ltm/profile/http",
            json!({"name": format!("h{n}"), "maxRequests": n}),
        );
    }
    let in_bulk = lab.import(&["/mgmt/tm/ltm/profile/http"]);
    // Their one parent.
    assert_eq!(count(&sent(&lab), "GET /mgmt/tm/ltm/profile/http/"), 1);
    for uri in &uris {
        let alone = lab.import(&[uri]);
        assert!(in_bulk.contains(&alone[alone.find("- uri").unwrap()..]), "{alone}{in_bulk}");
    }
}

#[test]
fn many_members_of_one_pool_are_read_with_it() {
    let lab = lab();
    let members: Vec<_> = (1..=30).map(|host| format!("192.0.2.{host}:80")).collect();
    by_hand(&lab, "POST", "ltm/pool", json!({"name": name(0), "members": members}));
    let wanted = |it| json!({"uri": format!("{}/members/{it}", uri(0)), "config": {"ratio": 1}});
    let plan = lab.plan(&manifest(&Vec::from_iter(members.iter().map(wanted))));
    assert_eq!(plan["summary"]["none"], 30);
    assert_eq!(count(&sent(&lab), "GET /mgmt/tm/ltm/pool"), 1);
}

#[test]
fn a_page_that_times_out_is_halved() {
    let lab = with_pools(0..60);
    lab.sim.set_fault("slow-pages").unwrap();
    assert_eq!(lab.plan(&manifest(&pools(0..60)))["summary"]["none"], 60);
    let requests = sent(&lab);
    let pages: Vec<_> = requests.iter().filter_map(|it| it.strip_prefix(PAGE)).collect();
    let expected = [(100, 0), (50, 0), (25, 0), (25, 25), (25, 50)];
    assert_eq!(pages, expected.map(|(top, skip)| format!("&$top={top}&$skip={skip}")));
    assert_eq!(count(&requests, ONE_POOL), 0);
}

#[test]
fn whatever_becomes_of_the_pages_each_object_is_still_read() {
    let timed_out = json!({"code": 400, "message": "remoteSender:192.0.2.9, method:GET "});
    let unnamed = json!({"items": [{"monitor": "tcp"}], "totalItems": 2});
    for (status, page) in
        [(500, json!({})), (400, timed_out), (403, json!({})), (200, json!([])), (200, unnamed)]
    {
        let routes = vec![
            ("/mgmt/tm/ltm/pool/", 200, json!({"monitor": "/Common/http"})),
            ("/mgmt/tm/ltm/pool?", status, page),
        ];
        let wanted = |number| json!({"uri": uri(number), "config": {"monitor": "http"}});
        let plan =
            stand_in(routes, "no route").plan(&manifest(&Vec::from_iter((0..12).map(wanted))));
        assert_eq!(plan["summary"]["none"], 12, "{status}: {plan:#}");
    }
}

#[test]
fn an_object_that_moves_between_pages_is_not_taken_for_absent() {
    let lab = Arc::new(with_pools(0..150));
    let plan = plan_meddling(&lab, &manifest(&pools(1..150)), |lab, _| {
        by_hand(lab, "DELETE", "ltm/pool/~Common~p0000", json!({}));
    });
    assert_eq!(plan["summary"]["none"], 149);
    let alone: Vec<_> = sent(&lab).into_iter().filter(|it| it.starts_with(ONE_POOL)).collect();
    assert_eq!(alone, [format!("GET {}?expandSubcollections=true", uri(100))]);

    // The other way, one object is on both pages.
    let plan = plan_meddling(&lab, &manifest(&pools(1..150)), |lab, _| {
        by_hand(lab, "POST", "ltm/pool", json!({"name": "a"}));
    });
    assert_eq!(plan["summary"]["none"], 149);
}

#[test]
fn a_stopped_run_reads_no_further_page() {
    let lab = Arc::new(with_pools(0..150));
    let stop = |_: &Lab, options: &Options| options.stop.store(true, Ordering::Relaxed);
    let summary = &plan_meddling(&lab, &manifest(&pools(0..150)), stop)["summary"];
    assert_eq!([&summary["none"], &summary["error"]], [100, 50]);
    assert_eq!(count(&sent(&lab), "GET /mgmt/tm/ltm/pool"), 1);
}

#[test]
fn a_first_run_learns_what_is_absent_from_one_list_of_names() {
    let lab = lab();
    assert_eq!(lab.plan(&manifest(&pools(0..300)))["summary"]["create"], 300);
    let requests = sent(&lab);
    assert_eq!(count(&requests, PAGE), 1);
    assert!(requests.len() < 15 && count(&requests, ONE_POOL) == 0, "{requests:#?}");
}

#[test]
fn writes_follow_a_fresh_read_and_are_read_back_both_in_bulk() {
    let lab = with_pools(0..20);
    let mut resources = pools(0..20);
    for pool in resources.iter_mut() {
        pool["config"]["description"] = "new".into();
    }
    let manifest = lab.manifest(&manifest(&resources));
    let plan = manifest.plan(Options::default());
    by_hand(&lab, "PATCH", "ltm/pool/~Common~p0007", json!({"description": "new"}));
    sent(&lab);
    assert!(!plan.apply().has_errors());
    let requests = sent(&lab);
    assert_eq!([count(&requests, ONE_POOL), count(&requests, PAGE)], [0, 2]);
    assert_eq!(count(&requests, "PATCH /mgmt/tm/ltm/pool/"), 19);
}

#[test]
fn a_prune_reads_a_stray_once_and_spares_what_is_used_from_outside_its_scope() {
    let lab = with_pools(0..1);
    by_hand(&lab, "POST", "ltm/node", json!({"name": "192.0.2.99"}));
    let server = json!({"name": "v", "destination": "203.0.113.1:80", "pool": name(0)});
    by_hand(&lab, "POST", "ltm/virtual", server);
    let mut options = Options::default();
    options.prune = Some(5);
    let manifest = lab.manifest(
        "{resources: [{uri: /mgmt/tm/ltm/virtual/v}], scopes: [{uri: /mgmt/tm/ltm/node}]}",
    );
    let plan = json!(manifest.plan(options).report());
    assert_eq!(plan["summary"]["delete"], 1, "{plan:#}");
    assert_eq!(plan["unmanaged"].as_array().unwrap().len(), 2);
    let requests = sent(&lab);
    assert_eq!(count(&requests, "GET /mgmt/tm/ltm/node/~Common~192.0.2.99"), 1);
}

#[test]
fn a_partition_is_listed_without_the_objects_of_others() {
    let lab = with_pools(0..501);
    by_hand(&lab, "POST", "auth/partition", json!({"name": "A"}));
    by_hand(&lab, "POST", "ltm/pool", json!({"name": "web", "partition": "A"}));
    let plan = lab.plan("scopes: [{uri: /mgmt/tm/auth/partition/A}]");
    assert_eq!(plan["unmanaged"], json!([{"target": "lab", "uri": "/mgmt/tm/ltm/pool/~A~web"}]));
    assert_eq!(count(&sent(&lab), "GET /mgmt/tm/ltm/pool?$top=500"), 1);
}

#[test]
fn each_write_costs_little_more_than_its_own_request() {
    const POOLS: usize = 2000;
    let (lab, mut wanted) = (lab(), Vec::from_iter((0..POOLS).map(|it| json!({"uri": uri(it)}))));
    assert_eq!(lab.plan(&manifest(&wanted))["summary"]["create"], POOLS);
    let mut counts = vec![sent(&lab).len()];
    assert_eq!(lab.apply(&manifest(&wanted))["summary"]["create"], POOLS);
    counts.push(sent(&lab).len());
    for pool in &mut wanted {
        pool["config"] = json!({"description": "new"});
    }
    assert_eq!(lab.apply(&manifest(&wanted))["summary"]["update"], POOLS);
    counts.push(sent(&lab).len());

    let mut options = Options::default();
    options.prune = Some(POOLS);
    let manifest =
        lab.manifest("{resources: [{uri: /mgmt/tm/sys/dns}], scopes: [{uri: /mgmt/tm/ltm/pool}]}");
    let pruned = manifest.plan(options).apply_with_undo(lab.file("undo.yaml", ""), |_| {});
    assert_eq!(pruned.unwrap().summary().delete, POOLS);
    counts.push(sent(&lab).len());
    println!("requests to plan, create, update and prune: {counts:?}");
    assert!(
        counts.iter().zip([60, 2400, 2400, 2600]).all(|(sent, most)| *sent <= most),
        "{counts:?}"
    );
}
