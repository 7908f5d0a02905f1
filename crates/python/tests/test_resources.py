"""`trueup.core.resources` in real playbook runs."""

import json

PASSWORD = "monitor-Pa55word"
POOLS = "/mgmt/tm/ltm/pool"


def task(plugin, resources, keywords=None, **arguments):
    arguments = {"plugin": plugin, "resources": resources, **arguments}
    return {"trueup.core.resources": arguments, **(keywords or {})}


def on_bigip(sim, resources, keywords=None, **arguments):
    provider = {
        "server": "127.0.0.1",
        "server_port": sim.port,
        "user": sim.target["username"],
        "password": sim.target["password"],
        "validate_certs": "no",
        "no_f5_teem": True,
    }
    return task("bigip", resources, keywords, provider=provider, **arguments)


def pool(name, **config):
    return {"uri": f"{POOLS}/~Common~{name}", "config": config}


def test_a_list_takes_one_login_and_reports_changed_and_then_ok(simulator, play):
    sim = simulator("bigip")
    monitor = {
        "uri": "/mgmt/tm/ltm/monitor/http/~Common~probe",
        "config": {"username": "probe", "password": PASSWORD},
    }
    pools = [pool(f"p{it}", monitor="probe", description="${file:x}") for it in range(5)]
    tasks = [on_bigip(sim, [*pools, monitor])]

    checked = play(tasks, "--check", "--diff")
    assert (checked.changed, sim.take_writes()) == ([True], [])

    first = play(tasks, "--diff")
    assert (first.changed, first.results[0]["summary"]["create"]) == ([True], 6)
    assert sum("authn/login" in it for it in sim.take_requests()) == 1
    assert sim.get(f"{POOLS}/~Common~p0")["description"] == "${file:x}"

    second = play([*tasks, on_bigip(sim, [pool("p1", description="new")])], "--diff")
    assert second.changed == [False, True]
    assert '-    "/description": "${file:x}"\n+    "/description": "new"' in second.output

    monitor["config"]["password"] = PASSWORD + "-next"
    assert play([on_bigip(sim, [monitor])] * 2).changed == [True, False]
    for played in checked, first, second:
        assert PASSWORD not in played.output and sim.target["password"] not in played.output


def test_scopes_rules_and_mistakes(simulator, play, tmp_path):
    sim, fails = simulator("bigip"), {"ignore_errors": True}
    (tmp_path / "rules.yaml").write_text("- {path: /description, updatable: false}")
    claimed = {"scopes": [{"uri": POOLS}]}
    played = play(
        [
            on_bigip(sim, [pool("a", description="old"), pool("b")]),
            on_bigip(sim, [pool("a", description="new")], rules=["rules.yaml"], **claimed),
            on_bigip(sim, [pool("a")], fails, prune=True, max_prune=0, **claimed),
            on_bigip(sim, [pool("a")], prune=True, **claimed),
            on_bigip(sim, [pool("a") | {"state": "gone"}], fails),
            on_bigip(sim, [pool("a", monitor="/Common/nothing")], fails),
            task("bigip", [], fails),
        ],
        "--diff",
    )
    assert played.changed == [True, False, False, True, False, False, False]
    assert '"old" cannot be updated to "new"' in played.words
    assert "~Common~b is in a claimed scope" in played.words
    assert '-    "state": "present"\n+    "state": "absent"' in played.output
    assert [it["name"] for it in sim.get(POOLS)["items"]] == ["a"]
    mistake, refusal, nowhere = (it["msg"] for it in played.results[4:])
    assert "manifest at /resources[0]/state" in mistake
    assert "nothing" in refusal and "give `provider`" in nowhere


def test_each_way_to_name_a_target(simulator, play, httpapi):
    f5os, azure, bigip = simulator("f5os"), simulator("azure"), simulator("bigip")
    group = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop"
    group = {"uri": f"{group}?api-version=2021-04-01", "config": {"location": "East US"}}
    variables = {"F5_SERVER_PORT": bigip.port, "F5_PASSWORD": bigip.target["password"]}
    in_environment = {"environment": variables}
    tasks = [
        task("f5os", [{"kind": "vlan", "params": {"id": 20}}], {"vars": httpapi(f5os)}),
        task("azure", [group], target=azure.target),
        task("bigip", [pool("a")], in_environment, target={"ca_file": bigip.target["ca_file"]}),
    ]
    # The task's `environment` beats the shell's, which names another device.
    shell = {"F5_SERVER": "127.0.0.1", "F5_SERVER_PORT": str(f5os.port)}
    played = play(tasks * 2, F5_USER=bigip.target["username"], **shell)
    assert played.changed == [True] * 3 + [False] * 3
    assert azure.target["token"] not in played.output


def test_an_inline_vault_is_decrypted(simulator, ansible, tmp_path):
    sim, key = simulator("bigip"), tmp_path / "key"
    key.write_text("key")
    vault = ansible("ansible-vault", "encrypt_string", "--vault-password-file", key, "vaulted")
    vault = vault[vault.index("!vault") :].rstrip()
    (tmp_path / "site.yml").write_text(f"""
- hosts: localhost
  gather_facts: false
  tasks:
  - trueup.core.resources:
     plugin: bigip
     target: {json.dumps(sim.target)}
     resources:
     - uri: {POOLS}/~Common~a
       config:
        description: {vault}
""")
    ansible("ansible-playbook", "--vault-password-file", key, tmp_path / "site.yml")
    assert sim.get(f"{POOLS}/~Common~a")["description"] == "vaulted"


def test_the_live_body_comes_back_with_what_the_device_chose(simulator, play):
    vlan = {"uri": "/mgmt/tm/net/vlan/~Common~inside"}
    played = play([on_bigip(simulator("bigip"), [vlan], return_live=True)])
    assert played.results[0]["resources"][0]["live"]["tag"] == 4094
