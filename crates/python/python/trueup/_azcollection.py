"""The conventions of the argument specs in Ansible's `azure.azcollection`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ._spec import Spec

# What the collection's base class adds to every module. None of it is part of a resource.
_COMMON = {
    "ad_user",
    "adfs_authority_url",
    "api_profile",
    "append_tags",
    "auth_source",
    "cert_validation_mode",
    "client_id",
    "cloud_environment",
    "disable_instance_discovery",
    "log_mode",
    "log_path",
    "password",
    "profile",
    "secret",
    "subscription_id",
    "tenant",
    "thumbprint",
    "x509_certificate_path",
}
_NAMES_THE_RESOURCE = re.compile(r"resource_group|scope|name|\w+(_name|Name|_id|Id)")
# Azure returns ids and the members of an enum in its own case.
_HAS_NO_CASE = re.compile(r"(\w+_)?(ids?|types?|protocols?|tier|sku)")
_OWN_COMPARISONS = {"default": None, "sensitive": "exact", "tags": "text"}


def is_its_spec(spec: Spec) -> bool:
    """Whether a spec leaves it to the collection to tell the URL's options from the body's."""
    dispositions = [option.get("disposition") for option in spec.values()]
    if False in dispositions or not any(dispositions):
        return False
    if "resource_group" in spec:
        return not _is_in_body("resource_group", spec["resource_group"])
    return "properties" in spec and "state" in spec and not _is_in_body("state", spec["state"])


def translated(spec: Spec, params: Mapping[str, Any], old: Mapping[str, Any]) -> Spec:
    """The same spec, with what the collection takes for granted written out."""
    unlisted: Spec = {name: {} for name in (_COMMON | {"tags"}) & params.keys() - spec.keys()}
    options = _with_comparisons({**spec, **unlisted}, [params])
    for name, option in options.items():
        if not _is_in_body(name, option):
            option["disposition"] = False
        elif "disposition" not in option and name in (old.get("properties") or {}):
            option["disposition"] = "/properties/*"
    return options


def rules(params: Mapping[str, Any]) -> list[dict[str, str]]:
    """What the collection's common options ask for."""
    if params.get("append_tags") is not False:
        return []
    why = "`append_tags` is false."
    return [{"path": "/tags/*", "unmentioned": "remove-from-mentioned", "why": why}]


def _is_in_body(name: str, option: Mapping[str, Any]) -> bool:
    disposition = option.get("disposition")
    if disposition is None and (name in _COMMON or "absent" in (option.get("choices") or [])):
        return False
    place = disposition or name
    return not (isinstance(place, str) and _NAMES_THE_RESOURCE.fullmatch(place))


def _with_comparisons(spec: Spec, holders: list[Any]) -> dict[str, dict[str, Any]]:
    """`holders` are the parameters that these options stand in: several, inside a list."""
    options = {name: dict(option) for name, option in spec.items()}
    for name, option in options.items():
        values = list(_values(name, holders))
        stated = option.get("comparison")
        stated = _OWN_COMPARISONS.get(stated, stated) if isinstance(stated, str) else stated
        if option.get("options"):
            option["options"] = _with_comparisons(option["options"], values)
            if stated == "ignore":
                for inner in option["options"].values():
                    inner["comparison"] = stated
        elif option.get("type") not in ("json", "jsonarg"):
            stated = stated or _comparison(name, option, values)
            if option.get("type") == "list" and "key" not in option:
                option.setdefault("list", "set")
        option["comparison"] = stated
        if option.get("no_log"):
            option.setdefault("write_only", True)
    return options


def _comparison(name: str, option: Mapping[str, Any], values: list[Any]) -> str:
    if name == "location":
        return "location"
    are_ids = bool(values) and all(str(it).lower().startswith("/subscriptions/") for it in values)
    is_word = option.get("choices") or option.get("pattern") or _HAS_NO_CASE.fullmatch(name)
    return "insensitive" if (are_ids or is_word) and not option.get("no_log") else "text"


def _values(name: str, holders: list[Any]) -> Iterator[Any]:
    for holder in holders:
        value = holder.get(name) if isinstance(holder, Mapping) else None
        if isinstance(value, list | tuple):
            yield from value
        elif value is not None:
            yield value
