"""Writes a geoset's triangles as one list or as many."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from mdl_ls.edits import faces
from mdl_ls.model import Entity, Model
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Table
from mdl_ls.ops.engine import GEOSETS, Arg, Cursor, Offer, Operation, Result, Which
from mdl_ls.schema import geometry
from mdl_ls.wording import counted


def _would_change(block: Entity, split: bool) -> bool:
    if split:
        return any(Table(table).number_count > 3 * table.row_count for table in block.children)
    return any(table.row_count > 1 for table in block.children)


class RegroupFaces(Operation, frozen=True):
    """Write all triangles as one list, or each on a row of its own.

    Editors stop drawing a line at 10,000 characters.
    """

    needs_sound_model = False
    geoset: Annotated[Sequence[Which], Arg("The geoset. Without any, all of them.", GEOSETS)] = ()
    split: Annotated[bool, Arg("Write one triangle to a row.")] = False

    def _blocks(self, model: Model) -> list[Entity]:
        geosets = GEOSETS.find_all(model, self.geoset) or GEOSETS.targets(model)
        return [block for geoset in geosets if (block := geoset.owner.child("Faces"))]

    def obstacle(self, model: Model) -> str | None:
        for block in self._blocks(model):
            if block.broken or block.damaged:
                return "part of `Faces` cannot be read; mend that first"
            if _would_change(block, self.split):
                faces.triangle_tables(block)
        return None

    def edits(self, model: Model) -> Result:
        blocks = [block for block in self._blocks(model) if _would_change(block, self.split)]
        edits = [edit for block in blocks for edit in faces.regroup(model, block, self.split)]
        return Result(edits, f"regrouped the faces of {counted(len(blocks), 'geoset')}")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        block = cursor.heading
        if block and block.kind is geometry.PRIMITIVES:
            block = block.parent
        if (
            block is None
            or block.kind is not geometry.FACES
            or block.damaged
            or block.parent.child("Faces") is not block
        ):
            return
        for split, title in ((True, "Write one triangle to a row"), (False, "Write all triangles as one list")):
            if _would_change(block, split):
                yield Offer(title, cls([Target(block.parent)], split))
