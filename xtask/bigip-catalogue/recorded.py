"""The recorded facts about BIG-IP types, read into one shape."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = "/mgmt/tm/"
# What every reply has, and what says nothing about a type's settings.
BOOKKEEPING = {"kind", "name", "partition", "subPath", "fullPath", "generation", "selfLink"}
FAMILIES = ("ltm/monitor", "gtm/monitor", "ltm/persistence", "gtm/pool", "ltm/data-group")
DERIVED = ("ltm/monitor/", "gtm/monitor/", "ltm/persistence/", "ltm/profile/")
# The recorded device is a lab's, which has changed these.
LAB_SETTINGS = {"description", "hostname", "guiSetup", "mgmtDhcp", "banner", "bannerText"}
# Where the modules' own names are not the first word of a path.
MODULES = {"security/firewall": "afm", "security/nat": "afm", "security/ssh": "afm"}


def camel(name: str) -> str:
    return re.sub(r"-(.)", lambda found: found[1].upper(), name)


def settings(body: Json) -> Json:
    """A reply's own fields, without links and long texts."""
    kept: Json = {}
    for name, value in body.items():
        if name in BOOKKEEPING or name.endswith("Reference") or name == "apiRawValues":
            continue
        if isinstance(value, dict):
            kept[name] = settings(value)
        elif isinstance(value, list):
            kept[name] = [element(it) for it in value]
        elif len(str(value)) <= 200 and not str(value).startswith("$"):
            kept[name] = value
    return kept


def element(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return {name: value[name] for name in ("name", "partition") if name in value} | settings(value)


class Recorded:
    def __init__(self, folder: Path) -> None:
        def load(name: str) -> Json:
            loaded: Json = json.loads((folder / "f5" / f"bigip-{name}.json").read_bytes())
            return loaded

        self.types = load("types")
        self.factory = load("factory-names")
        self.words = load("field-words")
        self.old_fields = load("fields-12.0")
        self.device = {uri.removeprefix(ROOT): it for uri, it in load("device-14.1").items()}

        listed = [it for it in self.types if it[0] != "/"]
        self.paths = {it for it in listed if it.rpartition("/")[0] not in self.types}
        self.paths |= set(self.factory) - {"sys/crypto"}
        self.nameless: set[str] = set()
        for objects in json.loads((folder / "bigip-conf" / "census.json").read_bytes()).values():
            for words, name in objects:
                # Some of those files hold made-up types, to test a parser.
                if not words[-1].isdigit() or words.replace(" ", "/") in self.types:
                    self.paths.add(words.replace(" ", "/"))
                    self.nameless |= {words.replace(" ", "/")} if name is None else set()

        self.replies: dict[str, list[Json]] = defaultdict(list)
        for path, reply in self.device.items():
            self.replies[path] += reply.get("items", [reply] if self.is_singleton(path) else [])
        for line in (folder / "f5" / "bigip-replies.jsonl").read_text().splitlines():
            body = json.loads(line)["body"]
            kind = str(body.get("kind", "")).split(":")
            self.replies["/".join(kind[1:-1])].append(body)

    def is_singleton(self, path: str) -> bool:
        if shape := self.types.get(path, {}).get("shape"):
            return bool(shape == "singleton")
        return path in self.nameless or path.endswith("settings")

    def is_bare(self, path: str) -> bool:
        return bool(self.types.get(path, {}).get("naming") == "bare")

    def modules(self, path: str) -> list[str]:
        first = path.partition("/")[0]
        if first in ("gtm", "apm", "asm", "pem", "ilx"):
            return [first]
        # Some of these are served without their module, and say so by answering.
        if path in self.device:
            return []
        named = [module for start, module in MODULES.items() if path.startswith(start + "/")]
        return named or list(self.types.get(path, {}).get("modules", []))

    def usual(self, path: str) -> Json:
        """The values that a singleton has on a new device."""
        if not self.is_singleton(path) or path not in self.device:
            return {}
        scalars = settings(self.device[path]).items()
        return {
            name: value
            for name, value in scalars
            if isinstance(value, str | int) and name not in LAB_SETTINGS and "@" not in str(value)
        }

    def shipped(self, path: str) -> dict[str, Json]:
        """Each factory profile or monitor, with what it has otherwise than its parent."""
        items = self.device.get(path, {}).get("items", []) if path.startswith(DERIVED) else []
        whole = (
            {it["name"]: settings(it) for it in items if it["name"] in self.factory[path]}
            if path in self.factory
            else {}
        )
        own = {}
        for name, fields in whole.items():
            parent = whole.get(str(fields.get("defaultsFrom")).removeprefix("/Common/"), {})
            own[name] = {field: it for field, it in fields.items() if parent.get(field) != it}
        return own
