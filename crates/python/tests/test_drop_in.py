"""`trueup.core.f5os_restconf_config` in real playbook runs."""

import pytest

VLAN = "/restconf/data/openconfig-vlan:vlans/vlan=20"
SYSTEM = "/api/data/openconfig-system:system/config"
USER = "/restconf/data/openconfig-system:system/f5-system-snmp:snmp/users/user=monitor"
PASSWORD, MOTD = "snmp-Pa55word", "motd-Pa55word"


def task(uri, keywords=None, **arguments):
    return {"trueup.core.f5os_restconf_config": {"uri": uri, **arguments}, **(keywords or {})}


def vlan(name, keywords=None):
    entry = {"vlan-id": "20", "config": {"vlan-id": "20", "name": name}}
    return task(VLAN, keywords, config={"openconfig-vlan:vlan": [entry]})


def user(**arguments):
    config = {
        "name": "monitor",
        "authentication-protocol": "sha",
        "authentication-password": PASSWORD,
    }
    entry = {"name": "monitor", "config": config}
    return task(USER, config={"f5-system-snmp:user": [entry]}, **arguments)


def system(settings, **arguments):
    return task(SYSTEM, config={"openconfig-system:config": settings}, **arguments)


def test_each_argument_reports_changed_and_then_ok(simulator, play, httpapi):
    sim = simulator("f5os")
    query = '{"openconfig-system:config": {hostname: "openconfig-system:config".hostname}}'
    tasks = [
        vlan("app"),
        user(method="PUT", state="present"),
        system({"motd-banner": f"Call {MOTD}"}, method="PATCH", secrets=[MOTD]),
        system({"hostname": "r1.example.net"}, method="PATCH", config_query=query, secrets=[MOTD]),
        system(
            {"hostname": "r1.example.net", "login-banner": "Keep out"},
            keys_ignore=["motd-banner"],
            secrets=[MOTD],
        ),
    ]
    checked = play(tasks, "--check", "--diff", variables=httpapi(sim))
    assert checked.changed == [True] * 5
    assert sim.take_writes() == []
    assert not any("api_response" in result for result in checked.results)

    first = play(tasks, "--diff", variables=httpapi(sim))
    assert first.changed == [True] * 5
    requests = sim.take_requests()
    assert sum(it.endswith("system/aaa") for it in requests) == 1
    assert sum(it.startswith("GET") for it in requests) == len(requests) - 5
    assert '+    "/openconfig-system:config/login-banner": "Keep out"' in first.output
    assert '+    "/openconfig-system:config/motd-banner": "Call (secret)"' in first.output
    assert sim.get(SYSTEM)["openconfig-system:config"]["motd-banner"] == f"Call {MOTD}"

    second = play(tasks, "--diff", variables=httpapi(sim))
    assert second.changed == [False] * 5
    assert sim.take_writes() == []
    assert second.results[3]["config_query"] == query
    assert second.results[4]["keys_ignore"] == ["motd-banner"]
    for secret in PASSWORD, MOTD, "$8$", "x-auth-token", sim.target["password"]:
        assert secret.lower() not in (checked.output + first.output + second.output).lower()


@pytest.mark.parametrize("network_os", ["stand_in.f5os.f5os", "ansible.netcommon.restconf"])
def test_a_resources_life_has_the_originals_results(simulator, play, httpapi, network_os):
    sim = simulator("f5os")
    refused = task(VLAN, {"ignore_errors": True}, method="PATCH", config={"vlan": [{"colour": 1}]})
    gone = task(VLAN, state="absent")
    tasks = [vlan("app"), vlan("web"), vlan("web"), refused, gone, gone]
    played = play(tasks, variables=httpapi(sim, network_os))
    assert played.changed == [True, True, False, False, True, False]
    created, updated, same, failed, _, absent = played.results

    assert created["current_config_state"]["current_state"] == "absent"
    assert created["current_config_state"]["api_response"]["code"] == 404
    before, after = (
        updated["changes"][side]["openconfig-vlan:vlan"][0]["config"]
        for side in ("before", "after")
    )
    assert (before["name"], after["name"]) == ("app", "web")
    assert [it["want"] for it in updated["changes"]["diff"]] == ["web"]
    assert updated["api_response"]["code"] == 204

    live = same["current_config_state"]
    assert set(same) == {
        "changed",
        "changes",
        "current_config_state",
        "desired_config_state",
        "keys_ignore",
        "api_response",
    }
    assert (same["changes"], live["api_request"]) == ({}, {"method": "GET", "uri": VLAN})
    assert (live["current_state"], live["current_config"]) == (
        "present",
        {"openconfig-vlan:vlan": [{"vlan-id": 20, "config": {"vlan-id": 20, "name": "web"}}]},
    )
    assert same["api_response"] == live["api_response"]
    assert set(same["api_response"]) == {"code", "contents", "headers"}
    assert same["desired_config_state"] == {
        "desired_config": vlan("web")["trueup.core.f5os_restconf_config"]["config"],
        "desired_state": "present",
    }

    assert failed["api_response"]["code"] == 400 and "colour" in failed["msg"]
    assert absent["desired_config_state"]["desired_state"] == "absent"
    assert sim.get(VLAN) is None


def test_secrets_are_rotated_on_request_and_no_log_hides_a_task(simulator, play, httpapi):
    sim = simulator("f5os")
    tasks = [
        user(),
        user(rotate_secrets=False),
        user(rotate_secrets=True),
        system({"hostname": "a"}, method="PATCH", rotate_secrets=True, keys_ignore=["hostname"]),
        user() | {"no_log": True},
        system({"hostname": "b"}, method="PATCH", rotate_secrets=True, keys_ignore=["hostname"])
        | {"no_log": True},
        vlan("hush-hush", {"no_log": True}),
    ]
    played = play(tasks, "--diff", variables=httpapi(sim))
    assert played.changed == [True, False, True, False, False, False, True]
    assert "`rotate_secrets` does not write what is ignored" in played.words
    assert "`no_log` hides them" in played.words
    assert not any(it in played.words for it in ("hush-hush", PASSWORD))


def test_a_refused_password_is_tried_once_and_is_no_absent_resource(simulator, play, httpapi):
    sim = simulator("f5os")
    variables = httpapi(sim) | {"ansible_password": "wrong-password"}
    [result] = play([vlan("app", {"ignore_errors": True})], variables=variables).results
    assert "the login got HTTP 401" in result["msg"]
    assert (result["changed"], result["current_config_state"]["current_state"]) == (False, None)
    assert len(sim.take_requests()) == 1


def test_only_the_devices_own_404_means_absent(simulator, play, httpapi):
    variables = httpapi(simulator("f5os", "--fault", "plain-errors"))
    gone = task(VLAN, state="absent")
    elsewhere = task(VLAN.replace("=20", "=404"), {"ignore_errors": True}, state="absent")
    absent, failed = play([gone, elsewhere], variables=variables).results
    assert absent["current_config_state"]["current_state"] == "absent"
    assert "not from F5OS" in failed["msg"]


def test_it_says_that_it_needs_httpapi(play):
    [result] = play([vlan("app", {"ignore_errors": True})]).results
    assert "needs `connection: httpapi`" in result["msg"]
