"""The package's exceptions. No message holds a secret."""

from collections.abc import Iterable
from dataclasses import dataclass

from ._report import Report


class Error(Exception):
    """What every exception of this package derives from."""


@dataclass(frozen=True)
class Problem:
    """One mistake. `place` is a file and line, or a path in what a program gave."""

    place: str
    message: str
    help: str | None

    def __str__(self) -> str:
        fault = f"{self.place}: {self.message}" if self.place else self.message
        return f"{fault}; {self.help}" if self.help else fault


class InvalidError(Error, ValueError):
    """A manifest, rule, spec, parameter or plugin cannot be used. Nothing was sent."""

    def __init__(self, problems: Iterable[tuple[str, str, str | None]]) -> None:
        super().__init__(problems)
        self.problems = [Problem(*problem) for problem in problems]

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class RunError(Error):
    """Something could not be read, compared or written. `report` has the rest of the run."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message, report)
        self.report = report

    def __str__(self) -> str:
        return str(self.args[0])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class NotStuckError(RunError):
    """Every write was accepted, but something does not read back as wanted."""


def checked(report: Report) -> Report:
    """Raise what is wrong in a report."""
    failures = [f"{it['target']}: {it['message']}" for it in report["notes"] if it["is_error"]]
    not_stuck = []
    for resource in report["resources"]:
        name = " ".join(filter(None, [resource["target"], resource["uri"]]))
        if "error" in resource:
            failures.append(f"{name}: {resource['error']}")
        elif resource.get("outcome") == "not-stuck":
            paths = ", ".join(it["path"] for it in resource.get("not_stuck", [])) or "the write"
            not_stuck.append(f"{name}: {paths} did not stick")
    if failures:
        raise RunError("\n".join(failures + not_stuck), report)
    if not_stuck:
        raise NotStuckError("\n".join(not_stuck), report)
    return report
