"""An Ansible module whose whole idempotence check is `map_and_compare`."""

import json
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote

import trueup
from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.urls import open_url

SPEC: dict[str, dict[str, Any]] = {
    "url": {"type": "str", "default": "https://management.azure.com", "disposition": False},
    "token": {"type": "str", "required": True, "no_log": True, "disposition": False},
    "ca_file": {"type": "path", "disposition": False},
    "subscription": {"type": "str", "required": True, "disposition": False},
    "name": {"type": "str", "required": True, "disposition": False},
    "location": {"type": "str", "comparison": "location", "updatable": False},
    "environment": {"type": "str", "disposition": "/tags/env", "comparison": "insensitive"},
}


def send(params: dict[str, Any], method: str, body: object = None) -> dict[str, Any]:
    subscription, name = (quote(params[it], safe="") for it in ("subscription", "name"))
    reply = open_url(
        f"{params['url']}/subscriptions/{subscription}/resourceGroups/{name}?api-version=2021-04-01",
        method=method,
        data=json.dumps(body) if body else None,
        headers={"Authorization": f"Bearer {params['token']}", "Content-Type": "application/json"},
        ca_path=params["ca_file"],
        follow_redirects="none",
    )
    return dict(json.load(reply))


def read(params: dict[str, Any]) -> dict[str, Any] | None:
    try:
        return send(params, "GET")
    except HTTPError as error:
        if error.code == 404:
            return None
        raise


def main() -> None:
    module = AnsibleModule(SPEC, supports_check_mode=True)
    try:
        merged = trueup.map_and_compare(SPEC, module.params, read(module.params))
        if merged.changed and not module.check_mode:
            send(module.params, "PUT", merged.body)
    except (OSError, trueup.Error) as error:
        module.fail_json(msg=str(error))
    for warning in merged.warnings:
        module.warn(warning)
    module.exit_json(changed=merged.changed, changes=merged.changes)


if __name__ == "__main__":
    main()
