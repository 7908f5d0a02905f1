//! Passwords, images, merged creates, and settings that outlive a delete.

use serde_json::json;

use crate::lab;

fn vlans(count: u16) -> String {
    let vlans = (1..=count).map(|id| json!({"kind": "vlan", "params": {"id": id}}));
    json!({"resources": Vec::from_iter(vlans)}).to_string()
}

#[test]
fn four_hundred_vlans_take_a_few_requests() {
    let lab = lab(&[]);
    assert_eq!(lab.apply(&vlans(400))["summary"]["create"], 400);
    let requests = lab.sim.take_exchanges();
    assert!(requests.len() <= 10, "{requests:?}");
    assert_eq!(lab.plan(&vlans(401))["summary"]["none"], 400);
}

#[test]
fn a_device_that_takes_one_entry_at_a_time_or_loses_the_reply_gets_them_all() {
    for fault in ["one-per-post", "reply-lost=1"] {
        lab(&[fault]).converge(&vlans(8));
    }
}

#[test]
fn a_password_is_set_through_its_action_once_and_never_shown() {
    let lab = lab(&[]);
    let user =
        "resources: [{kind: user, params: {name: ann, role: operator, password: first-secret}}]";
    let actions =
        || lab.sim.take_exchanges().iter().filter(|it| it.path.ends_with("set-password")).count();
    assert!(!lab.converge(user).to_string().contains("first-secret"));
    assert_eq!(actions(), 1);
    lab.converge(user);
    assert_eq!(actions(), 0);
    lab.converge(&user.replace("first", "second"));
    assert_eq!(actions(), 1);
}

#[test]
fn an_image_is_imported_and_removed() {
    let image = "resources: [{uri: '/data/f5-tenant-images:images/image=new.bundle', options: \
                 {import_url: 'https://files.example.com/new.bundle', import_password: file-secret}}]";
    let lab = lab(&["import-fails=1"]);
    assert!(lab.apply(image).to_string().contains("HTTP Error 404"));
    assert!(!lab.converge(image).to_string().contains("file-secret"));
    assert_eq!(lab.remove(image)["summary"]["delete"], 1);
}

#[test]
fn a_setting_that_outlives_a_delete_is_switched_off() {
    let logging = "resources: [{uri: '/data/openconfig-system:system/logging/f5-openconfig-system-logging:config', \
                   config: {'f5-openconfig-system-logging:config': {include-hostname: true}}}]";
    let lab = lab(&["hostname-outlives"]);
    lab.converge(logging);
    lab.remove(logging);
    let is_on = || lab.sim.store().to_string().contains(r#""include-hostname":true"#);
    assert!(!is_on());

    lab.converge(logging);
    lab.converge(
        "resources: [{uri: '/data/openconfig-system:system/logging/f5-openconfig-system-logging:config', \
         method: PATCH, remove: ['/f5-openconfig-system-logging:config/include-hostname']}]",
    );
    assert!(!is_on());
}

#[test]
fn a_tenant_that_cannot_start_says_why_at_once() {
    let tenant = "resources: [{kind: tenant, params: {name: t, running_state: deployed, \
                  image: BIGIP-17.1.1-0.0.2.ALL-F5OS.qcow2.zip.bundle}}]";
    let lab = lab(&["tenant-no-room"]);
    let applied = lab.apply(tenant).to_string();
    assert!(applied.contains("Insufficient slots") && !applied.contains("wait_for"), "{applied}");
}
