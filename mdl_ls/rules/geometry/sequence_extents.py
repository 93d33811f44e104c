"""Sequences whose bounds do not hold what they show."""

from collections.abc import Iterator

from mdl_ls.model import Entity, derived, fact
from mdl_ls.model.views.extents import is_all_zero, lacks_extent, rest_box
from mdl_ls.rules.engine.base import Fix, Related, Report
from mdl_ls.rules.engine.registry import checks_blocks
from mdl_ls.rules.geometry.extents import COMPUTE_ALL, MISSING_EXTENTS, computing
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.header import MODEL, SEQUENCES
from mdl_ls.severity import Severity
from mdl_ls.syntax import excerpt
from mdl_ls.wording import and_more

_MOST_RELATED = 20


def _named(sequence: Entity) -> str:
    return f'sequence "{excerpt(sequence.label)}"'


def _computing(sequences: list[Entity]) -> Fix:
    first, *others = sequences
    title = f"Compute the extent of {_named(first)}{and_more(len(others), 'sequence')}"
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


@checks_blocks(SEQUENCES).needing(_severity_of_zeros)
def zero_extents(blocks: list[Entity], severity: Severity | None) -> Iterator[Report]:
    for block in blocks:
        if severity and (zeroed := list(filter(is_all_zero, block.children))):
            first, *others = zeroed
            yield MISSING_EXTENTS.at(
                first.name_span(),
                f"the extent of {_named(first)} is all zeros, so it holds nothing{and_more(len(others), 'sequence')}",
                *[Related(f"so is that of {_named(other)}", other.name_span()) for other in others[:_MOST_RELATED]],
                _computing(zeroed),
                COMPUTE_ALL,
                severity=severity,
            )
