//! The next run finishes what the last one left.

use std::sync::mpsc;

use serde_json::{Value, json};
use trueup_sim::{Held, Simulator};

use crate::Folder;
use crate::world::*;

const TENANT: &str = "/data/f5-tenants:tenants/tenant=edge";

fn saves(simulator: &Simulator) -> usize {
    simulator.take_exchanges().iter().filter(|it| it.path == "/mgmt/tm/sys/config").count()
}

/// Applies with an undo file, and kills the run just after the first request that `is_last` has
/// been served.
fn kill_after(folder: &Folder, simulator: &Simulator, is_last: impl Fn(&Held) -> bool) {
    let (sender, requests) = mpsc::channel();
    simulator.intercept(move |held| drop(sender.send(held)));
    let mut child = folder.command("apply . --yes --undo undo.txt").spawn().unwrap();
    for mut held in requests {
        held.serve();
        if is_last(&held) {
            child.kill().unwrap();
            break;
        }
        held.answer();
    }
    child.wait().unwrap();
    simulator.intercept(|mut held| {
        held.serve();
        held.answer();
    });
}

#[test]
fn a_save_that_failed_or_never_came_is_made_once() {
    for is_killed in [false, true] {
        let (folder, simulator) = Folder::with_simulator("bigip");
        folder.wanting([json!({"uri": pool("web")})]);
        if is_killed {
            kill_after(&folder, &simulator, |held| held.method() == "POST" && held.path() == POOLS);
        } else {
            simulator.set_fault("save-fails=1").unwrap();
            folder.run("apply . --yes").exits(2);
        }
        simulator.take_exchanges();
        let plan = folder.run("plan . --exit-code --format json").exits(1).json();
        assert_eq!(plan["unfinished"][0]["code"], "not-saved");
        for expected in [1, 0] {
            folder.run("apply . --yes").exits(0);
            assert_eq!(saves(&simulator), expected);
        }
    }
}

#[test]
fn a_pair_that_is_out_of_sync_is_drift() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    by_hand(&simulator, "POST", POOLS, json!({"name": "web"}));
    folder.set(json!({"device_group": "failover-group"})).wanting([json!({"uri": pool("web")})]);
    folder.run("plan . --exit-code").exits(1).says("not in sync");
    folder.run("apply . --yes").exits(0).says("1 finished");
    folder.run("plan . --exit-code").exits(0);
}

#[test]
fn a_tenant_that_a_run_stopped_is_deployed_again_unless_the_manifest_says_otherwise() {
    let tenant = |mut params: Value| {
        params["name"] = "edge".into();
        json!({"kind": "tenant", "params": params, "options": {"allow_outage": true}})
    };
    for (wanted, ends_as) in [(Value::Null, "deployed"), (json!("provisioned"), "provisioned")] {
        let (folder, simulator) = Folder::with_simulator("f5os");
        let image = "BIGIP-17.1.1-0.0.2.ALL-F5OS.qcow2.zip.bundle";
        folder.make([tenant(
            json!({"image": image, "memory_mb": 7680, "running_state": "deployed"}),
        )]);
        folder.wanting([tenant(json!({"memory_mb": 14848}))]);
        kill_after(&folder, &simulator, |held| {
            String::from_utf8_lossy(held.body()).contains("provisioned")
        });

        folder.wanting([tenant(json!({"memory_mb": 14848, "running_state": wanted}))]);
        folder.run("apply . --yes").exits(0);
        let config = &live(&simulator, TENANT)["f5-tenants:tenant"][0]["config"];
        assert_eq!(config["running-state"], ends_as);
        folder.run("plan . --exit-code").exits(0);
    }
}

#[test]
fn the_undo_of_a_killed_run_deploys_the_tenant_that_it_stopped() {
    for last in ["provisioned", "14848"] {
        let tenant = |memory: &str| {
            let image = "BIGIP-17.1.1-0.0.2.ALL-F5OS.qcow2.zip.bundle";
            let config = json!({"name": "edge", "image": image, "memory": memory, "running-state": "deployed"});
            let config = json!({"f5-tenants:tenant": [{"name": "edge", "config": config}]});
            json!({"uri": TENANT, "config": config, "options": {"allow_outage": true}})
        };
        let (folder, simulator) = Folder::with_simulator("f5os");
        folder.make([tenant("7680")]);
        folder.wanting([tenant("14848")]);
        kill_after(&folder, &simulator, |held| String::from_utf8_lossy(held.body()).contains(last));

        folder.run("apply targets.json undo.txt --yes").exits(0);
        let config = &live(&simulator, TENANT)["f5-tenants:tenant"][0]["config"];
        assert_eq!([&config["memory"], &config["running-state"]], ["7680", "deployed"]);
    }
}

#[test]
fn the_undo_of_a_killed_run_knows_the_live_values_that_it_wrote() {
    for is_moved in [false, true] {
        let (folder, simulator) = Folder::with_simulator("bigip");
        folder.make([json!({"uri": pool("user"), "config": {"description": "old"}})]);
        let user =
            json!({"uri": pool("user"), "config": {"description": "${{ live.new.fullPath }}"}});
        folder.site(json!({"format": 2, "resources": [{"id": "new", "uri": pool("new")}, user]}));
        kill_after(&folder, &simulator, |held| {
            held.method() == "PATCH" && held.path() == pool("user")
        });
        if is_moved {
            by_hand(&simulator, "PATCH", &pool("user"), json!({"description": "theirs"}));
        }

        folder.run("apply targets.json undo.txt --yes").exits(if is_moved { 2 } else { 0 });
        let description = &live(&simulator, &pool("user"))["description"];
        assert_eq!(description, if is_moved { "theirs" } else { "old" });
    }
}
