"""Offline diffs, plans and applies."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _comparators, _http, _native, _report
from ._comparators import Comparator
from ._errors import checked
from ._http import HttpClient
from ._json import dumps
from ._report import Report

Path = str | os.PathLike[str]
Manifest = Mapping[str, Any] | Path | Iterable[Path]


class Host:
    """The built-in plugins, with your own plugins, rules and comparators. Threads may share one.

    `plugin_paths` are shared libraries or folders of them; loading one runs its code. Each of
    `rules` is a rule file's path, or one rule. A rule calls a comparator by
    `comparison: host.NAME`.
    """

    def __init__(
        self,
        *,
        plugin_paths: Path | Iterable[Path] = (),
        rules: Path | Iterable[Path | Mapping[str, Any]] = (),
        comparators: Mapping[str, Comparator] | None = None,
    ) -> None:
        rules = [rules] if isinstance(rules, str | os.PathLike | Mapping) else list(rules)
        files = _paths(it for it in rules if not isinstance(it, Mapping))
        inline = [it for it in rules if isinstance(it, Mapping)]
        functions = {name: _comparators.for_native(it) for name, it in (comparators or {}).items()}
        self._native = _native.Host(_paths(plugin_paths), [files, dumps(inline)], functions)

    def diff(
        self,
        plugin: str,
        resource: Mapping[str, Any],
        have: Mapping[str, Any] | None,
        *,
        explain: bool = False,
        show_requests: bool = False,
        show_configs: bool = False,
    ) -> Report:
        """Compare a resource, as a manifest lists it, with the body of a GET. Nothing is sent.

        `have` is `None` for a resource that does not exist.
        """
        shown = {"explain": explain, "show_requests": show_requests, "show_configs": show_configs}
        report = self._native.diff(plugin, dumps(resource), dumps(have), dumps(shown))
        return checked(_report.of_plan(report))

    def plan(
        self,
        manifest: Manifest,
        *,
        targets: str | Iterable[str] | None = None,
        prune: int | None = None,
        forbid_deletes: bool = False,
        rotate_secrets: bool = False,
        explain: bool = False,
        show_requests: bool = False,
        show_configs: bool = False,
        http: HttpClient | None = None,
    ) -> Report:
        """Read every resource and compare it. This never writes.

        `manifest` is a mapping, whose text is never substituted, or the paths of files and
        folders. `targets` are patterns that select some of its targets; by default, all. `prune` is the most
        unmanaged resources that may be deleted on one target.
        """
        settings = {
            "prune": prune,
            "forbid_deletes": forbid_deletes,
            "rotate_secrets": rotate_secrets,
            "explain": explain,
            "show_requests": show_requests,
            "show_configs": show_configs,
            "is_only_a_check": not rotate_secrets,
        }
        report = self._run(manifest, targets, settings, http, lambda _: False)
        return checked(_report.of_plan(report))

    def apply(
        self,
        manifest: Manifest,
        *,
        approve: Callable[[Report], bool] | None = None,
        targets: str | Iterable[str] | None = None,
        prune: int | None = None,
        forbid_deletes: bool = False,
        rotate_secrets: bool = False,
        targets_at_once: int | None = None,
        stop_at_failure: bool = False,
        keep_going: bool = False,
        explain: bool = False,
        show_requests: bool = False,
        show_configs: bool = False,
        http: HttpClient | None = None,
    ) -> Report:
        """Plan as `plan` does, write what differs, and read it back.

        If there are changes, `approve` gets the plan. Unless it returns true, nothing is written
        and the plan comes back with `changed` false. On Ctrl-C no new write starts, and the
        `KeyboardInterrupt` has what was done as its `report`.
        """

        def is_to_apply(planned: str) -> bool:
            plan = _report.of_plan(planned)
            has_work = plan["changed"] or any("sends_secrets" in it for it in plan["resources"])
            return has_work and (approve is None or bool(approve(plan)))

        settings = {
            "prune": prune,
            "forbid_deletes": forbid_deletes,
            "rotate_secrets": rotate_secrets,
            "targets_at_once": targets_at_once,
            "stop_at_failure": stop_at_failure,
            "keep_going": keep_going,
            "explain": explain,
            "show_requests": show_requests,
            "show_configs": show_configs,
        }
        report = self._run(manifest, targets, settings, http, is_to_apply)
        return checked(_report.of_apply(report))

    def _run(
        self,
        manifest: Manifest,
        targets: str | Iterable[str] | None,
        settings: Mapping[str, object],
        http: HttpClient | None,
        is_to_apply: Callable[[str], bool],
    ) -> str:
        source = dumps(manifest) if isinstance(manifest, Mapping) else _paths(manifest)
        if not source:
            raise ValueError("no manifest was given; pass a mapping or at least one path")
        selected = [targets] if isinstance(targets, str) else list(targets or ())
        if targets is not None and not selected:
            raise ValueError("`targets` is empty; pass `None` if all of them are meant")
        client = _http.for_native(http) if http else None
        report, interruption = self._native.run(
            source, dumps({**settings, "targets": selected}), client, is_to_apply
        )
        if interruption:
            vars(interruption)["report"] = _report.of_apply(report)
            raise interruption
        return report


def _paths(paths: Path | Iterable[Path]) -> list[str]:
    return [os.fspath(it) for it in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
