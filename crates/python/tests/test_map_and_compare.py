"""`map_and_compare`, by itself and inside a module."""

import copy

import pytest
from ansible.module_utils.common.parameters import env_fallback
from trueup import InvalidError, map_and_compare

SPEC = {
    "name": {"type": "str", "required": True, "disposition": False},
    "location": {
        "type": "str",
        "fallback": (env_fallback, ["REGION"]),
        "comparison": "location",
        "updatable": False,
    },
    "tier": {"choices": ["hot", "cool", None], "disposition": "/properties/accessTier"},
    "password": {"no_log": True, "comparison": "ignore", "disposition": "/properties/*"},
    "policy": {"type": "json"},
    "quota": {"type": "bytes"},
    "rules": {
        "type": "list",
        "elements": "dict",
        "disposition": "/properties/rules",
        "mutually_exclusive": [("port", "protocol")],
        "options": {
            "name": {"type": "str"},
            "port": {"type": "int", "disposition": "/properties/port"},
            "protocol": {"comparison": "insensitive", "updatable": False},
        },
    },
}
OLD = {
    "location": "eastus",
    "policy": '{"a": 1, "b": 2}',
    "properties": {
        "accessTier": "hot",
        "kept": True,
        "rules": [{"name": "ssh", "protocol": "Tcp", "properties": {"port": 22}}],
    },
}


def merge(old=OLD, **params):
    return map_and_compare(SPEC, dict.fromkeys(SPEC) | {"name": "logs"} | params, old)


def test_other_spellings_and_unset_parameters_are_no_change():
    rules = [{"name": "ssh", "port": None, "protocol": "TCP"}]
    merged = merge(location="East US", password="new", policy='{"b":2,"a":1}', rules=rules)
    assert (bool(merged), merged.warnings, merged.body) == (False, [], OLD)
    assert merge(policy='{"a": 1, "b": 3}')


def test_a_change_keeps_the_rest_and_leaves_old_alone():
    old = copy.deepcopy(OLD)
    merged = merge(old, tier="cool", rules=[{"name": "ssh", "port": 2222}])
    assert merged.changes[0] == {"path": "/properties/accessTier", "have": "hot", "want": "cool"}
    assert merged.body["properties"] == {
        "accessTier": "cool",
        "kept": True,
        "rules": [{"name": "ssh", "protocol": "Tcp", "properties": {"port": 2222}}],
    }
    assert old == OLD


@pytest.mark.parametrize("nothing", [None, {}])
def test_a_missing_resource_gets_every_parameter(nothing):
    merged = merge(nothing, location="East US", password="hunter-2", quota=1024)
    body = {"location": "East US", "properties": {"password": "hunter-2"}, "quota": 1024}
    assert (merged.changed, merged.body) == (True, body)
    assert "hunter-2" not in repr(merged)


def test_a_fixed_option_or_suboption_warns_and_keeps_its_value():
    merged = merge(location="West US", tier="cool", rules=[{"name": "ssh", "protocol": "udp"}])
    assert merged.warnings == [
        '/location: "eastus" cannot be updated to "West US"',
        '/properties/rules[ssh]/protocol: "Tcp" cannot be updated to "udp"',
    ]
    assert merged.body["location"] == "eastus"
    assert not merge(location="West US").changed


def test_a_default_stands_in_for_a_missing_parameter_but_not_for_none():
    inner = {"a": {"default": "d", "aliases": ["b"]}}
    spec, old = {"outer": {"type": "dict", "options": inner}}, {"outer": {"a": "live"}}
    for given, result in ({}, "d"), ({"a": None}, "live"), ({"b": "alias"}, "alias"):
        assert map_and_compare(spec, {"outer": given}, old).body == {"outer": {"a": result}}


def test_named_elements_keep_their_order_and_inherit_nothing_from_each_other():
    spec = {"rules": {"type": "list", "options": {"name": {}}}}
    old = {"rules": [{"name": "a", "deny": True}, {"name": "b"}]}

    def body(names):
        return map_and_compare(spec, {"rules": [{"name": it} for it in names]}, old).body["rules"]

    assert body("cb") == [{"name": "c"}, {"name": "b"}]
    assert body("ba") == old["rules"][::-1]


def test_a_secret_is_hidden_in_other_options_too():
    spec = {"password": {"no_log": True}, "url": {}, "link": {"updatable": False}}
    params = {"password": "hunter-2", "url": "//me:hunter-2@a", "link": "hunter-2"}
    merged = map_and_compare(spec, params, {"link": "old"})
    assert merged.changes and merged.warnings and "hunter-2" not in repr(merged)


def test_a_comparator_may_use_the_options_names():
    def merge_tier(compare):
        spec = {
            "access_tier": {"disposition": "/properties/accessTier", "comparison": compare},
            "is_locked": {"disposition": "/properties/locked"},
            "internal": {"disposition": False},
        }
        old = {"properties": {"accessTier": "Hot", "locked": False}}
        return map_and_compare(spec, {"access_tier": "Cool", "internal": True}, old)

    def compare(want, have):
        assert (want.access_tier, have.access_tier, have.accessTier) == ("Cool", "Hot", "Hot")
        assert (want.internal, want.is_locked, have.is_locked) == (True, None, False)
        return {"access_tier": "Cold"}

    assert merge_tier(compare).body == {"properties": {"accessTier": "Cold", "locked": False}}
    with pytest.raises(LookupError, match="`internal` does not stand beside"):
        merge_tier(lambda want, have: have.internal)


def test_a_misspelt_key_or_an_unknown_parameter_is_refused():
    with pytest.raises(InvalidError, match="spec at /fields/a/updateable: .*`updatable`"):
        map_and_compare({"a": {"updateable": False}}, {"a": 1}, {})
    with pytest.raises(InvalidError, match="unknown key `teir`"):
        merge(teir="cool")


@pytest.mark.parametrize(
    ("answer", "body"),
    [
        (None, None),
        ({}, None),
        ("foo", {"description": "foo", "size": 1}),
        (False, {"description": False, "size": 1}),
        ([], {"description": [], "size": 1}),
        ({"baz": 12, "size": 2}, {"description": "old", "size": 2, "baz": 12}),
    ],
)
def test_a_comparator_follows_the_difference_convention(answer, body):
    def compare(want, have):
        assert (want.description, have["description"], have.size) == ("new", "old", 1)
        assert want.size is None and have["other"] is None
        return answer

    spec, old = {"description": {"comparison": compare}}, {"description": "old", "size": 1}
    merged = map_and_compare(spec, {"description": "new"}, old)
    assert (merged.changed, merged.body) == (body is not None, body or old)


def test_what_a_comparator_raises_comes_through_but_a_create_does_not_ask():
    spec = {"outer": {"type": "dict", "options": {"a": {"comparison": lambda want, have: 1 / 0}}}}
    with pytest.raises(ZeroDivisionError):
        map_and_compare(spec, {"outer": {"a": 1}}, {"outer": {"a": 2}})
    assert map_and_compare(spec, {"outer": {"a": 1}}, {}).body == {"outer": {"a": 1}}


def test_the_example_module_is_idempotent_and_warns(simulator, play):
    sim, subscription = simulator("azure"), "00000000-0000-0000-0000-000000000000"
    group = {name: sim.target[name] for name in ("url", "token", "ca_file")}
    group |= {"subscription": subscription, "name": "shop", "location": "East US"}
    steps = [
        {"environment": "prod"},
        {"environment": "PROD"},
        {"environment": "test"},
        {"location": "West US"},
    ]
    played = play([{"resource_group": group | step} for step in steps])
    assert played.changed == [True, False, True, False]
    assert played.words.count("[WARNING]") == 1
    assert '/location: "eastus" cannot be updated to "West US"' in played.words
    assert len(sim.take_writes()) == 2
    live = sim.get(f"/subscriptions/{subscription}/resourceGroups/shop?api-version=2021-04-01")
    assert (live["location"], live["tags"]) == ("eastus", {"env": "test"})
