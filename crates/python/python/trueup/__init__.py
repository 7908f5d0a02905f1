"""Make F5 BIG-IP, F5OS and Azure resources match a desired state.

`diff`, `plan` and `apply` use the built-in plugins and rules; a `Host` adds your own.
`map_and_compare` is the idempotence check for a module that makes its own requests.
"""

from ._comparators import Comparator, Values
from ._errors import Error, InvalidError, NotStuckError, Problem, RunError
from ._host import Host
from ._http import HttpClient, HttpRequest, HttpResponse
from ._merge import Merged, map_and_compare
from ._native import VERSION as _VERSION
from ._report import Change, Report, ResourceReport

__version__ = _VERSION

_built_in = Host()
diff = _built_in.diff
plan = _built_in.plan
apply = _built_in.apply

__all__ = [
    "Change",
    "Comparator",
    "Error",
    "Host",
    "HttpClient",
    "HttpRequest",
    "HttpResponse",
    "InvalidError",
    "Merged",
    "NotStuckError",
    "Problem",
    "Report",
    "ResourceReport",
    "RunError",
    "Values",
    "apply",
    "diff",
    "map_and_compare",
    "plan",
]
