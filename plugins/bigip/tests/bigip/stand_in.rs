//! Targets that serve little more than a login, as a hand-written stand-in does.

use serde_json::{Value, json};
use trueup_bigip::BigIp;
use trueup_testkit::{Lab, Mock};

use crate::TWO_POOLS;

const NOT_FOUND: &str = "01020036:3: The requested Pool (/Common/b) was not found.";

/// Serves `routes` by the start of the request's path, and a 404 with `otherwise` for the rest.
pub(crate) fn stand_in(routes: Vec<(&'static str, u16, Value)>, otherwise: &'static str) -> Lab {
    let login = [("/mgmt/shared/auth", 200, json!({"token": {"token": "STANDINTOKEN"}}))];
    let unknown = ("", 404, json!({"code": 404, "message": otherwise}));
    let mock = Mock::start(move |seen| {
        let route = routes.iter().chain(&login).find(|route| seen.url.starts_with(route.0));
        let (_, status, body) = route.unwrap_or(&unknown);
        json!({"status": status, "body": body})
    });
    mock.lab::<BigIp>()
}

#[test]
fn a_plan_needs_nothing_but_its_own_objects() {
    for otherwise in [NOT_FOUND, "Public URI path not registered", "no route"] {
        let routes = vec![
            ("/mgmt/tm/ltm/pool/~Common~a", 200, json!({"name": "a"})),
            ("/mgmt/tm/ltm/pool/~Common~b", 404, json!({"code": 404, "message": NOT_FOUND})),
        ];
        let plan = stand_in(routes, otherwise).plan(TWO_POOLS);
        assert_eq!([&plan["summary"]["none"], &plan["summary"]["create"]], [1, 1], "{plan:#}");
    }
}

#[test]
fn a_reply_that_is_no_object_or_a_strangers_404_is_an_error() {
    let routes = vec![("/mgmt/tm/ltm/pool/~Common~a", 200, json!([]))];
    assert_eq!(stand_in(routes, "no route").plan(TWO_POOLS)["summary"]["error"], 2);
}
