"""Comparators in Python, by the return convention of F5's Difference class."""

import json
from collections.abc import Callable
from typing import Any

from ._json import dumps


class Values(dict[str, Any]):
    """An object's fields, as items or as attributes. One that is missing is `None`."""

    def __missing__(self, name: str) -> None:
        return None

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401 - any JSON value
        if name.startswith("__"):
            raise AttributeError(name)
        return self[name]


Comparator = Callable[[Values, Values], Any]
"""Takes the wanted and the live object that hold a field.

It returns `None` for no change, a dictionary of the fields to write under their own names, or
else the value to write for this field.
"""


def for_native(comparator: Comparator) -> Callable[[str], str]:
    if not callable(comparator):
        raise TypeError(f"a comparator must be a function, not {type(comparator).__name__}")
    return lambda sides: dumps(comparator(*map(Values, json.loads(sides))))
