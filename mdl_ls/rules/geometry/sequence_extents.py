"""Sequences whose bounds do not hold what they show."""

from collections.abc import Iterator
from operator import sub

import numpy as np

from mdl_ls.model import Entity, Model, derived, fact
from mdl_ls.model.posing.overhangs import Limits, overhangs
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.views.extents import has_box, is_all_zero, is_inside_out, lacks_extent, rest_box, stored_box
from mdl_ls.model.views.timeline import can_hold_keys, interval_of
from mdl_ls.rules.engine.base import Fix, Related, Report
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_blocks, checks_slowly
from mdl_ls.rules.geometry.extents import COMPUTE_ALL, MISSING_EXTENTS, computing
from mdl_ls.rules.geometry.small_extents import EXTENT_TOO_SMALL
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.header import MODEL, SEQUENCES
from mdl_ls.severity import Severity
from mdl_ls.wording import and_more

_MOST_RELATED = 20
_LEAST_OVERHANG = 64
"""Half a terrain tile."""


def _computing(sequences: list[Entity]) -> Fix:
    first, *others = sequences
    title = f"Compute the extent of {own_name(first)}{and_more(len(others), 'sequence')}"
    return computing(sequences)._replace(title=title)


@fact(GEOSET)
def _takes_room(geoset: Entity) -> bool:
    low, high = rest_box(geoset) or ((), ())
    return low != high


@fact(MODEL)
def _is_unbounded(model: Entity) -> bool:
    return lacks_extent(model) or is_all_zero(model)


@derived(_takes_room, _is_unbounded)
def _severity_of_zeros(geosets: tuple[bool, ...], models: tuple[bool, ...]) -> Severity | None:
    if not any(geosets):
        return None
    return Severity.WARNING if any(models[:1]) else Severity.INFO


@checks_blocks(SEQUENCES).needing(_severity_of_zeros).only_for(MISSING_EXTENTS)
def zero_extents(blocks: list[Entity], severity: Severity | None) -> Iterator[Report]:
    for block in blocks:
        if severity and (zeroed := list(filter(is_all_zero, block.children))):
            first, *others = zeroed
            yield MISSING_EXTENTS.at(
                first.name_span(),
                f"the extent of {own_name(first)} is all zeros, so it holds nothing{and_more(len(others), 'sequence')}",
                *[Related(f"so is that of {own_name(other)}", other.name_span()) for other in others[:_MOST_RELATED]],
                _computing(zeroed),
                COMPUTE_ALL,
                severity=severity,
            )


def _limit(sequence: Entity) -> tuple[float, ...] | None:
    """Its corners, and how far it may reach out. None where another rule speaks first, or nothing is played."""
    if not has_box(sequence) or not can_hold_keys(interval_of(sequence)):
        return None
    low, high = box = stored_box(sequence)
    if is_inside_out(box) or is_all_zero(sequence):
        return None
    return *low, *high, max(_LEAST_OVERHANG, *map(sub, high, low), 2 * (sequence.number("BoundsRadius") or 0))


def _report_overhangs(distances: dict[Entity, float]) -> Report:
    worst, *others = sequences = sorted(distances, key=distances.__getitem__, reverse=True)
    return EXTENT_TOO_SMALL.at(
        worst.name_span(),
        f"in {own_name(worst)} the model reaches {distances[worst]:,.0f} units outside the box, so it may vanish while "
        f"still in view{and_more(len(others), 'sequence')}",
        *[
            Related(f"{distances[other]:,.0f} units in {own_name(other)}", other.name_span())
            for other in others[:_MOST_RELATED]
        ],
        _computing(sequences),
        COMPUTE_ALL,
        severity=Severity.WARNING,
    )


@checks_slowly(EXTENT_TOO_SMALL).needing(is_sound)
def outgrown_extents(model: Model, sound: bool) -> Iterator[Report]:
    if not (sound and model.blocks(GEOSET)):
        return
    sequences = [sequence for block in model.blocks(SEQUENCES) for sequence in block.children]
    limits = {index: limit for index, limit in enumerate(map(_limit, sequences)) if limit}
    if not limits:
        return
    rows = np.array(list(limits.values()))
    found = overhangs(model, Limits(np.array(list(limits)), rows[:, :3], rows[:, 3:6], rows[:, 6]))
    if distances := {sequences[index]: far for index, far in zip(limits, found.tolist(), strict=True) if far}:
        yield _report_overhangs(distances)
