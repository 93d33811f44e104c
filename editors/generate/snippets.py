"""Snippets for VS Code. Blocks that need ids, pivots or counts, such as bones, are the server's to complete."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from mdl_ls.schema import FIELDS, TRACK, Field, Form

# Which fields to write, each with the value to start from, or None for its default.
_BLOCKS: dict[str, dict[str, Any]] = {
    "Layer": {"FilterMode": None, "TextureID": 0, "Alpha": None},
    "Camera": {
        "Position": (150, 0, 90),
        "FieldOfView": 0.7854,
        "FarClip": 1000,
        "NearClip": 8,
        "Target": {"Position": (0, 0, 80)},
    },
}
_TRACKS = ("Translation", "Rotation", "Scaling", "Visibility", "Alpha", "Color")


class _Writer:
    """Writes one snippet, numbering its tab stops."""

    def __init__(self) -> None:
        self._stops = count(1)

    def value(self, value: object) -> str:
        if isinstance(value, tuple):
            return f"{{ {', '.join(map(self.value, value))} }}"
        return f"${{{next(self._stops)}:{value}}}"

    def choice(self, words: list[str]) -> str:
        return f"${{{next(self._stops)}|{','.join(words)}|}}"

    def lines(self, field: Field, content: Any) -> Iterator[str]:
        if field.form is Form.BLOCK and (kind := field.kind):
            heading = f' "{self.value(field.name)}"' if "s" in kind.heading_shapes else ""
            yield f"{field.name}{heading} {{"
            for name, value in content.items():
                yield from (f"\t{line}" for line in self.lines(kind.fields[name], value))
            yield "}"
        elif field.words:
            yield f"{field.name} {self.choice([word.name for word in field.words])},"
        else:
            value = self.value(field.default if content is None else content)
            yield f"{'static ' * field.wants_static}{field.name} {value},"

    def track(self, field: Field) -> list[str]:
        # The other interpolations need tangents, which a code action adds.
        words = ["DontInterp", "Linear"] if field.name == "Visibility" else ["Linear", "DontInterp"]
        lines = [f"{self.choice(words)},", *(f"{self.value(time)}: {self.value(field.default)}," for time in (0, 1000))]
        return [f"{field.name} 2 {{", *(f"\t{line}" for line in lines), "}"]


def snippets() -> dict[str, dict[str, object]]:
    found: dict[str, dict[str, object]] = {}
    for name, content in _BLOCKS.items():
        field = next(field for field in FIELDS if field.name == name)
        found[name] = {"prefix": f"new{name}", "description": field.help, "body": list(_Writer().lines(field, content))}
    for name in _TRACKS:
        field = next(field for field in FIELDS if field.name == name and field.kind is TRACK)
        description = f"A track of two `{name}` keys."
        found[f"{name} track"] = {"prefix": f"new{name}", "description": description, "body": _Writer().track(field)}
    return found
