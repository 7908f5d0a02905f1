"""What the collection's tasks share: their arguments in, and a report out."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

if TYPE_CHECKING:
    from trueup import Report, ResourceReport

Result = dict[str, Any]


class Task(ActionBase):  # type: ignore[misc]
    """A task that runs on the controller."""

    ARGUMENTS: ClassVar[dict[str, Any]]
    host_name: str

    def sync(self, arguments: dict[str, Any]) -> Result:
        raise NotImplementedError

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Result:
        result: Result = super().run(tmp, task_vars)
        try:
            import trueup
        except ImportError as error:
            raise AnsibleActionFail(
                f"cannot import trueup ({error}); install it in the Python that runs Ansible"
            ) from None
        self.host_name = str((task_vars or {}).get("inventory_hostname", "target"))
        with self._as_a_module_would_run():
            arguments = self.validate_argument_spec(self.ARGUMENTS)[0].validated_parameters
            try:
                return result | self.sync(plain(arguments))
            except trueup.InvalidError as error:
                return result | {"changed": False, "failed": True, "msg": printable(str(error))}

    @contextmanager
    def _as_a_module_would_run(self) -> Iterator[None]:
        """In the playbook's folder, and with the task's `environment`, which may name the device."""
        # Each task has a process of its own, but the items of a loop share it.
        folder, variables = os.getcwd(), dict(os.environ)
        added: dict[str, object] = {}
        self._compute_environment_string(raw_environment_out=added)
        try:
            os.environ.update({str(name): str(value) for name, value in added.items()})
            os.chdir(self._loader.get_basedir())
            yield
        finally:
            os.chdir(folder)
            os.environ.clear()
            os.environ.update(variables)

    @property
    def is_over_httpapi(self) -> bool:
        return str(self._connection.transport).endswith("httpapi")

    def result_of(self, run: Callable[[], Report], rotates: bool | None) -> tuple[Result, Report]:
        """`changed`, `failed` and `msg` for a plan or an apply, and its report."""
        import trueup

        result: Result = {"failed": False}
        try:
            report = run()
        except trueup.RunError as error:
            report = error.report
            result = {"failed": True, "msg": printable(str(error))}
        self._warn(list(_warnings(report, rotates)))
        return result | {"changed": report["changed"]}, report

    def _warn(self, warnings: list[str]) -> None:
        # Ansible shows warnings even for such a task, and they quote values.
        if warnings and self._task.no_log:
            warnings = ["trueup has warnings for a task, but `no_log` hides them"]
        for warning in warnings:
            Display().warning(printable(warning))


def _warnings(report: Report, rotates: bool | None) -> Iterator[str]:
    for resource in report["resources"]:
        name = f"{resource['target']} {resource['uri']}"
        for warning in resource["warnings"]:
            yield f"{name} {warning['path']}: {warning['message']}"
        ignored = [it["path"] for it in resource["not_compared"] if it["reason"] == "ignored"]
        if ignored and rotates and resource["action"] == "none":
            yield f"{name}: `rotate_secrets` does not write what is ignored: {', '.join(ignored)}"
    for stray in report["unmanaged"]:
        yield f"{stray['target']} {stray['uri']} is in a claimed scope, but is not listed"
    for note in report["notes"]:
        if not note["is_error"]:
            yield f"{note['target']}: {note['message']}"


def difference(resource: ResourceReport) -> dict[str, Any]:
    """What `--diff` shows: the changed fields alone, by their paths."""
    sides: dict[str, Any] = {}
    for side, key in (("before", "have"), ("after", "want")):
        fields: dict[str, list[Any]] = {}
        for change in map(dict, resource["changes"]):
            if change[key] is not None:
                fields.setdefault(str(change["path"]), []).append(change[key])
        sides[side] = {path: it[0] if len(it) == 1 else it for path, it in fields.items()}
        sides[f"{side}_header"] = printable(resource["uri"])
    if resource["action"] == "create":
        sides["before"]["state"], sides["after"]["state"] = "absent", "present"
    elif resource["action"] == "delete":
        sides["before"]["state"], sides["after"]["state"] = "present", "absent"
    return sides


def printable(text: str) -> str:
    """Text from a device must not steer the terminal."""
    return "".join(it if it.isprintable() or it == "\n" else ascii(it)[1:-1] for it in text)


def plain(value: Any) -> Any:  # noqa: ANN401 - any YAML value
    """A value without Ansible's wrappers, such as that of an inline vault."""
    if isinstance(value, Mapping):
        return {plain(name): plain(member) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [plain(element) for element in value]
    if type(value).__name__ in ("AnsibleVaultEncryptedUnicode", "EncryptedString"):
        return str(value)
    return value
