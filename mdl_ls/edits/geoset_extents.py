"""A geoset's `Anim` blocks, which hold its extent in each sequence."""

from collections.abc import Iterable

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Entity, Model
from mdl_ls.schema.geometry import GEOSET_EXTENT


def extent_lines(source: Entity) -> bytes:
    """The extent of any block, with its numbers spelled as they are."""
    lines = []
    for field in GEOSET_EXTENT.members:
        if line := source.statement(field.name):
            form = b"%b{%b}," if len(line.args) > 1 else b"%b %b,"
            lines.append(form % (field.name.encode(), b",".join(line.args)))
    return b"".join(lines)


def add_anims(model: Model, geoset: Entity, extents: Iterable[bytes]) -> Edit:
    """Adds a block after the others for each extent, given as its lines."""
    # Spaced as usual, thousands of lines are read much more quickly.
    text = b"".join([b"Anim {%b}" % lines for lines in extents])
    if blocks := geoset.all("Anim"):
        return splice.add(model, geoset, text, blocks[-1])
    return splice.add_field(model, geoset, "Anim", text)
