"""Python values on their way to Rust."""

import datetime
import json
import os
from collections.abc import Mapping


def dumps(value: object) -> str:
    return json.dumps(value, allow_nan=False, default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    # A YAML loader makes these of bare text.
    if isinstance(value, datetime.date):
        return value.isoformat()
    raise TypeError(f"a value of type {type(value).__name__} has no JSON form; convert it first")
