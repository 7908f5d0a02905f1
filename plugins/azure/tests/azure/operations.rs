//! Long-running operations, and resources that are not at rest.

use serde_json::{Value, json};
use trueup_azure::Azure;

use crate::mock::{Mock, not_found, reply};
use crate::support::*;

const FORMS: [&str; 3] = ["poll-async-operation", "poll-location", "poll-resource"];

fn widget_in(state: &str) -> Value {
    reply(200, located(json!({"size": 1, "provisioningState": state})))
}

#[test]
fn each_form_is_followed_to_its_end() {
    for form in FORMS {
        let lab = lab_with(form);
        // The child would be refused if its parent's operation were still running.
        let child = resource(&format!("{WIDGET}/parts/a"), json!({"properties": {"size": 1}}));
        let both = manifest([resource(WIDGET, located(json!({"size": 1}))), child]);
        lab.converge(&both);
        assert!(statuses(&lab, "PUT").iter().all(|status| *status < 300), "{form}");
        lab.converge(&widget(2));
        assert_eq!(stored(&lab, WIDGET)["properties"]["size"], 2, "{form}");
        lab.remove(&both);
        assert_eq!(stored(&lab, WIDGET), Value::Null, "{form}");
    }
}

#[test]
fn an_operation_that_fails_or_is_canceled_is_an_error_in_each_form() {
    for form in FORMS {
        for (fault, word) in [("failed-operation", "Failed"), ("canceled-operation", "Canceled")] {
            let lab = lab_with(form);
            lab.sim.set_fault(fault).unwrap();
            let applied = lab.apply(&widget(1));
            assert_error(&applied, word);
            assert_eq!(first(&applied)["outcome"], "failed");
        }
    }
}

#[test]
fn a_matching_resource_in_state_failed_is_written_again() {
    let lab = lab_with("failed-operation=1");
    let text = want(NETWORK, network());
    assert_error(&lab.apply(&text), "ProvisioningFailed");
    let plan = lab.plan(&text);
    assert_eq!((&first(&plan)["action"], &first(&plan)["changes"]), (&json!("update"), &json!([])));
    assert!(warning(&plan, "unhealthy").contains("Failed"));
    lab.converge(&text);
}

#[test]
fn a_resource_that_is_still_updating_is_waited_for() {
    for (end, action) in
        [(widget_in("succeeded"), "none"), (widget_in("Failed"), "update"), (not_found(), "create")]
    {
        let mock = Mock::replying(vec![widget_in("Updating"), end]);
        assert_eq!(first(&mock.lab::<Azure>().plan(&widget(1)))["action"], action);
        assert_eq!(mock.take_seen().len(), 2);
    }
}

#[test]
fn a_providers_own_resting_state_is_a_warning() {
    let plan = Mock::replying(vec![widget_in("Ready")]).lab::<Azure>().plan(&widget(1));
    assert!(warning(&plan, "provisioning-state").contains("Ready"));
}

#[test]
fn waiting_ends_with_wait_for() {
    let endless = |replies| {
        let lab = Mock::replying(replies).lab::<Azure>();
        lab.set("wait_for", 1);
        lab.apply(&widget(1))
    };
    assert_error(&endless(vec![widget_in("Updating")]), "is still Updating");
    let applied = endless(vec![not_found(), not_found(), widget_in("Creating")]);
    assert_error(&applied, "`wait_for`");
    assert_eq!(first(&applied)["outcome"], "unknown");
}

#[test]
fn a_202_with_no_link_is_followed_through_the_resource() {
    let (accepted, done) = (reply(202, Value::Null), widget_in("Succeeded"));
    let gone = not_found();
    let mock =
        Mock::replying(vec![gone.clone(), gone.clone(), accepted.clone(), gone, done.clone()]);
    mock.lab::<Azure>().converge(&widget(1));
    let mock =
        Mock::replying(vec![done.clone(), done, accepted, widget_in("Deleting"), not_found()]);
    mock.lab::<Azure>().remove(&widget(1));
}

#[test]
fn a_failed_poll_is_not_a_failed_operation() {
    let lab = lab_with("poll-error=2");
    lab.converge(&want(NETWORK, network()));
    assert_eq!(statuses(&lab, "PUT"), [201]);
}

#[test]
fn an_identity_that_may_not_read_the_operation_follows_the_resource_if_that_shows_progress() {
    let refused = reply(403, json!({"error": {"code": "AuthorizationFailed"}}));
    for (status, end, outcome) in
        [(201, "Succeeded", "applied"), (201, "Failed", "failed"), (202, "Succeeded", "unknown")]
    {
        let mut accepted = widget_in("Creating");
        accepted["status"] = status.into();
        accepted["headers"] = json!({"azure-asyncoperation": "/operations/1"});
        let polls = [refused.clone(), widget_in("Creating"), widget_in(end)];
        let mock = Mock::replying([[not_found(), not_found(), accepted], polls].concat());
        assert_eq!(first(&mock.lab::<Azure>().apply(&widget(1)))["outcome"], outcome);
    }
}

#[test]
fn a_write_whose_reply_is_lost_is_not_sent_twice() {
    for fault in ["timeout-after-write=1", "drop-after-write=1"] {
        let lab = lab_with(fault);
        lab.converge(&want(NETWORK, network()));
        assert_eq!(statuses(&lab, "PUT").len(), 1, "{fault}");
    }
}

#[test]
fn a_lagging_read_is_repeated() {
    let lab = lab_with("lagging-read");
    put(&lab, WIDGET, &located(json!({"size": 1})));
    assert_eq!(first(&lab.converge(&widget(2)))["outcome"], "applied");
}

#[test]
fn the_token_follows_no_link_to_another_origin() {
    let elsewhere = Mock::replying(vec![widget_in("Succeeded")]);
    let link = format!("{}/link", elsewhere.origin);
    for (status, header) in [(201, "azure-asyncoperation"), (202, "location"), (307, "location")] {
        let answer = json!({"status": status, "headers": {header: link}});
        let lab = Mock::replying(vec![not_found(), not_found(), answer]).lab::<Azure>();
        assert_error(&lab.apply(&widget(1)), "not the target");
    }
    let page = reply(200, json!({"value": [], "nextLink": link}));
    let lab = Mock::replying(vec![widget_in("Succeeded"), page]).lab::<Azure>();
    let plan = lab.plan(&manifest([json!({"uri": uri(""), "state": "absent"})]));
    assert_error(&plan, "not the target");
    assert!(elsewhere.take_seen().is_empty());
}

#[test]
fn a_redirect_within_the_target_is_followed_a_few_times() {
    let redirect = json!({"status": 307, "headers": {"location": "/moved"}});
    let mock = Mock::replying(vec![redirect.clone(), widget_in("Succeeded")]);
    assert_eq!(first(&mock.lab::<Azure>().plan(&widget(1)))["action"], "none");
    assert_eq!(mock.take_seen()[1].url, "/moved");
    assert_error(&Mock::replying(vec![redirect]).lab::<Azure>().plan(&widget(1)), "redirected");
}
