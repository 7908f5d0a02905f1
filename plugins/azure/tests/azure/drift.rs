//! `manage: all` and `remove`: seeing what has left its default, and putting it back.

use serde_json::{Value, json};
use trueup_azure::Azure;
use trueup_testkit::Lab;

use crate::support::*;

/// Changes one value as another administrator.
fn alter(lab: &Lab, uri: &str, pointer: &str, value: Value) -> bool {
    let mut body = lab.sim.console("GET", uri, None).1;
    *pointer.split('/').skip(1).fold(&mut body, |it, name| match name.parse::<usize>() {
        Ok(position) => &mut it[position],
        Err(_) => &mut it[name],
    }) = value;
    lab.sim.console("PUT", uri, Some(&body)).0 < 300
}

#[test]
fn after_an_import_a_changed_default_is_seen_and_put_back() {
    let site = "Web/sites/shop";
    for (path, pointer, value) in [
        (ACCOUNT, "/properties/allowBlobPublicAccess", json!(true)),
        (ACCOUNT, "/properties/supportsHttpsTrafficOnly", json!(false)),
        (ACCOUNT, "/properties/networkAcls/defaultAction", json!("Deny")),
        (ACCOUNT, "/properties/networkAcls/ipRules", json!([{"value": "192.0.2.1"}])),
        (ACCOUNT, "/identity", json!({"type": "SystemAssigned"})),
        (ACCOUNT, "/tags/owner", json!("someone")),
        (site, "/properties/siteConfig/minTlsVersion", json!("1.0")),
        (site, "/properties/httpsOnly", json!(true)),
        (NETWORK, "/properties/flowTimeoutInMinutes", json!(10)),
    ] {
        let lab = lab();
        put(&lab, ACCOUNT, &account(json!({})));
        put(&lab, site, &located(json!({})));
        put(&lab, NETWORK, &network());
        let (before, imported) = (lab.sim.store(), lab.import(&[GROUP]));
        assert_eq!(lab.plan(&imported)["summary"]["update"], 0, "{imported}");
        assert!(alter(&lab, &uri(path), pointer, value));
        assert_eq!(lab.converge(&imported)["summary"]["update"], 1, "{pointer}");
        assert_eq!(lab.sim.store(), before, "{pointer}");
    }
}

fn add_scalars(value: &Value, pointer: &str, found: &mut Vec<(String, Value)>) {
    match value {
        Value::Object(members) => {
            members
                .iter()
                .for_each(|(name, it)| add_scalars(it, &format!("{pointer}/{name}"), found));
        }
        Value::Array(elements) => {
            for (at, it) in elements.iter().enumerate() {
                add_scalars(it, &format!("{pointer}/{at}"), found);
            }
        }
        _ => found.push((pointer.into(), value.clone())),
    }
}

fn other_value(value: &Value) -> Value {
    const OPPOSITES: [[&str; 2]; 5] = [
        ["Allow", "Deny"],
        ["Enabled", "Disabled"],
        ["Hot", "Cool"],
        ["TLS1_0", "TLS1_2"],
        ["AzureServices", "None"],
    ];
    let pair = OPPOSITES.iter().find(|pair| pair.iter().any(|it| value == it));
    match (value, pair) {
        (Value::Bool(flag), _) => json!(!flag),
        (Value::Number(number), _) => json!(number.as_i64().unwrap() + 1),
        (_, Some([one, other])) => json!(if value == one { other } else { one }),
        _ => json!("other"),
    }
}

#[test]
fn any_one_value_of_the_example_that_can_be_altered_is_seen() {
    let lab = Lab::start::<Azure>();
    lab.sim.set_fault("no-rate-limit").unwrap();
    lab.converge(include_str!("../../../../examples/azure.yaml"));
    let (imported, mut seen) = (lab.import(&[]), 0);
    for (id, body) in lab.sim.store().as_object().unwrap() {
        let (uri, mut scalars) = (format!("{id}?api-version=2024-03-01"), Vec::new());
        add_scalars(body, "", &mut scalars);
        scalars.retain(|(pointer, _)| !pointer.ends_with("/provisioningState"));
        for (pointer, value) in scalars {
            alter(&lab, &uri, &pointer, other_value(&value));
            if lab.sim.store()[id].pointer(&pointer) != Some(&value) {
                assert_eq!(lab.plan(&imported)["summary"]["update"], 1, "{id} {pointer}");
                seen += 1;
                assert!(alter(&lab, &uri, &pointer, value));
            }
        }
    }
    assert!(seen > 20, "{seen}");
    assert_eq!(lab.plan(&imported)["summary"]["update"], 0);
}

#[test]
fn a_secret_that_is_to_be_removed_is_not_taken_for_a_default() {
    let lab = lab();
    put(&lab, WIDGET, &located(json!({"size": 1, "connectionString": "AccountKey=hush-hush"})));
    let remove = ["/properties/connectionString"];
    let plan = lab.plan(&manifest([json!({"uri": uri(WIDGET), "remove": remove})]));
    assert_eq!(first(&plan)["action"], "update");
}

#[test]
fn a_plan_says_who_made_the_last_change() {
    let lab = lab();
    put(&lab, ACCOUNT, &account(json!({})));
    let plan = lab.plan(&want(ACCOUNT, json!({"tags": {"a": "b"}})));
    let remark = first(&plan)["remarks"][0].as_str().unwrap();
    assert!(remark.starts_with("last changed by admin@example.com at 2"), "{remark}");
}

#[test]
fn remove_sends_the_default_by_either_method_and_touches_nothing_else() {
    for method in ["PUT", "PATCH"] {
        let lab = lab();
        put(
            &lab,
            ACCOUNT,
            &account(json!({"allowBlobPublicAccess": true, "minimumTlsVersion": "TLS1_2"})),
        );
        let remove = ["/properties/allowBlobPublicAccess"];
        lab.converge(&manifest([json!({"uri": uri(ACCOUNT), "method": method, "remove": remove})]));
        let properties = &stored(&lab, ACCOUNT)["properties"];
        assert_eq!(properties["allowBlobPublicAccess"], false);
        assert_eq!(properties["minimumTlsVersion"], "TLS1_2");
    }
}
