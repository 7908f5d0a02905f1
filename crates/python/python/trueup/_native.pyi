"""The Rust module. Every document is JSON text."""

from collections.abc import Callable
from typing import final

from ._http import NativeClient

VERSION: str

@final
class Host:
    def __new__(
        cls,
        plugin_paths: list[str],
        rules: list[str | list[str]],
        comparators: dict[str, Callable[[str], str]],
    ) -> Host: ...
    def diff(self, plugin: str, resource: str, have: str, settings: str) -> str: ...
    def run(
        self,
        manifest: str | list[str],
        settings: str,
        http: NativeClient | None,
        approve: Callable[[str], bool],
    ) -> tuple[str, BaseException | None]: ...

def map_and_compare(
    kind: str, params: str, old: str, comparators: dict[str, Callable[[str], str]]
) -> str: ...
def run_command(arguments: list[str]) -> int: ...
