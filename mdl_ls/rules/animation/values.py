"""Opacities, colours, rotations and scales that are out of their range, whether fixed or keyed."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from mdl_ls.edits import Edit
from mdl_ls.edits.rows import write
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import Table
from mdl_ls.model.tables.key_table import TrackKeys
from mdl_ls.model.views.key_batch import KeyBatch
from mdl_ls.rules.engine.base import Fix, Report, Rule
from mdl_ls.rules.engine.naming import own_name, track_name
from mdl_ls.rules.engine.registry import checks_blocks, checks_keys
from mdl_ls.schema import KINDS
from mdl_ls.schema.emitters import POPCORN_EMITTER
from mdl_ls.schema.types import COLOR, QUATERNION
from mdl_ls.severity import Severity
from mdl_ls.syntax import Statement, to_float
from mdl_ls.wording import and_more, short

VALUE_RANGE = Rule(
    "value-range",
    Severity.WARNING,
    """An opacity or a part of a colour is outside 0 to 1, or a particle's `Alpha` is outside 0 to 255.

    The game is thought to keep these in one byte each, so the value may be cut off or wrap round to another tint.
    Rounding errors of up to 0.01 are not reported, nor are the multipliers of a Popcorn emitter.
    """,
)
QUATERNION_LENGTH = Rule(
    "quaternion-length",
    Severity.INFO,
    """The four numbers of a rotation key are more than 0.05 from length 1.

    Only a quaternion of length 1 is a pure turn. Any other probably skews or scales the node as well. One with next to
    no length has no direction at all, and is a warning. No turn is `{ 0, 0, 0, 1 }`.
    """,
)
ZERO_SCALE = Rule(
    "zero-scale",
    Severity.INFO,
    """A `Scaling` key has a 0.

    The node is then flat or gone. That is a common way to hide something, so this is off by default.
    """,
    by_default=False,
)

_SLACK = 0.01
_LENGTH_SLACK = 0.05
_NO_LENGTH = 0.1

_RANGED = {
    kind: fields
    for kind in KINDS
    if kind is not POPCORN_EMITTER
    and (fields := [field for field in kind.members if field.type is COLOR or field.name == "Alpha"])
}
_RANGED_FIELDS = frozenset(field for fields in _RANGED.values() for field in fields)


def _clamped(number: float, top: int = 1) -> float:
    return min(max(number, 0), top) if math.isfinite(number) else number


def _changing(title: str, found: TrackKeys, change: Callable[[list[float]], list[float]]) -> Fix:
    def edits(_: Model) -> Iterator[Edit]:
        table = Table(found.track)
        values = table.keys.values.copy()
        values[found.keys] = [change(value) for value in values[found.keys].tolist()]
        return write(table, values)

    return Fix(title, edits)


def _out_of_range(entity: Entity, line: Statement, top: int) -> Report | None:
    numbers = list(map(to_float, line.args))
    if min(numbers) >= 0 and max(numbers) <= top:
        return None
    wrong = [index for index, number in enumerate(numbers) if abs(_clamped(number, top) - number) > _SLACK]
    if not wrong:
        return None
    edits = [Edit(entity.arg_span(line, index), short(_clamped(numbers[index], top)).encode()) for index in wrong]
    message = f"`{line.name}` of {own_name(entity)} runs from 0 to {top}, but this is {short(numbers[wrong[0]])}"
    return VALUE_RANGE.at(edits[0].span, message, Fix(f"Bring it within 0 to {top}", lambda _: edits))


@checks_blocks(*_RANGED, even_damaged=True).only_for(VALUE_RANGE)
def fixed_values(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        for field in _RANGED[entity.kind]:
            for line in entity.all(field.name):
                top = 255 if field.type.integer else 1
                if isinstance(line, Statement) and (report := _out_of_range(entity, line, top)):
                    yield report


def _normalised(numbers: list[float]) -> list[float]:
    length = math.hypot(*numbers)
    return [number / length for number in numbers] if length else [0, 0, 0, 1]


@checks_keys.only_for(VALUE_RANGE, QUATERNION_LENGTH, ZERO_SCALE)
def keyed_values(keys: KeyBatch) -> Iterator[Report]:
    table, usable = keys.table, keys.readable
    fields, values = [track.field for track in table.tracks], table.values
    if any(ranged := [field in _RANGED_FIELDS for field in fields]):
        excess = np.abs(values - 0.5).max(axis=0)
        for found in table.by_track(usable & table.of_tracks(ranged) & (excess > 0.5 + _SLACK) & (excess < np.inf)):
            worst = max(values[:, found.first].tolist(), key=lambda number: abs(number - 0.5))
            message = f"{track_name(found.track)} runs from 0 to 1, but this key has {short(worst)}"
            fix = _changing("Bring the keys within 0 to 1", found, lambda numbers: list(map(_clamped, numbers)))
            yield VALUE_RANGE.at(found.span(), message + and_more(len(found.keys) - 1, "key"), fix)
    if any(turns := [field.type is QUATERNION for field in fields]):
        lengths = np.sqrt(np.einsum("ij,ij->j", values, values))
        wrong = usable & table.of_tracks(turns) & (np.abs(lengths - 1) > _LENGTH_SLACK) & (lengths < np.inf)
        for found in table.by_track(wrong):
            shortest = lengths[found.in_table()].min()
            message = f"a key in {track_name(found.track)} has length {lengths[found.first]:.3g}, not 1"
            yield QUATERNION_LENGTH.at(
                found.span(),
                message + and_more(len(found.keys) - 1, "key"),
                _changing("Scale the rotations to length 1", found, _normalised),
                severity=Severity.WARNING if shortest < _NO_LENGTH else None,
            )
    if any(scales := [field.name == "Scaling" for field in fields]):
        for found in table.by_track(usable & table.of_tracks(scales) & (values == 0).any(axis=0)):
            message = f"{own_name(found.track)} is scaled by 0"
            yield ZERO_SCALE.at(found.span(), message + and_more(len(found.keys) - 1, "key"))
