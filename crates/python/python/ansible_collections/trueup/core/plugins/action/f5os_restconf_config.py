"""One F5OS resource, with the arguments and results of the module that it stands in for."""

from __future__ import annotations

import json
from collections.abc import Iterator
from secrets import token_hex
from typing import TYPE_CHECKING, Any, ClassVar

from ansible.errors import AnsibleActionFail
from ansible.module_utils.common.parameters import remove_values

from ..plugin_utils.relay import ORIGIN, Exchange, Relay
from ..plugin_utils.task import Result, Task, difference

if TYPE_CHECKING:
    from trueup import Report, ResourceReport

_OF_THE_RESOURCE = ("uri", "config", "method", "state", "keys_ignore", "config_query", "secrets")


class ActionModule(Task):
    ARGUMENTS: ClassVar[dict[str, Any]] = {
        "uri": {"type": "str", "required": True},
        "config": {"type": "dict"},
        "method": {"type": "str", "default": "PUT", "choices": ["PUT", "PATCH"]},
        "state": {"type": "str", "default": "present", "choices": ["present", "absent"]},
        "keys_ignore": {"type": "list", "elements": "str", "default": []},
        "config_query": {"type": "str"},
        "secrets": {"type": "list", "elements": "str", "default": [], "no_log": True},
        "rotate_secrets": {"type": "bool"},
        "allow_outage": {"type": "bool", "default": False},
        "wait_for": {"type": "int", "default": 1800},
    }

    def sync(self, arguments: dict[str, Any]) -> Result:
        import trueup

        if not self.is_over_httpapi:
            raise AnsibleActionFail(
                "this task needs `connection: httpapi`; without it, use trueup.core.resources"
            )
        relay = Relay(self._connection.socket_path, self._connection.get_option("network_os"))
        # The real password is never sent from here, but trueup then keeps it out of results.
        password = str(self._connection.get_option("password") or token_hex())
        manifest = self._manifest(arguments, password)
        options: dict[str, Any] = {
            "http": relay,
            "show_configs": True,
            "rotate_secrets": bool(arguments["rotate_secrets"]),
        }
        plans: list[Report] = []

        def keep(plan: Report) -> bool:
            plans.append(plan)
            return True

        def run() -> Report:
            if self._task.check_mode:
                return trueup.plan(manifest, **options)
            try:
                return trueup.apply(manifest, approve=keep, **options)
            except trueup.NotStuckError as error:
                # The original does not read back, so a play that passed with it only gets a warning.
                return error.report

        result, report = self.result_of(run, arguments["rotate_secrets"])
        [planned] = (plans or [report])[0]["resources"]
        result |= _states(arguments, planned, relay.exchanges, password, self._task.check_mode)
        if self._task.diff:
            result["diff"] = difference(planned) if result["changes"] else {}
        return result

    def _manifest(self, arguments: dict[str, Any], password: str) -> dict[str, Any]:
        target = {
            "plugin": "f5os",
            "url": ORIGIN,
            "api_root": "/api" if arguments["uri"].lstrip("/").startswith("api/") else "/restconf",
            "username": "httpapi",
            "password": password,
            "max_requests": 1,
            "wait_for": arguments["wait_for"],
        }
        resource = {name: arguments[name] for name in _OF_THE_RESOURCE}
        resource["options"] = {"allow_outage": arguments["allow_outage"]}
        return {"targets": {self.host_name: target}, "resources": [resource]}


def _states(
    arguments: dict[str, Any],
    planned: ResourceReport,
    exchanges: list[Exchange],
    password: str,
    is_check: bool,
) -> Result:
    """The original's result keys, with no secret in them."""
    shown = planned.get("configs", {})
    secrets = {password, *arguments["secrets"], *_hidden(arguments["config"], shown.get("want"))}
    reads = [it for it in exchanges if it.method == "GET"]
    writes = [it for it in exchanges if it.method != "GET"]
    if reads and reads[0].code == 200:
        secrets |= _hidden(reads[0].contents, shown.get("reply"))

    def response(exchange: Exchange) -> Result:
        is_resource = exchange.method == "GET" and exchange.code == 200
        contents = shown.get("reply") if is_resource else _masked(exchange.contents, secrets)
        headers = {"headers": exchange.headers} if exchange.code < 300 else {}
        return {"code": exchange.code, "contents": contents or {}, **headers}

    have, want = shown.get("have") or {}, shown.get("want") or {}
    is_write = planned["action"] in ("create", "update", "delete")
    states: Result = {
        "changes": {"before": have, "after": want, "diff": planned["changes"]} if is_write else {},
        "current_config_state": {
            "api_request": {"method": "GET", "uri": planned["uri"]},
            "api_response": response(reads[0]) if reads else {},
            "current_state": _current_state(shown),
            "current_config": have,
        },
        "desired_config_state": {"desired_config": want, "desired_state": arguments["state"]},
        "keys_ignore": arguments["keys_ignore"],
    }
    if arguments["config_query"]:
        states["config_query"] = _masked(arguments["config_query"], set(arguments["secrets"]))
    if reads and not is_check:
        states["api_response"] = response(writes[-1] if writes else reads[0])
    return states


def _current_state(shown: dict[str, Any]) -> str | None:
    """A failed read leaves it unknown, which is not absent."""
    if not shown:
        return None
    return "absent" if shown["reply"] is None else "present"


def _hidden(whole: object, shown: object) -> set[str]:
    """The text that trueup took for secret: it is in the one but no longer in the other."""
    return set(_texts(whole)) - set(_texts(shown))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _masked(value: object, secrets: set[str]) -> object:
    """An error may echo a request, as it was or as JSON spells it."""
    spellings = {it for secret in secrets for it in (secret, json.dumps(secret)[1:-1]) if it}
    return remove_values(value, sorted(spellings, key=len, reverse=True))
