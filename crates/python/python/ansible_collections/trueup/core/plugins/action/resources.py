"""A whole list of resources on one target, with one login."""

from __future__ import annotations

import os
from typing import Any, ClassVar

from ansible.errors import AnsibleActionFail
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.module_utils.common.parameters import env_fallback

from ..plugin_utils.task import Result, Task, difference


def _from_env(*names: str) -> dict[str, Any]:
    return {"fallback": (env_fallback, list(names))}


_PROVIDER = {
    "server": {"type": "str", "required": True, **_from_env("F5_SERVER")},
    "server_port": {"type": "int", "default": 443, **_from_env("F5_SERVER_PORT")},
    "user": {"type": "str", "required": True, **_from_env("F5_USER", "ANSIBLE_NET_USERNAME")},
    "password": {
        "type": "str",
        "required": True,
        "no_log": True,
        "aliases": ["pass", "pwd"],
        **_from_env("F5_PASSWORD", "ANSIBLE_NET_PASSWORD"),
    },
    "validate_certs": {"type": "bool", "default": True, **_from_env("F5_VALIDATE_CERTS")},
    "timeout": {"type": "int"},
    "auth_provider": {"type": "str"},
    "transport": {"type": "str", "default": "rest", "choices": ["rest"]},
    "no_f5_teem": {"type": "bool"},
}
_F5_PLUGINS = ("bigip", "f5os")


class ActionModule(Task):
    ARGUMENTS: ClassVar[dict[str, Any]] = {
        "plugin": {"type": "str", "required": True},
        "resources": {"type": "list", "elements": "dict", "required": True},
        "provider": {"type": "dict", "options": _PROVIDER},
        "target": {"type": "dict", "default": {}},
        "kinds": {"type": "dict"},
        "scopes": {"type": "list", "elements": "dict"},
        "prune": {"type": "bool", "default": False},
        "max_prune": {"type": "int", "default": 5},
        "forbid_deletes": {"type": "bool", "default": False},
        "keep_going": {"type": "bool", "default": False},
        "return_live": {"type": "bool", "default": False},
        "rotate_secrets": {"type": "bool"},
        "rules": {"type": "list", "elements": "raw", "default": []},
        "plugin_paths": {"type": "list", "elements": "path", "default": []},
    }

    def sync(self, arguments: dict[str, Any]) -> Result:
        import trueup

        host = trueup.Host(plugin_paths=arguments["plugin_paths"], rules=arguments["rules"])
        manifest = {name: arguments[name] for name in ("resources", "kinds", "scopes")}
        manifest["targets"] = {self.host_name: self._target(arguments)}
        options: dict[str, Any] = {
            "prune": arguments["max_prune"] if arguments["prune"] else None,
            "rotate_secrets": bool(arguments["rotate_secrets"]),
            "forbid_deletes": arguments["forbid_deletes"],
            "show_configs": arguments["return_live"],
        }
        if not self._task.check_mode:
            options["keep_going"] = arguments["keep_going"]
        run = host.plan if self._task.check_mode else host.apply
        result, report = self.result_of(
            lambda: run(manifest, **options), arguments["rotate_secrets"]
        )
        if self._task.diff:
            written = [it for it in report["resources"] if it["action"] not in ("none", "error")]
            result["diff"] = [difference(resource) for resource in written]
        for resource in report["resources"] if arguments["return_live"] else []:
            resource.pop("configs", None)
        return result | {
            "summary": report["summary"],
            "resources": report["resources"],
            "unmanaged": report["unmanaged"],
            "unfinished": report["unfinished"],
            "notes": report["notes"],
        }

    def _target(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """`target`, over the first there is of `provider`, the connection and the environment."""
        plugin, target = arguments["plugin"], arguments["target"]
        if arguments["provider"]:
            login = _of_provider(arguments["provider"], plugin)
        elif "url" in target or plugin not in _F5_PLUGINS:
            login = {}
        elif self.is_over_httpapi:
            login = self._of_connection()
        elif "F5_SERVER" in os.environ:
            provider = ArgumentSpecValidator(_PROVIDER).validate({})
            if provider.error_messages:
                raise AnsibleActionFail(f"F5_SERVER is set, but: {provider.error_messages[0]}")
            login = _of_provider(provider.validated_parameters, plugin)
        else:
            raise AnsibleActionFail(
                "there is no device to connect to; give `provider`, or `target` with a `url`"
            )
        settings = login | target | {"plugin": plugin}
        return {name: value for name, value in settings.items() if value is not None}

    def _of_connection(self) -> dict[str, Any]:
        option = self._connection.get_option
        return {
            "url": _url("https" if option("use_ssl") else "http", option("host"), option("port")),
            "username": option("remote_user"),
            "password": option("password") and str(option("password")),
            "verify_tls": option("validate_certs"),
            "ca_file": option("ca_path"),
            "proxy": None if option("use_proxy") else False,
            "timeout": option("persistent_command_timeout"),
        }


def _of_provider(provider: dict[str, Any], plugin: str) -> dict[str, Any]:
    return {
        "url": _url("https", provider["server"], provider["server_port"]),
        "username": provider["user"],
        "password": provider["password"],
        "verify_tls": provider["validate_certs"],
        "timeout": provider["timeout"],
        "login_provider": provider["auth_provider"] if plugin == "bigip" else None,
    }


def _url(scheme: str, host: str, port: int | None) -> str:
    is_bare_ipv6 = host.count(":") > 1 and not host.startswith("[")
    return f"{scheme}://{f'[{host}]' if is_bare_ipv6 else host}{f':{port}' if port else ''}"
