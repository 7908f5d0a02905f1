"""The idempotence check of a module that makes its own requests."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _azcollection, _native, _patterns, _spec
from ._errors import InvalidError
from ._json import dumps
from ._report import Change


@dataclass(frozen=True)
class Merged:
    """The result of `map_and_compare`. It is true if something changed."""

    body: dict[str, Any] = field(repr=False)
    """The old properties with the parameters mapped into them. It holds secrets in clear."""
    changed: bool
    changes: list[Change]
    """What changed, with secrets hidden."""
    warnings: list[str]
    """A sentence for each difference that cannot be updated. `body` keeps the old value."""

    def __bool__(self) -> bool:
        return self.changed


def map_and_compare(
    spec: Mapping[str, Mapping[str, Any]],
    params: Mapping[str, Any],
    old: Mapping[str, Any] | None,
) -> Merged:
    """Map parameters into the properties that a GET returned, and say whether that changed them.

    `spec` may be an Ansible `argument_spec`. Each option, or suboption, may also have:

    - `disposition`: where it goes in the body, or `False` for nowhere. By default, its own name.
    - `comparison`: the name of a built-in comparison, or a `Comparator`.
    - `updatable`: `False` makes a difference a warning.
    - `pattern`: a resource id with `{parts}`, which a name is put into, or `camelize`.

    A spec from `azure.azcollection` is taken as it is.

    A parameter that is `None` is not managed. `old` is `None` or empty for a resource that does
    not exist, and is not modified.
    """
    params = _patterns.expanded(spec, _spec.with_defaults(spec, params), old or {})
    rules = []
    if _azcollection.is_its_spec(spec):
        spec, rules = _azcollection.translated(spec, params, old or {}), _azcollection.rules(params)
    kind = _spec.Kind(spec, params)
    fields = dumps({"fields": kind.fields, "rules": rules})
    try:
        merged = _native.map_and_compare(fields, dumps(params), dumps(old), kind.comparators)
    except InvalidError:
        if kind.raised:
            raise kind.raised from None
        raise
    result = json.loads(merged)
    secrets = sorted(_spec.secrets(spec, params), key=len, reverse=True)
    changes, fixed = (_hidden(result[it], secrets) for it in ("changes", "not_updatable"))
    warnings = [
        f"{it['path']}: {dumps(it['have'])} cannot be updated to {dumps(it['want'])}"
        for it in fixed
    ]
    return Merged(result["body"], result["changed"], changes, warnings)


def _hidden(value: object, secrets: list[str]) -> Any:  # noqa: ANN401 - any JSON value
    """The engine hides a secret in its own place. This hides it in any other."""
    if isinstance(value, dict):
        return {name: _hidden(member, secrets) for name, member in value.items()}
    if isinstance(value, list):
        return [_hidden(element, secrets) for element in value]
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, "(secret)")
    return value
