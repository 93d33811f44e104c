"""Shorthand for the forms of field, and the parts that many blocks share: tracks and extents."""

from typing import Any

from mdl_ls.schema.types import (
    FLOAT,
    INT,
    NAME_BYTES,
    NOTHING,
    PATH_BYTES,
    STRING,
    VECTOR3,
    Default,
    Field,
    Form,
    Heading,
    Kind,
    Role,
    Space,
    Type,
)


def flag(name: str, help: str, bit: int | None = None, **more: Any) -> Field:
    return Field(name, NOTHING, help, bit=bit, **more)


def one_of(choice: str, **helps: str) -> tuple[Field, ...]:
    """Flags that exclude each other, in the order of their numbers in MDX."""
    return tuple(flag(name, help, number, choice=choice) for number, (name, help) in enumerate(helps.items()))


def plain(name: str, type: Type, help: str, default: Default = 0, **more: Any) -> Field:
    return Field(name, type, help, default=default, **more)


def label(name: str, help: str, **more: Any) -> Field:
    return Field(name, STRING, help, default="", max_bytes=NAME_BYTES, **more)


def path(name: str, help: str, **more: Any) -> Field:
    return Field(name, STRING, help, default="", max_bytes=PATH_BYTES, **more)


def animated(name: str, type: Type, tag: bytes, help: str, default: Default = 0, **more: Any) -> Field:
    return Field(name, type, help, Form.ANIMATED, TRACK, default, tag=tag, **more)


def track(name: str, type: Type, tag: bytes | None, help: str, default: Default = None, **more: Any) -> Field:
    return Field(name, type, help, Form.TRACK, TRACK, default, tag=tag, **more)


def block(name: str, kind: Kind, help: str, **more: Any) -> Field:
    return Field(name, NOTHING, help, Form.BLOCK, kind, **more)


def table(name: str, row: Type, kind: Kind, help: str, **more: Any) -> Field:
    return Field(name, row, help, Form.TABLE, kind, **more)


def reserved(name: str) -> Field:
    help = "A word that the 3.0 game knows and no stock model uses. Its content is kept and not checked."
    return block(name, OPAQUE, help, repeats=True)


def visibility(tag: bytes | None, help: str) -> Field:
    return track(
        "Visibility",
        FLOAT,
        tag,
        f"{help} 1 is on and 0 is off. It is on in a sequence without keys.",
        1,
        role=Role.UNMOVED,
    )


def extent(of: str) -> tuple[Field, ...]:
    return (
        plain("MinimumExtent", VECTOR3, f"The lowest corner of the box around {of}.", (0, 0, 0), role=Role.CORNER),
        plain("MaximumExtent", VECTOR3, f"The highest corner of the box around {of}.", (0, 0, 0), role=Role.CORNER),
        plain("BoundsRadius", FLOAT, f"The radius of the sphere around {of}.", role=Role.LENGTH),
    )


OPAQUE = Kind("Opaque", opaque=True)

GLOBAL_SEQ_ID = plain(
    "GlobalSeqId",
    INT,
    "The global sequence that times these keys. They then loop by themselves, whichever sequence is playing.",
    -1,
    ref=Space.GLOBAL_SEQUENCE,
    optional_ref=True,
)

INTERPOLATIONS = one_of(
    "interpolation",
    DontInterp="Each key's value holds until the next key.",
    Linear="The value moves evenly from each key to the next.",
    Hermite="The value follows a curve. Every key needs `InTan` and `OutTan`, which are slopes.",
    Bezier="The value follows a curve. Every key needs `InTan` and `OutTan`, which are control points.",
)

# A tangent is part of its key's row. It is only ever a statement of its own when that key is faulty.
IN_TAN = Field(
    "InTan", NOTHING, "Shapes the curve as it arrives at this key.", aliases=("inTan", "intan"), repeats=True
)
OUT_TAN = Field(
    "OutTan", NOTHING, "Shapes the curve as it leaves this key.", aliases=("outTan", "outtan"), repeats=True
)

TRACK = Kind("Track", (*INTERPOLATIONS, GLOBAL_SEQ_ID, IN_TAN, OUT_TAN), Heading.COUNT)

WHITE = (1, 1, 1)
