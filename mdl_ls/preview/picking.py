"""From the picture to the text."""

from typing import Literal

from msgspec import Struct

from mdl_ls.ide.definitions import title_span
from mdl_ls.model import Model
from mdl_ls.model.spaces import Target
from mdl_ls.preview.gaps import Spaced
from mdl_ls.preview.scenes import blocks_in
from mdl_ls.schema import Space
from mdl_ls.syntax import Span

_SPACES = {"geoset": Space.GEOSET, "vertex": Space.GEOSET, "node": Space.NODE, "texture": Space.TEXTURE}


class Pick(Struct, frozen=True):
    """`msgspec.convert` makes one of what the page sends, and refuses anything else."""

    kind: Literal["geoset", "vertex", "node", "texture"]
    index: int
    vertex: int = 0


def picked_span(model: Model, pick: Pick) -> Span | None:
    blocks = blocks_in(model, _SPACES[pick.kind])
    if not 0 <= pick.index < len(blocks):
        return None
    block = blocks[pick.index]
    if pick.kind != "vertex":
        return title_span(Target(block))
    if (table := block.child("Vertices")) is None:
        return None
    vertices = Spaced(table)
    if not 0 <= pick.vertex < len(vertices.rows) or not vertices.table.length:
        return None
    row, _ = vertices.table.cell(vertices.index_of(pick.vertex))
    return vertices.table.value_span(min(row, vertices.table.length - 1))
