"""An option's `pattern`, which makes a resource id from a name, or a word from `snake_case`."""

import re
from collections.abc import Mapping
from typing import Any

from ._errors import InvalidError
from ._spec import CAMELIZE, Spec, camelized, names, suboptions

_PART = re.compile(r"\{(\w+)\}")
_SCOPE = re.compile(r"/subscriptions/([^/]+)(?:/resourceGroups/([^/]+))?", re.IGNORECASE)


def expanded(spec: Spec, params: Mapping[str, Any], old: Mapping[str, Any]) -> Any:  # noqa: ANN401
    """The parameters with each id in full. Its scope is the parameters' own, or that of `old`."""
    found = _SCOPE.match(str(old.get("id")))
    subscription, group = found.groups() if found else (None, None)
    scope = {
        "subscription_id": params.get("subscription_id") or subscription,
        "resource_group": params.get("resource_group") or group,
    }
    return _expanded("", {"options": spec}, params, scope)


def _expanded(path: str, option: Mapping[str, Any], value: object, scope: dict[str, Any]) -> object:
    pattern = option.get("pattern")
    if isinstance(value, list | tuple):
        return [_expanded(path, option, element, scope) for element in value]
    if pattern == CAMELIZE:
        # With `choices`, the engine checks the word as it was written and then replaces it.
        return camelized(value) if isinstance(value, str) and not option.get("choices") else value
    if pattern and value not in (None, ""):
        return _resource_id(path, [pattern] if isinstance(pattern, str) else pattern, value, scope)
    if not isinstance(value, Mapping):
        return value
    inner = {it: keys for name, keys in suboptions(option).items() for it in names(name, keys)}
    return {
        name: _expanded(f"{path}/{name}", inner.get(name, {}), member, scope)
        for name, member in value.items()
    }


def _resource_id(path: str, patterns: list[str], value: object, scope: dict[str, Any]) -> str:
    if isinstance(value, str) and value.startswith("/"):
        return value
    given = value if isinstance(value, Mapping) else {"name": value}
    given = {part: text for part, text in given.items() if text not in (None, "")}
    parts = scope | given
    causes = []
    for pattern in patterns:
        needed = _PART.findall(pattern)
        if not given.keys() <= set(needed):
            continue
        unusable = [it for it in needed if parts.get(it) is None or "/" in str(parts[it])]
        if not unusable:
            return _PART.sub(lambda part: str(parts[part[1]]), pattern)
        causes.append(f"it needs a name without a slash for `{unusable[0]}`")
    cause = causes[0] if causes else f"it does not fit {' or '.join(patterns)}"
    fix = "give the whole id, or a mapping of its parts"
    raise InvalidError([(f"params at {path}", cause, fix)])
