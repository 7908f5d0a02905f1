"""Rebuilds the schema in plugins/azure/facts from a clone of Azure/bicep-types-az.

Usage: schema.py GIT_DIRECTORY. facts/README.md describes what it writes.
"""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

COMMIT = "1f896de2db966ad91e8f7d7d981e11d32e4f5d8d"
OUTPUT = Path(__file__).resolve().parents[2] / "plugins/azure/facts"

# Bicep's property flags.
REQUIRED, READ_ONLY, WRITE_ONLY = 1, 2, 4
# What the envelope holds in a template, and never in a request.
ONLY_IN_TEMPLATES = ("apiVersion", "id", "type")

# A scalar's letter, ("list", element), ("enum", is_open, words) or ("object", fields), where each
# field is its name, its flags and its shape. Equal shapes are one line of the output.
Shape = Any
ANY, SECRET, SECRET_OBJECT = "j", "S", "J"
SCALARS = {"StringType": "s", "IntegerType": "n", "BooleanType": "b"}


class Shapes:
    """Numbers each distinct shape, so that comparing two is cheap however deep they are."""

    def __init__(self) -> None:
        self.all: list[Shape] = []
        self._numbers: dict[Shape, int] = {}
        self._merged: dict[tuple[int, int], int] = {}

    def number(self, shape: Shape) -> int:
        if shape not in self._numbers:
            self._numbers[shape] = len(self.all)
            self.all.append(shape)
        return self._numbers[shape]

    def merge(self, one: int, other: int) -> int:
        """A shape that takes whatever either does, and is a secret wherever either is."""
        if one == other:
            return one
        if (one, other) not in self._merged:
            self._merged[one, other] = self.number(self._merge(self.all[one], self.all[other]))
        return self._merged[one, other]

    def _merge(self, one: Shape, other: Shape) -> Shape:
        match one, other:
            case ("list", ours), ("list", theirs):
                return "list", self.merge(ours, theirs)
            case ("enum", is_open, ours), ("enum", is_other_open, theirs):
                return "enum", is_open or is_other_open, tuple(sorted({*ours, *theirs}))
            case (("enum", _, words), "s") | ("s", ("enum", _, words)):
                return "enum", True, words
            case ("object", ours), ("object", theirs):
                return "object", self._merge_fields(ours, theirs)
        if SECRET_OBJECT in (one, other):
            return SECRET_OBJECT
        return SECRET if SECRET in (one, other) else ANY

    def _merge_fields(self, ours: Shape, theirs: Shape) -> Shape:
        # A field that only one variant has is not required of the other.
        fields = {name: (flags & ~REQUIRED, shape) for name, flags, shape in ours + theirs}
        known = {name: (flags, shape) for name, flags, shape in ours}
        for name, flags, shape in theirs:
            if name in known:
                fields[name] = flags & known[name][0], self.merge(known[name][1], shape)
        return tuple((name, *fields[name]) for name in sorted(fields))


class TypesFile:
    """One types.json: a list of types that refer to each other by position."""

    def __init__(self, types: list[dict[str, Any]], shapes: Shapes) -> None:
        self._types, self._shapes = types, shapes
        self._done: dict[int, int] = {}

    def resources(self) -> Iterator[tuple[str, str, int]]:
        """The type, API version and body of each resource that can be written."""
        for entry in self._types:
            if entry["$type"] == "ResourceType" and entry.get("writableScopes") != 0:
                resource_type, version = entry["name"].lower().split("@")
                body = self._shapes.all[self._shape(entry["body"])]
                if body[0] == "object":
                    fields = tuple(it for it in body[1] if it[0] not in ONLY_IN_TEMPLATES)
                    yield resource_type, version, self._shapes.number(("object", fields))

    def _shape(self, reference: dict[str, str]) -> int:
        position = int(reference["$ref"].removeprefix("#/"))
        if position not in self._done:
            # Where a type holds itself, the inner one takes anything.
            self._done[position] = self._shapes.number(ANY)
            self._done[position] = self._convert(self._types[position])
        return self._done[position]

    def _convert(self, entry: dict[str, Any]) -> int:
        number, kind = self._shapes.number, entry["$type"]
        if entry.get("sensitive"):
            return number(SECRET if kind == "StringType" else SECRET_OBJECT)
        if kind == "StringLiteralType":
            return number(("enum", False, (entry["value"],)))
        if kind == "ArrayType":
            return number(("list", self._shape(entry["itemType"])))
        if kind == "UnionType":
            return self._union([self._shape(it) for it in entry["elements"]])
        if kind == "ObjectType":
            return self._object(entry["properties"], entry.get("additionalProperties"))
        if kind == "DiscriminatedObjectType":
            variants = [self._shape(it) for it in entry["elements"].values()]
            # A variant that is being converted further up would make them all unknown.
            variants = [it for it in variants if self._shapes.all[it] != ANY]
            return self._union([self._object(entry["baseProperties"], None), *variants])
        return number(SCALARS.get(kind, ANY))

    def _union(self, shapes: list[int]) -> int:
        merged = shapes[0] if shapes else self._shapes.number(ANY)
        for shape in shapes[1:]:
            merged = self._shapes.merge(merged, shape)
        return merged

    def _object(self, properties: dict[str, Any], others: dict[str, str] | None) -> int:
        fields = [("*", 0, self._shape(others))] if others else []
        for name, field in properties.items():
            flags = field["flags"] & (REQUIRED | READ_ONLY | WRITE_ONLY)
            # Nothing inside a read-only field is ever sent.
            shape = self._shapes.number(ANY) if flags & READ_ONLY else self._shape(field["type"])
            if name.isprintable():
                fields.append((name, flags, shape))
        return self._shapes.number(("object", tuple(sorted(fields))))


class Writer:
    """Writes each shape that is in use once, after those that it refers to."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes, self._references, self._size = shapes, dict[int, str](), 0
        self.lines: list[str] = []

    def reference(self, number: int) -> str:
        if number not in self._references:
            self._references[number] = self._write(self._shapes.all[number])
        return self._references[number]

    def _write(self, shape: Shape) -> str:
        match shape:
            case ("list", element):
                return "[" + self.reference(element)
            case ("enum", is_open, words):
                cells = ["~" if is_open else "=", *(it for it in words if it.isprintable())]
            case ("object", fields):
                cells = ["{", *(self._field(*field) for field in fields)]
            case _:
                return str(shape)
        offset, line = self._size, "\t".join(cells) + "\n"
        self.lines.append(line)
        self._size += len(line.encode())
        return f"#{offset:x}"

    def _field(self, name: str, flags: int, shape: int) -> str:
        marks = {REQUIRED: "!", READ_ONLY: "<", WRITE_ONLY: ">"}
        return f"{name} {''.join(marks[it] for it in marks if flags & it)}{self.reference(shape)}"


def files(git_directory: str) -> Iterator[list[dict[str, Any]]]:
    git = ["git", f"--git-dir={git_directory}"]
    listing = [*git, "ls-tree", "-r", "--name-only", COMMIT, "generated"]
    for path in subprocess.run(listing, check=True, capture_output=True, text=True).stdout.split():
        if path.endswith("/types.json"):
            shown = subprocess.run(
                [*git, "show", f"{COMMIT}:{path}"], check=False, capture_output=True
            )
            if shown.returncode == 0:
                yield json.loads(shown.stdout)
            else:
                print(f"not in this clone: {path}", file=sys.stderr)


def main() -> None:
    sys.setrecursionlimit(20_000)
    shapes, bodies = Shapes(), defaultdict[str, dict[str, int]](dict)
    for types in files(sys.argv[1]):
        for resource_type, version, body in TypesFile(types, shapes).resources():
            bodies[resource_type][version] = body
    writer, index = Writer(shapes), []
    for resource_type, versions in sorted(bodies.items()):
        cells = [
            f"{version} {writer.reference(body)}" for version, body in sorted(versions.items())
        ]
        index.append("\t".join([resource_type, *cells]) + "\n")
    (OUTPUT / "schema-types.txt").write_text("".join(index), encoding="utf-8")
    (OUTPUT / "schema-shapes.txt").write_text("".join(writer.lines), encoding="utf-8")
    print(f"{len(bodies)} types, {sum(map(len, bodies.values()))} versions")


if __name__ == "__main__":
    main()
