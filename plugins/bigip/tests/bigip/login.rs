//! Tokens and other credentials.

use serde_json::json;
use trueup_bigip::BigIp;
use trueup_testkit::{Lab, Mock};

use crate::{POOL, TWO_POOLS, assert_fails, count, lab, lab_with, sent};

const LOGIN: &str = "POST /mgmt/shared/authn/login";

#[track_caller]
fn assert_no_token_is_left(lab: &Lab) {
    let (_, tokens) = lab.sim.console("GET", "/mgmt/shared/authz/tokens", None);
    assert_eq!(tokens["items"], json!([]));
}

#[test]
fn a_run_logs_in_once_and_out_however_it_ends() {
    for fault in ["syntax-error=0", "syntax-error"] {
        let lab = lab_with(fault);
        lab.apply(TWO_POOLS);
        assert_eq!(count(&sent(&lab), LOGIN), 1);
        assert_no_token_is_left(&lab);
    }
}

#[test]
fn a_refused_login_is_not_repeated() {
    for (fault, words) in [("bad-password", "Authentication failed"), ("token-limit", "maximum")] {
        let lab = lab_with(fault);
        assert_fails(&lab.plan(TWO_POOLS), words);
        assert_eq!(sent(&lab), [LOGIN]);
    }
}

#[test]
fn a_refused_token_is_replaced_once() {
    for fault in ["token-expired", "token-unknown", "auth-lost"] {
        let lab = lab_with(&format!("{fault}=1"));
        assert_eq!(lab.apply(POOL)["summary"]["create"], 1);
        assert_eq!(count(&sent(&lab), LOGIN), 2);
        assert_no_token_is_left(&lab);

        lab.sim.set_fault(fault).unwrap();
        assert_fails(&lab.plan(TWO_POOLS), "401");
        assert_eq!(count(&sent(&lab), LOGIN), 2);
    }
}

#[test]
fn a_new_token_that_the_web_server_does_not_know_yet_is_kept_and_tried_again() {
    let page = json!({"status": 401, "body": "<title>401 Unauthorized</title>"});
    let mock = Mock::replying(vec![
        json!({"status": 200, "body": {"token": {"token": "STANDINTOKEN"}}}),
        page.clone(),
        page,
        json!({"status": 200, "body": {}}),
    ]);
    let plan = mock.lab::<BigIp>().plan("resources: [{uri: /mgmt/tm/ltm/pool/~Common~a}]");
    assert_eq!(plan["summary"]["none"], 1, "{plan:#}");
    assert_eq!(mock.take_seen().iter().filter(|seen| seen.method == "POST").count(), 1);
}

#[test]
fn a_web_server_that_never_takes_a_token_is_given_up_on_after_two_logins() {
    let mock = Mock::start(|seen| match &*seen.method {
        "POST" => json!({"status": 200, "body": {"token": {"token": "STANDINTOKEN"}}}),
        _ => json!({"status": 401, "body": "<title>401 Unauthorized</title>"}),
    });
    let lab = mock.lab::<BigIp>();
    lab.use_real_time();
    lab.set("retry_for", 60);
    assert_fails(&lab.plan(TWO_POOLS), "401");
    assert_eq!(mock.take_seen().iter().filter(|seen| seen.method == "POST").count(), 2);
}

#[test]
fn a_token_is_renewed_before_it_expires() {
    let lab = lab_with("brief-tokens");
    lab.use_real_time();
    lab.set("retry_for", 30);
    // The pauses between these retries add up to more than half of the token's two seconds.
    lab.sim.set_fault("mcpd-lost=4").unwrap();
    assert_eq!(lab.plan(POOL)["summary"]["create"], 1);
    let requests = sent(&lab);
    assert_eq!(count(&requests, "PATCH /mgmt/shared/authz/tokens/"), 1, "{requests:?}");
}

#[test]
fn basic_authentication_needs_no_token() {
    let lab = lab();
    lab.set("auth", "basic");
    lab.converge(POOL);
    assert_eq!(count(&sent(&lab), LOGIN), 0);
    lab.set("password", "not-the-password");
    assert_fails(&lab.plan(TWO_POOLS), "401");
}
