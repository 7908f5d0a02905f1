//! How many requests many resources take, and what a list may be trusted with.

use serde_json::{Value, json};
use trueup_azure::Azure;
use trueup_testkit::Lab;

use crate::mock::{Mock, not_found, reply};
use crate::support::*;

fn widgets(count: usize) -> Vec<Value> {
    (0..count).map(|it| resource(&format!("{WIDGET}{it}"), located(json!({"size": 1})))).collect()
}

#[test]
fn five_hundred_creates_take_at_most_1600_requests() {
    for lab in [lab(), Lab::start::<Azure>()] {
        lab.sim.set_fault("no-rate-limit").unwrap();
        let group = resource("", located(json!({})));
        let applied = lab.apply(&manifest(widgets(500).into_iter().chain([group])));
        assert_eq!(applied["summary"]["error"], 0);
        assert_eq!(lab.sim.store().as_object().unwrap().len(), 501);
        let requests = lab.sim.take_exchanges().len();
        println!("{requests} requests");
        assert!(requests <= 1600, "{requests}");
    }
}

#[test]
fn what_a_list_has_is_read_by_itself() {
    for fault in ["no-rate-limit", "small-pages"] {
        let lab = lab_with(fault);
        for number in [0, 7, 19] {
            put(&lab, &format!("{WIDGET}{number}"), &located(json!({"size": 2})));
        }
        let summary = &lab.plan(&manifest(widgets(20)))["summary"];
        assert_eq!((&summary["create"], &summary["update"]), (&json!(17), &json!(3)), "{fault}");
    }
}

/// Its lists are empty.
fn answering_own_reads(answer: impl Fn(&str) -> Value + Send + 'static) -> Mock {
    Mock::start(move |seen| match seen.url.contains("/widgets?") {
        true => reply(200, json!({"value": []})),
        false => answer(&seen.url),
    })
}

#[test]
fn a_list_that_hides_what_may_not_be_read_proves_nothing() {
    let mock =
        answering_own_reads(|_| reply(403, json!({"error": {"code": "AuthorizationFailed"}})));
    assert_eq!(mock.lab::<Azure>().plan(&manifest(widgets(20)))["summary"]["error"], 20);
}

#[test]
fn a_list_that_lags_causes_no_write_over_what_exists_and_spares_no_delete() {
    let mock = answering_own_reads(|url| match url.contains("/one7?") {
        true => reply(200, located(json!({"size": 2}))),
        false => not_found(),
    });
    let lab = mock.lab::<Azure>();
    let mut absent = widgets(20);
    for widget in &mut absent {
        widget["state"] = "absent".into();
    }
    assert_eq!(lab.plan(&manifest(absent))["summary"]["delete"], 1);

    lab.apply(&manifest(widgets(20)));
    let written: Vec<_> = mock.take_seen().into_iter().filter(|it| it.method == "PUT").collect();
    assert!(!written.is_empty() && !written.iter().any(|it| it.url.contains("/one7?")));
}
