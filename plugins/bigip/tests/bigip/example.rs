//! The shipped example of a whole application.

use std::fs;
use std::path::Path;

use trueup_testkit::Lab;

use crate::{count, lab, live, sent};

pub(crate) fn example(lab: &Lab) -> String {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    for file in ["bigip/shop.crt", "bigip/shop.key", "bigip/redirects.txt"] {
        lab.file(file, fs::read(examples.join(file)).unwrap());
    }
    fs::read_to_string(examples.join("bigip.yaml")).unwrap()
}

/// Just the example's files, which no import can hold.
pub(crate) fn example_files(lab: &Lab) -> String {
    let example = example(lab);
    let files = example.split("\n\n").filter(|resource| resource.contains("/sys/file/"));
    format!("resources:\n{}", files.collect::<Vec<_>>().join("\n"))
}

#[test]
fn it_applies_in_one_transaction_and_is_removed_in_one_run() {
    let lab = lab();
    let (example, factory) = (example(&lab), lab.sim.store());
    lab.converge(&example);
    let requests = sent(&lab);
    assert_eq!(count(&requests, "POST /mgmt/tm/transaction"), 1);
    assert_eq!(count(&requests, "POST /mgmt/tm/sys/config"), 1);
    let server = live(&lab, "ltm/virtual/~Common~shop");
    assert_eq!(server["destination"], "/Common/203.0.113.10:443");
    assert_eq!(server["policiesReference"]["items"][0]["name"], "shop-routing");

    lab.remove(&example);
    assert_eq!(lab.sim.store(), factory);
}

#[test]
fn a_bad_reference_is_flagged_and_leaves_no_draft_or_half_made_object() {
    let lab = lab();
    let applied = lab.apply(&example(&lab).replace("[shop-gate]", "[missing]"));
    let mut resources = applied["resources"].as_array().unwrap().iter();
    let refused = resources.find(|it| it["outcome"] == "failed").unwrap();
    assert!(refused["uri"].as_str().unwrap().contains("ltm/virtual/"), "{applied:#}");
    assert_eq!(refused["warnings"][0]["code"], "missing-reference");
    assert!(live(&lab, "ltm/virtual/~Common~shop").is_null());
    assert!(!lab.sim.store().to_string().contains("~Drafts~"));
}
