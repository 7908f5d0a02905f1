"""The idempotence check of a module that makes its own requests."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _comparators, _native
from ._comparators import Comparator
from ._errors import InvalidError
from ._json import dumps
from ._report import Change

# These are about how a module gets its parameters, which is over by now.
_ANSIBLES_OWN = {
    "apply_defaults",
    "context",
    "deprecated_aliases",
    "fallback",
    "mutually_exclusive",
    "removed_at_date",
    "removed_from_collection",
    "removed_in_version",
    "required_by",
    "required_if",
    "required_one_of",
    "required_together",
}
# What Ansible has made of a parameter of each of these types.
_CONVERTED = {"json": "str", "jsonarg": "str", "bytes": "int", "bits": "int"}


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

    A parameter that is `None` is not managed. `old` is `None` or empty for a resource that does
    not exist, and is not modified.
    """
    kind = _Kind()
    fields = dumps({"fields": kind.fields(spec)})
    try:
        merged = _native.map_and_compare(fields, dumps(params), dumps(old), kind.comparators)
    except InvalidError:
        if kind.raised:
            raise kind.raised from None
        raise
    result = json.loads(merged)
    warnings = [
        f"{it['path']}: {dumps(it['have'])} cannot be updated to {dumps(it['want'])}"
        for it in result["not_updatable"]
    ]
    return Merged(result["body"], result["changed"], result["changes"], warnings)


class _Kind:
    """Turns a spec into the engine's fields, and keeps the functions that it names."""

    def __init__(self) -> None:
        self.comparators: dict[str, Callable[[str], str]] = {}
        self.raised: BaseException | None = None

    def fields(self, spec: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
        return {name: self._field(option or {}) for name, option in spec.items()}

    def _field(self, option: Mapping[str, Any]) -> dict[str, Any]:
        keys = {k: v for k, v in option.items() if k not in _ANSIBLES_OWN and v is not None}
        if keys.get("type") in ("json", "jsonarg"):
            keys.setdefault("comparison", "json")
        for key in keys.keys() & {"type", "elements"}:
            keys[key] = "raw" if callable(keys[key]) else _CONVERTED.get(keys[key], keys[key])
        for key in keys.keys() & {"options", "fields"}:
            keys[key] = self.fields(keys[key])
        if "choices" in keys and not isinstance(keys["choices"], Mapping):
            keys["choices"] = [choice for choice in keys["choices"] if choice is not None]
        if keys.get("disposition") is False:
            keys["disposition"] = []
        if callable(keys.get("comparison")):
            keys["comparison"] = self._name(keys["comparison"])
        return keys

    def _name(self, comparator: Comparator) -> str:
        compare = _comparators.for_native(comparator)

        def keep_exception(sides: str) -> str:
            try:
                return compare(sides)
            except BaseException as error:
                self.raised = error
                raise

        name = f"host.{len(self.comparators)}"
        self.comparators[name] = keep_exception
        return name
