"""Specs that follow the conventions of `azure.azcollection`."""

import pytest
from trueup import InvalidError, map_and_compare

GROUP = "/subscriptions/s/resourceGroups/g"
ROOT = "/subscriptions/{subscription_id}/resourceGroups/{resource_group}/providers/Example"
SPEC = {
    "resource_group": {"type": "str", "updatable": False, "disposition": "resourceGroupName"},
    "name": {"type": "str", "required": True},
    "location": {"type": "str", "updatable": False, "disposition": "/"},
    "description": {"type": "str", "disposition": "/properties/*"},
    "owner_id": {"type": "str", "disposition": "/properties/ownerId", "purgeIfNone": True},
    "ports": {"type": "list", "elements": "str", "disposition": "/properties/*"},
    "key": {"type": "str", "no_log": True, "disposition": "/properties/*"},
    "links": {
        "type": "list",
        "elements": "dict",
        "disposition": "/properties/*",
        "options": {
            "name": {"type": "str"},
            "action": {"choices": ["let_in", "deny"], "pattern": "camelize"},
            "target": {
                "type": "raw",
                "disposition": "target/id",
                "pattern": [f"{ROOT}/disks/{{name}}", f"{ROOT}/nets/{{net}}/subnets/{{name}}"],
            },
        },
    },
    "state": {"type": "str", "default": "present", "choices": ["present", "absent"]},
}
DISK = f"{GROUP}/providers/Example/disks/d"
OLD = {
    "id": f"{GROUP}/providers/Example/widgets/w",
    "name": "w",
    "location": "eastus",
    "tags": {"a": "1", "b": "2"},
    "properties": {
        "description": "Ours",
        "ownerId": DISK,
        "ports": [80, 443],
        "links": [{"name": "l", "action": "LetIn", "target": {"id": DISK.upper()}}],
    },
}


def merge(old=OLD, **params):
    given = dict.fromkeys(SPEC) | {"resource_group": "g", "name": "w", "state": "present"}
    return map_and_compare(SPEC, given | params, old)


def test_it_is_quiet_on_what_azure_returns():
    links = [{"name": "l", "action": "let_in", "target": "d"}]
    merged = merge(location="East US", owner_id=DISK.lower(), ports=["443", "80"], links=links)
    assert (merged.changed, merged.warnings, merged.body) == (False, [], OLD)
    assert not merge(key="hunter-2")


@pytest.mark.parametrize(
    "params",
    [
        {"description": "ours"},
        {"owner_id": f"{DISK}2"},
        {"ports": ["80"]},
        {"links": [{"name": "l", "action": "deny"}]},
        {"links": [{"name": "l", "target": "e"}]},
        {"tags": {"a": "2"}},
    ],
)
def test_a_near_value_is_a_change(params):
    assert merge(**params)


def test_a_create_holds_neither_the_url_nor_the_login():
    links = [{"action": "let_in", "target": {"net": "n", "name": "a", "resource_group": "other"}}]
    merged = merge(None, location="eastus", links=links, subscription_id="s", secret="hunter-2")
    subnet = "/subscriptions/s/resourceGroups/other/providers/Example/nets/n/subnets/a"
    sent = [{"action": "LetIn", "target": {"id": subnet}}]
    assert merged.body == {"location": "eastus", "properties": {"links": sent}}


def test_tags_are_replaced_only_on_request():
    assert not merge(tags={"a": "1"}, append_tags=True)
    assert merge(tags={"a": "1"}, append_tags=False).body["tags"] == {"a": "1"}
    assert not merge(tags=None, append_tags=False)


def test_an_id_that_cannot_be_made_is_refused():
    with pytest.raises(InvalidError, match=r"/links/target: .*`subscription_id`"):
        merge(None, links=[{"target": "d"}])
    with pytest.raises(InvalidError, match="without a slash for `name`"):
        merge(links=[{"target": "../d"}])
    with pytest.raises(InvalidError, match="does not fit"):
        merge(links=[{"target": {"nmae": "d"}}])


def test_another_spec_still_sends_each_option():
    spec = {"name": {}, "option_a": {"disposition": "parameters/option_a"}}
    body = map_and_compare(spec, {"name": "a", "option_a": "b"}, {}).body
    assert body == {"name": "a", "parameters": {"option_a": "b"}}
