"""Snippets for VS Code. Blocks that shift other ids, such as bones and textures, are the server's to complete."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from mdl_ls.schema import FIELDS, TRACK, Field, Form, Heading
from mdl_ls.schema.types import NOTHING

# Which fields to write, and the value to start from where the default would show nothing. A list is a block's content
# or a table's rows.
Recipe = list[tuple[str, Any]]

_NODE: Recipe = [("ObjectId", 0), ("Parent", 0)]
_BLOCKS: dict[str, Recipe] = {
    "Layer": [("FilterMode", None), ("TextureID", 0), ("Alpha", None)],
    "GeosetAnim": [("Alpha", None), ("Color", None), ("GeosetId", 0)],
    "Camera": [
        ("Position", (150, 0, 90)),
        ("FieldOfView", 0.7854),
        ("FarClip", 1000),
        ("NearClip", 8),
        ("Target", [("Position", (0, 0, 80))]),
    ],
    "Light": [
        *_NODE,
        ("Omnidirectional", None),
        ("AttenuationStart", 80),
        ("AttenuationEnd", 200),
        ("Intensity", 5),
        ("Color", None),
    ],
    "ParticleEmitter2": [
        *_NODE,
        *{"Speed": 40, "Variation": 0, "Latitude": 15, "Gravity": 0, "LifeSpan": 1, "EmissionRate": 20}.items(),
        *{"Width": 4, "Length": 4, "Blend": None, "Rows": 1, "Columns": 1, "Head": None, "Time": 0.5}.items(),
        ("SegmentColor", [("Color", None)] * 3),
        ("Alpha", (255, 255, 0)),
        ("ParticleScaling", (10, 10, 10)),
        ("TextureID", 0),
    ],
    "RibbonEmitter": [
        *_NODE,
        *{"HeightAbove": 10, "HeightBelow": 10, "Alpha": 1, "Color": (1, 1, 1), "EmissionRate": 30}.items(),
        *{"LifeSpan": 0.5, "Rows": 1, "Columns": 1, "MaterialID": 0}.items(),
    ],
    "EventObject": [*_NODE, ("EventTrack", [0])],
    "CollisionShape": [("ObjectId", 0), ("Sphere", None), ("Vertices", [(0, 0, 40)]), ("BoundsRadius", 50)],
}
_TRACKS = ("Translation", "Rotation", "Scaling", "Visibility", "Alpha")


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

    def flag(self, field: Field, siblings: tuple[Field, ...]) -> str:
        # Shapes differ in their number of vertices, so they cannot be swapped by the word alone.
        others = [other.name for other in siblings if other.choice == field.choice != "shape" and other is not field]
        return self.choice([field.name, *others]) if field.choice and others else field.name

    def lines(self, field: Field, content: Any, siblings: tuple[Field, ...] = ()) -> Iterator[str]:
        if field.form is Form.TABLE:
            yield from (f"{field.name} {len(content)} {{", *(f"\t{self.value(row)}," for row in content), "}")
        elif field.form is Form.BLOCK and (kind := field.kind):
            heading = f' "{self.value(field.name)}"' if kind.heading is Heading.NAME else ""
            yield f"{field.name}{heading} {{"
            for name, value in content:
                yield from (f"\t{line}" for line in self.lines(kind.fields[name], value, kind.members))
            yield "}," if field.name == "SegmentColor" else "}"
        elif field.type is NOTHING:
            yield f"{self.flag(field, siblings)},"
        elif content is None and field.words:
            yield f"{field.name} {self.choice([word.name for word in field.words])},"
        else:
            value = self.value(field.default if content is None else content)
            yield f"{'static ' * field.wants_static}{field.name} {value},"

    def track(self, field: Field) -> list[str]:
        interpolation = self.choice(["DontInterp", "Linear"][:: 1 if field.name == "Visibility" else -1])
        keys = [f"\t{self.value(time)}: {self.value(field.default)}," for time in (0, 1000)]
        return [f"{field.name} {len(keys)} {{", f"\t{interpolation},", *keys, "}"]


def snippets() -> dict[str, dict[str, object]]:
    found: dict[str, dict[str, object]] = {}
    for name, recipe in _BLOCKS.items():
        field = next(field for field in FIELDS if field.name == name)
        found[name] = {"prefix": f"new{name}", "description": field.help, "body": list(_Writer().lines(field, recipe))}
    for name in _TRACKS:
        field = next(field for field in FIELDS if field.name == name and field.kind is TRACK)
        description = f"A track of two `{name}` keys."
        found[f"{name} track"] = {"prefix": f"new{name}", "description": description, "body": _Writer().track(field)}
    return found
