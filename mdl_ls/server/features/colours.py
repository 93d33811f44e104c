"""Colour swatches and the picker. The text has blue first, and the protocol red."""

import math
from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from mdl_ls import edits
from mdl_ls.formatter import Change
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import Table
from mdl_ls.schema import FILE, KINDS, Kind
from mdl_ls.schema.types import COLOR
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import feature, paced
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Span, Statement, decode, to_float, tokenize
from mdl_ls.syntax.tokens import NUMBERS
from mdl_ls.wording import short

MAX_COLOURS = 1000
"""Twice what VS Code draws."""

_HALF_STEP = 0.5 / 255 + 1e-6
"""Pickers round each part to one of 256 steps."""

_FIELDS = {kind: [field for field in kind.members if field.type is COLOR] for kind in KINDS}

Swatch = tuple[Span, list[float]]


def _can_hold_colour(kind: Kind) -> bool:
    return any(field.type is COLOR or (field.kind and _can_hold_colour(field.kind)) for field in kind.members)


_HOLDERS = tuple(field.kind for field in FILE.members if field.kind and _can_hold_colour(field.kind))


def _of_keys(track: Entity) -> Iterator[Swatch]:
    table = Table(track)
    for key, numbers in enumerate(table.keys.values[:MAX_COLOURS].tolist()):
        yield table.value_span(key), numbers


def _swatches(model: Model) -> Iterator[Swatch]:
    for block in model.blocks(*_HOLDERS):
        for entity in block.walk():
            for item in [item for field in _FIELDS[entity.kind] for item in entity.all(field.name)]:
                if isinstance(item, Statement):
                    yield entity.value_span(item), list(map(to_float, item.args))
                else:
                    yield from _of_keys(item)


def _shown(part: float) -> float:
    return 0.0 if math.isnan(part) else min(max(part, 0.0), 1.0)


@feature(types.TEXT_DOCUMENT_DOCUMENT_COLOR)
async def colours(snapshot: Snapshot, _: types.DocumentColorParams) -> Json:
    return Json(
        [
            {
                "range": snapshot.json_range(span),
                "color": {"red": _shown(red), "green": _shown(green), "blue": _shown(blue), "alpha": 1.0},
            }
            async for span, (blue, green, red) in paced(islice(_swatches(snapshot.model), MAX_COLOURS))
        ]
    )


@feature(types.TEXT_DOCUMENT_COLOR_PRESENTATION)
def presentations(snapshot: Snapshot, params: types.ColorPresentationParams) -> list[types.ColorPresentation]:
    """A part that the picker has not moved keeps its digits, even where it is above 1."""
    start, end = snapshot.offsets(params.range)
    text = snapshot.lines.slice(start, min(end, start + 4096))
    numbers = [token for token in tokenize(text) if token.kind in NUMBERS]
    picked = [_shown(part) for part in (params.color.blue, params.color.green, params.color.red)]
    if len(numbers) == len(picked) and len(text) == end - start:
        moved = [
            Change(token.start, token.end, short(part).encode())
            for token, part in zip(numbers, picked, strict=True)
            if abs(_shown(to_float(token.text)) - part) > _HALF_STEP
        ]
        new = decode(edits.apply(text, moved))
    else:
        new = "{ " + ", ".join(map(short, picked)) + " }"
    return [types.ColorPresentation(" ".join(new.split()), types.TextEdit(params.range, new))]
