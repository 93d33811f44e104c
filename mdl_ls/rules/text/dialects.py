"""Spellings of Reforged fields that either the game or fan tools do not read."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from mdl_ls.edits import Edit
from mdl_ls.edits.rows import brace_skin, skin_spellings
from mdl_ls.model import Entity, Model, fact, implied
from mdl_ls.model.tables import Table, weights
from mdl_ls.model.views.material import SLOT_FIELDS, shader_id
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.materials import LAYER, MATERIALS, SHADERS
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span, Statement

DIALECT_MISMATCH = Rule(
    "dialect-mismatch",
    Severity.WARNING,
    """A Reforged field is spelled in the other dialect than the `dialect` setting, or a file mixes both.

    The game writes `static TextureID 7 <= 2`, `Shader "name"` in a layer, bare rows of `SkinWeights` and
    `SortPrimsFarZ`. Fan tools write `ORMTextureID 7`, `ShaderTypeId 1`, rows in braces, and some `SortPrimitives`. The
    game is reported to refuse braced rows, and mdx-m3-viewer and war3-model refuse the game's layers. Without the
    setting, only a mixed file is reported, as information. What has no spelling in the other dialect is left alone.
    """,
)

_OTHER = {"game": "fan", "fan": "game"}


class _Spelling(NamedTuple):
    dialect: str
    what: str
    owner: Entity
    item: Statement | Entity
    translate: Callable[[], Iterable[Edit]]


def _renamed(owner: Entity, line: Statement, name: bytes, value: bytes) -> list[Edit]:
    return [Edit(owner.name_span(line), name), Edit(owner.value_span(line), value)]


def _in_layer(layer: Entity) -> Iterator[_Spelling]:
    for name in layer.items:
        slot = LAYER.fields[name].slot
        for line in layer.all(name) if slot is not None or name.startswith("Shader") else ():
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
            yield _Spelling(dialect, what, layer, line, partial(_renamed, layer, line, *new))


def _spellings(block: Entity) -> Iterator[_Spelling]:
    if block.broken:
        return
    if block.kind is GEOSET:
        skin = block.child("SkinWeights")
        if skin and not skin.damaged and not weights.left_over(skin):
            for braced in sorted(skin_spellings(Table(skin))):
                dialect, what = ("fan", "a skin row in braces") if braced else ("game", "a skin row without braces")
                yield _Spelling(dialect, what, block, skin, partial(brace_skin, Table(skin), not braced))
        return
    for material in block.children:
        # Every tool reads `SortPrimsFarZ`, so that marks no dialect.
        if (line := material.statement("SortPrimsFarZ")) and line.name == "SortPrimitives":
            edit = Edit(material.name_span(line), b"SortPrimsFarZ")
            yield _Spelling("fan", "`SortPrimitives`", material, line, [edit].copy)
        for layer in material.children:
            yield from _in_layer(layer)


@fact(MATERIALS, GEOSET)
def _dialects(block: Entity) -> frozenset[str]:
    return frozenset([spelling.dialect for spelling in _spellings(block)])


def _first(dialect: str, model: Model) -> _Spelling:
    block = next(block for block in model.blocks(MATERIALS, GEOSET) if dialect in _dialects.of(block))
    return next(spelling for spelling in _spellings(block) if spelling.dialect == dialect)


def _first_span(dialect: str, model: Model) -> Span:
    spelling = _first(dialect, model)
    return spelling.owner.name_span(spelling.item)


def _translated(target: str, model: Model) -> list[Edit]:
    spellings = [spelling for block in model.blocks(MATERIALS, GEOSET) for spelling in _spellings(block)]
    return [edit for spelling in spellings if spelling.dialect != target for edit in spelling.translate()]


def _fix(target: str, safe: bool) -> Fix:
    return Fix(f"Write the whole file in the {target} dialect", partial(_translated, target), safe)


@checks_model(_dialects, inputs.DIALECT)
def dialects(model: Model, blocks: tuple[frozenset[str], ...], wanted: str | None) -> Iterator[Report]:
    found = frozenset[str]().union(*blocks)
    if wanted and (other := _OTHER[wanted]) in found:
        message = f"{_first(other, model).what} is the {other} dialect, but the settings ask for the {wanted} dialect"
        yield DIALECT_MISMATCH.at(_first_span(other, model), message, _fix(wanted, safe=True))
    elif len(found) > 1:
        yield DIALECT_MISMATCH.at(
            _first_span("fan", model),
            f"{_first('fan', model).what} is the fan dialect, but other parts of this file are in the game's",
            Related("the game's dialect", partial(_first_span, "game")),
            _fix("game", safe=False),
            _fix("fan", safe=False),
            severity=Severity.INFO,
        )
