//! The same pools in Ansible's fastest form: one `bigip_pool` task with `aggregate`, pipelined.

use anyhow::Result;
use serde_json::{Value, json};

use super::site::{METHOD, MONITORS, Measured, SLOW_RAMP_TIME, Site, pool_name};
use crate::tools::{command, python_environment, root};

pub(super) fn run(site: &Site, pools: usize) -> Result<Measured> {
    // First, so that Ansible's own caches are warm for the run that counts.
    let (_, found_drift) = play(site, 3, Some(1))?;
    let (mut clean, found_nothing) = play(site, pools, None)?;
    clean.is_right = found_nothing && found_drift;
    Ok(clean)
}

/// Also says whether it found a change just if a pool `differs`. The module has no members.
fn play(site: &Site, pools: usize, differs: Option<usize>) -> Result<(Measured, bool)> {
    let bin = python_environment("bigip", &root().join("xtask/peers/bigip/requirements.txt"))?;
    let target: Value = serde_json::from_str(&site.simulators[0].target)?;
    let pool = |number| {
        let time = SLOW_RAMP_TIME + usize::from(differs == Some(number));
        json!({"name": pool_name(number), "lb_method": METHOD, "monitors": MONITORS, "slow_ramp_time": time})
    };
    let provider = json!({
        "server": "127.0.0.1",
        "server_port": target["url"].as_str().and_then(|url| url.rsplit(':').next()),
        "user": target["username"],
        "password": target["password"],
        "validate_certs": false,
        // Without this, and the variable below, the module reports its use to F5.
        "no_f5_teem": true,
    });
    let task = json!({"provider": provider, "aggregate": Vec::from_iter((0..pools).map(pool))});
    let playbook = json!([{
        "hosts": "localhost",
        "connection": "local",
        "gather_facts": false,
        "vars": {"ansible_python_interpreter": bin.join("python")},
        "tasks": [{"f5networks.f5_modules.bigip_pool": task}],
    }]);
    std::fs::write(site.file("playbook.json"), playbook.to_string())?;

    let mut play = command(bin.join("ansible-playbook"));
    play.args(["--check", "--inventory", "localhost,"]).arg(site.file("playbook.json"));
    play.envs([("F5_TELEMETRY_OFF", "True"), ("ANSIBLE_PIPELINING", "True")]);
    play.env("ANSIBLE_NOCOLOR", "True").env("ANSIBLE_HOME", site.file("ansible"));
    let (measured, status, output) = site.measure(&mut play)?;
    let output = std::fs::read_to_string(output)?;
    if !status.success() {
        eprintln!("{output}");
    }
    let expected = if differs.is_some() { "changed: [localhost]" } else { "ok: [localhost]" };
    Ok((measured, status.success() && output.contains(expected)))
}
