"""The two spellings of Reforged fields: the game's, and that of fan tools."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Annotated, Literal, NamedTuple

from mdl_ls.edits import Edit
from mdl_ls.edits.rows import brace_skin, skin_spellings
from mdl_ls.model import Entity, Model, implied
from mdl_ls.model.tables import Table, weights
from mdl_ls.model.views.material import SLOT_FIELDS, shader_id
from mdl_ls.ops.engine import Arg, Operation, Result
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.materials import LAYER, MATERIALS, SHADERS
from mdl_ls.syntax import Statement


class Spelling(NamedTuple):
    dialect: str
    what: str
    owner: Entity
    item: Statement | Entity
    translate: Callable[[], Iterable[Edit]]


def _renamed(owner: Entity, line: Statement, name: bytes, value: bytes) -> list[Edit]:
    return [Edit(owner.name_span(line), name), Edit(owner.value_span(line), value)]


def _in_layer(layer: Entity) -> Iterator[Spelling]:
    for name in layer.items:
        slot = LAYER.fields[name].slot
        if slot is None and not name.startswith("Shader"):
            continue
        for line in layer.all(name):
            if not isinstance(line, Statement) or not line.plain:
                continue
            value = line.args[0]
            if (written := implied.written_slot(line)) is not None and written in SLOT_FIELDS:
                dialect, what, new = "game", "a slot with `<=`", (SLOT_FIELDS[written].name.encode(), value)
            elif slot:
                dialect, what, new = "fan", f"`{name}`", (b"TextureID", b"%b <= %d" % (value, slot))
            elif name == "Shader" and (id_ := shader_id(value[1:-1])) is not None:
                dialect, what, new = "game", "`Shader` in a layer", (b"ShaderTypeId", b"%d" % id_)
            elif name == "ShaderTypeId" and int(value) in SHADERS:
                dialect, what, new = "fan", f"`{name}`", (b"Shader", b'"%b"' % SHADERS[int(value)].encode())
            else:
                continue
            yield Spelling(dialect, what, layer, line, partial(_renamed, layer, line, *new))


def spellings_in(block: Entity) -> Iterator[Spelling]:
    if block.broken:
        return
    if block.kind is GEOSET:
        skin = block.child("SkinWeights")
        if skin and not skin.damaged and not weights.left_over(skin):
            for braced in sorted(skin_spellings(Table(skin))):
                dialect, what = ("fan", "a skin row in braces") if braced else ("game", "a skin row without braces")
                yield Spelling(dialect, what, block, skin, partial(brace_skin, Table(skin), not braced))
        return
    for material in block.children:
        # Every tool reads `SortPrimsFarZ`, so that marks no dialect.
        if (line := material.statement("SortPrimsFarZ")) and line.name == "SortPrimitives":
            edit = Edit(material.name_span(line), b"SortPrimsFarZ")
            yield Spelling("fan", "`SortPrimitives`", material, line, [edit].copy)
        for layer in material.children:
            yield from _in_layer(layer)


def dialect_of(model: Model) -> str | None:
    """None where it has nothing that tells, or mixes both."""
    found = {spelling.dialect for block in model.blocks(MATERIALS, GEOSET) for spelling in spellings_in(block)}
    return found.pop() if len(found) == 1 else None


def translated(model: Model, target: str) -> list[Edit]:
    spellings = [spelling for block in model.blocks(MATERIALS, GEOSET) for spelling in spellings_in(block)]
    return [edit for spelling in spellings if spelling.dialect != target for edit in spelling.translate()]


class SetDialect(Operation, frozen=True):
    """Spell Reforged fields as the game does, or as fan tools do.

    What has no spelling in that dialect is left alone. An MDX has no spelling, and does not change.
    """

    dialect: Annotated[Literal["game", "fan"], Arg("Whose spelling to write.")]

    def edits(self, model: Model) -> Result:
        return Result(translated(model, self.dialect), f"wrote it in the {self.dialect} dialect")
