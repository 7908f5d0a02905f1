"""A report: the command's JSON output as plain dictionaries. Later releases may add keys."""

import json
from typing import Any, TypedDict


class Change(TypedDict):
    """One difference. A side that has no value is `None`."""

    path: str
    have: Any
    want: Any


class _Always(TypedDict):
    target: str | None
    uri: str
    action: str
    changes: list[Change]
    warnings: list[dict[str, str]]
    not_compared: list[dict[str, str]]


class ResourceReport(_Always, total=False):
    """What was found for one resource on one target."""

    error: str
    outcome: str
    not_stuck: list[Change]
    sends_secrets: list[str]
    learned: list[dict[str, Any]]
    same: list[dict[str, Any]]
    requests: list[dict[str, Any]]
    configs: dict[str, Any]
    live: dict[str, Any] | None


class Report(TypedDict):
    """The result of a diff, a plan or an apply. It holds no secret.

    `changed` says that there is something to write or, after an apply, that a write may have
    taken effect.
    """

    format: int
    changed: bool
    summary: dict[str, int]
    resources: list[ResourceReport]
    unmanaged: list[dict[str, str]]
    unfinished: list[dict[str, str]]
    notes: list[dict[str, Any]]


def of_plan(text: str) -> Report:
    report: Report = json.loads(text)
    report["unmanaged"], report["notes"] = report.get("unmanaged", []), report.get("notes", [])
    report["unfinished"] = report.get("unfinished", [])
    for resource in report["resources"]:
        if configs := resource.get("configs"):
            resource["live"] = configs.get("read_back", configs["reply"])
    has_writes = any(report["summary"][it] for it in ("create", "update", "delete"))
    report["changed"] = has_writes or bool(report["unfinished"])
    return report


def of_apply(text: str) -> Report:
    report = of_plan(text)
    outcomes = {resource.get("outcome") for resource in report["resources"]}
    outcomes |= {task.get("outcome") for task in report["unfinished"]}
    report["changed"] = not outcomes <= {None, "failed", "skipped"}
    return report
