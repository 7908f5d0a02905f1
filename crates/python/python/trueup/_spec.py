"""An Ansible `argument_spec`, as the engine's kind."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ._comparators import Comparator, Values
from ._json import dumps

Spec = Mapping[str, Mapping[str, Any]]

CAMELIZE = "camelize"

# These are about how a module gets its parameters.
_ANSIBLES_OWN = {
    "apply_defaults",
    "context",
    "default",
    "deprecated_aliases",
    "fallback",
    "mutually_exclusive",
    "pattern",
    "purgeIfNone",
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


def camelized(word: str) -> str:
    return "".join(part[:1].upper() + part[1:] for part in word.split("_"))


def with_defaults(spec: Spec, params: object) -> Any:  # noqa: ANN401 - any JSON value
    """As in Ansible, a default stands in for a missing parameter, but not for `None`."""
    if isinstance(params, list | tuple):
        return [with_defaults(spec, element) for element in params]
    if not isinstance(params, Mapping):
        return params
    filled = dict(params)
    for name, option in spec.items():
        given = [it for it in names(name, option) if it in params]
        if not given and option.get("default") is not None:
            filled[name], given = option["default"], [name]
        filled |= {it: with_defaults(suboptions(option), filled[it]) for it in given}
    return filled


def secrets(spec: Spec, params: object, is_secret: bool = False) -> Iterator[str]:
    """The text of the parameters that are not to be logged."""
    if isinstance(params, list | tuple):
        for element in params:
            yield from secrets(spec, element, is_secret)
    elif isinstance(params, Mapping):
        options = {it: option for name, option in spec.items() for it in names(name, option)}
        for name, value in params.items():
            option = options.get(name, {})
            hides = is_secret or bool(option.get("no_log") or option.get("secret"))
            yield from secrets(suboptions(option), value, hides)
    elif is_secret and isinstance(params, str) and params:
        yield params


class Kind:
    """The engine's fields for a spec, and the functions that they name."""

    def __init__(self, spec: Spec, params: Mapping[str, Any]) -> None:
        self.comparators: dict[str, Callable[[str], str]] = {}
        self.raised: BaseException | None = None
        self.fields = self._fields(spec, params)

    def _fields(self, spec: Spec, params: Mapping[str, Any]) -> dict[str, Any]:
        """`params` is empty below the top, where each element of a list has its own."""
        fields = {name: self._field(option) for name, option in spec.items()}
        for name, keys in fields.items():
            if callable(keys.get("comparison")):
                siblings = _Siblings(spec, name, params)
                keys["comparison"] = self._name(keys["comparison"], siblings)
        return fields

    def _field(self, option: Mapping[str, Any]) -> dict[str, Any]:
        keys = {k: v for k, v in option.items() if k not in _ANSIBLES_OWN and v is not None}
        if keys.get("type") in ("json", "jsonarg"):
            keys.setdefault("comparison", "json")
        for key in keys.keys() & {"type", "elements"}:
            keys[key] = "raw" if callable(keys[key]) else _CONVERTED.get(keys[key], keys[key])
        # Matched by position, an element would inherit the settings of the one that it replaces.
        inner = suboptions(option)
        name_at = _place("name", inner["name"]) if "name" in inner else None
        if name_at and keys.get("type") == "list" and "key" not in keys:
            keys = {"key": "/".join(filter(None, name_at)), "list": "ordered"} | keys
        for key in keys.keys() & {"options", "fields"}:
            keys[key] = self._fields(keys[key], {})
        if "choices" in keys and not isinstance(keys["choices"], Mapping):
            keys["choices"] = [choice for choice in keys["choices"] if choice is not None]
            if option.get("pattern") == CAMELIZE:
                keys["choices"] = {it: camelized(str(it)) for it in keys["choices"]}
        if option.get("pattern"):
            keys.setdefault("comparison", "insensitive")
        if keys.get("disposition") is False:
            keys["disposition"] = []
        return keys

    def _name(self, comparator: Comparator, siblings: "_Siblings") -> str:
        def compare(sides: str) -> str:
            try:
                return dumps(siblings.in_body(comparator(*siblings.values(*json.loads(sides)))))
            except BaseException as error:
                self.raised = error
                raise

        name = f"host.{len(self.comparators)}"
        self.comparators[name] = compare
        return name


class _Siblings:
    """Lets one option's comparator call fields by their options' names, as well as the body's."""

    def __init__(self, spec: Spec, compared: str, params: Mapping[str, Any]) -> None:
        places = {name: _place(name, option) for name, option in spec.items()}
        holder = (places[compared] or [None])[0]
        self._spec, self._params = spec, params
        self._beside = {name: at[1] for name, at in places.items() if at and at[0] == holder}

    def values(self, want: dict[str, Any], have: dict[str, Any]) -> tuple[Values, Values]:
        def wanted(name: str) -> object:
            is_elsewhere = name in self._params and name not in self._beside
            return self._params[name] if is_elsewhere else self._field(want, name)

        return Values(want, wanted), Values(have, lambda name: self._field(have, name))

    def in_body(self, answer: object) -> object:
        if not isinstance(answer, Mapping):
            return answer
        return {self._beside.get(name, name): value for name, value in answer.items()}

    def _field(self, holder: dict[str, Any], name: str) -> object:
        # `None` on both sides would pass for no change.
        if name in self._spec and name not in self._beside:
            raise LookupError(f"the option `{name}` does not stand beside the compared field")
        return holder.get(self._beside.get(name, name))


def _place(name: str, option: Mapping[str, Any]) -> tuple[str, str] | None:
    """The object that holds an option in the body and its name there, if it has one plain place."""
    disposition = option.get("disposition")
    if disposition is None:
        return "", name
    if not isinstance(disposition, str) or disposition.endswith(("]", ".")):
        return None
    holder, _, last = disposition.rpartition("/")
    return holder.strip("/"), name if last in ("", "*") else last


def names(name: str, option: Mapping[str, Any]) -> list[str]:
    aliases = option.get("aliases") or []
    return [name, *([aliases] if isinstance(aliases, str) else aliases)]


def suboptions(option: Mapping[str, Any]) -> Spec:
    return option.get("options") or option.get("fields") or {}
