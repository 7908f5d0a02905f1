"""Comparators in Python, by the return convention of F5's Difference class."""

import json
import traceback
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ._json import dumps


class Values:
    """An object's fields, as items or as attributes. One that is missing is `None`.

    It has no methods, so that a field may be called `items`. Iterating gives the names.
    """

    def __init__(
        self, fields: Mapping[str, Any], missing: Callable[[str], Any] = lambda _: None
    ) -> None:
        self.__fields, self.__missing = fields, missing

    def __getitem__(self, name: str) -> Any:  # noqa: ANN401 - any JSON value
        return self.__fields[name] if name in self.__fields else self.__missing(name)

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        if name.startswith(("__", "_Values__")):
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.__fields)

    def __repr__(self) -> str:
        return f"<Values of {', '.join(self)}>"


Comparator = Callable[[Values, Values], Any]
"""Takes the wanted and the live object that hold a field.

It returns `None` for no change, a dictionary of the fields to write under their own names, or
else the value to write for this field.
"""


class ComparatorError(Exception):
    """What a comparator raised and where, without its message, which may quote a secret."""


def for_native(comparator: Comparator) -> Callable[[str], str]:
    if not callable(comparator):
        raise TypeError(f"a comparator must be a function, not {type(comparator).__name__}")

    def compare(sides: str) -> str:
        try:
            return dumps(comparator(*map(Values, json.loads(sides))))
        except Exception as error:  # noqa: BLE001 - it becomes one resource's error
            at = traceback.extract_tb(error.__traceback__)[-1]
            raise ComparatorError(f"{type(error).__name__} at {at.filename}:{at.lineno}") from None

    return compare
