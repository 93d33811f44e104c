"""Spellings of Reforged fields that either the game or fan tools do not read."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.model import Entity, Model, fact
from mdl_ls.ops.dialect import Spelling, spellings_in, translated
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.materials import MATERIALS
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span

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


@fact(MATERIALS, GEOSET)
def _dialects(block: Entity) -> frozenset[str]:
    return frozenset([spelling.dialect for spelling in spellings_in(block)])


def _first(dialect: str, model: Model) -> Spelling:
    block = next(block for block in model.blocks(MATERIALS, GEOSET) if dialect in _dialects.of(block))
    return next(spelling for spelling in spellings_in(block) if spelling.dialect == dialect)


def _first_span(dialect: str, model: Model) -> Span:
    spelling = _first(dialect, model)
    return spelling.owner.name_span(spelling.item)


def _fix(target: str, safe: bool) -> Fix:
    return Fix(f"Write the whole file in the {target} dialect", partial(translated, target=target), safe)


@checks_model(_dialects, inputs.DIALECT).only_for(DIALECT_MISMATCH)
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
