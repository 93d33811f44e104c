"""Bounds that are missing or cannot be right."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mdl_ls.edits import Edit
from mdl_ls.model import Entity, Model, fact
from mdl_ls.model.describe import position_among_siblings
from mdl_ls.model.views.extents import EXTENT_KINDS, has_box, is_inside_out, lacks_extent, stored_box, stored_extent
from mdl_ls.rules.engine.base import Fix, Mention, Related, Report, Rule, Together
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_blocks, checks_model
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET, GEOSET_EXTENT
from mdl_ls.schema.header import MODEL, SEQUENCES
from mdl_ls.severity import Severity
from mdl_ls.wording import and_more, counted, listed, plural

MISSING_EXTENTS = Rule(
    "missing-extents",
    Severity.WARNING,
    """The model, a sequence or a geoset has no `MinimumExtent`, no `MaximumExtent` and no `BoundsRadius` above 0.

    In a model with vertices, a sequence that has zeros for all three is reported too.
    The game decides by these bounds whether the model is on screen and under the mouse, so it may vanish at the edge of
    the view. This is a warning only where a model with geosets has no bounds on `Model` and none on some sequence, or
    has no sequences; otherwise it is information, or a hint if only geosets lack them. A file has one finding.
    """,
)
INCOMPLETE_EXTENTS = Rule(
    "incomplete-extents",
    Severity.WARNING,
    """A block has only one of `MinimumExtent` and `MaximumExtent`.

    The other reads as `{ 0, 0, 0 }`, which some exporters leave out on purpose. So this is a warning only where that
    turns the box inside out; otherwise it is information.
    """,
)
INVERTED_EXTENT = Rule(
    "inverted-extent",
    Severity.WARNING,
    """A `MinimumExtent` is above its `MaximumExtent` on some axis.

    The box is inside out and holds nothing. Modders list this among the things that corrupt a model, though a few stock
    models have it. The box around nothing that Blizzard's tools write, from `3.40282e+038` to its negative, is not
    reported. The boxes of one geoset share a finding, and so do those of the sequences. Where only a
    geoset's `Anim` blocks have it, which the game does without, it is information.
    """,
)

_MOST_RELATED = 20


def compute_extents(model: Model, only: Callable[[Entity], bool] | None = None) -> list[Edit]:
    from mdl_ls.ops import extents  # A check need not wait for this import.

    return extents.compute_extents(model, only)


COMPUTE_ALL = Fix("Compute all extents", compute_extents, exclusive=True, sweeping=True)
_COMPUTE_MISSING = Fix("Compute the missing extents", partial(compute_extents, only=lacks_extent), exclusive=True)


def _computed(model: Model, entities: Sequence[Entity]) -> list[Edit]:
    return compute_extents(model, only=set(entities).__contains__)


def computing(entities: list[Entity]) -> Fix:
    title = "Compute this extent" if len(entities) == 1 else f"Compute these {len(entities):,} extents"
    return Fix(title, Together(_computed, tuple(entities)))


_model_lacks = fact(MODEL)(lacks_extent)
_geosets_lack = fact(GEOSET)(lacks_extent)


@fact(SEQUENCES)
def _sequences_lack(block: Entity) -> tuple[bool, ...]:
    return tuple(map(lacks_extent, block.children))


def _for_all(
    lacking: list[Entity], total: int, noun: str, severity: Severity, others: Callable[[Model], list[Entity]]
) -> Report:
    if len(lacking) == 1:
        message = f"{own_name(lacking[0])} has no extents"
    else:
        how_many = "all" if len(lacking) == total else f"{len(lacking):,} of the"
        message = f"{how_many} {total:,} {plural(noun)} have no extents"
    related = [
        Related("nor has this one", lambda model, index=index: others(model)[index].name_span())  # type: ignore[misc]
        for index in range(1, min(len(lacking), _MOST_RELATED))
    ]
    return MISSING_EXTENTS.at(
        lacking[0].name_span(), message, *related, _COMPUTE_MISSING, COMPUTE_ALL, severity=severity
    )


def _bare_sequences(model: Model) -> list[Entity]:
    return [sequence for block in model.blocks(SEQUENCES) for sequence in block.children if lacks_extent(sequence)]


def _bare_geosets(model: Model) -> list[Entity]:
    return [geoset for geoset in model.blocks(GEOSET) if _geosets_lack.of(geoset)]


@checks_model(_model_lacks, _sequences_lack, _geosets_lack).only_for(MISSING_EXTENTS)
def missing_extents(
    model: Model, on_model: tuple[bool, ...], on_lists: tuple[tuple[bool, ...], ...], on_geosets: tuple[bool, ...]
) -> Iterator[Report]:
    on_sequences = [lacks for block in on_lists for lacks in block]
    unbounded = on_geosets and any(on_model[:1]) and (any(on_sequences) or not on_sequences)
    severity = Severity.WARNING if unbounded else Severity.INFO
    if any(on_model[:1]):
        message = "the model has no `MinimumExtent`, `MaximumExtent` or `BoundsRadius`"
        if bare := sum(on_sequences):
            message += f", and nor {'has' if bare == 1 else 'have'} {counted(bare, 'sequence')}"
        yield MISSING_EXTENTS.at(
            model.blocks(MODEL)[0].name_span(), message, _COMPUTE_MISSING, COMPUTE_ALL, severity=severity
        )
    elif any(on_sequences):
        yield _for_all(_bare_sequences(model), len(on_sequences), "sequence", severity, _bare_sequences)
    elif any(on_geosets):
        yield _for_all(_bare_geosets(model), len(on_geosets), "geoset", Severity.HINT, _bare_geosets)


@checks_blocks(*EXTENT_KINDS)
def incomplete_extents(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        has_minimum = "MinimumExtent" in entity.items
        if has_minimum is ("MaximumExtent" in entity.items):
            continue
        present, absent = ("MinimumExtent", "MaximumExtent") if has_minimum else ("MaximumExtent", "MinimumExtent")
        message = f"there is no `{absent}` in {own_name(entity)}, so it reads as {{ 0, 0, 0 }}"
        if axes := stored_extent(entity).inverted_axes:
            message += f", which turns the box inside out on {listed(list(axes))}"
        yield INCOMPLETE_EXTENTS.at(
            entity.name_span(entity.items[present]),
            message,
            computing([entity]),
            COMPUTE_ALL,
            severity=Severity.WARNING if axes else Severity.INFO,
        )


def report_inverted(entities: list[Entity]) -> Report:
    first, axes = entities[0], list(stored_extent(entities[0]).inverted_axes)
    sequence = Mention(Space.SEQUENCE, position_among_siblings(first)) if first.kind is GEOSET_EXTENT else None
    where = f"this geoset's box for {sequence}" if sequence else f"the box of {own_name(first)}"
    return INVERTED_EXTENT.at(
        first.name_span(first.items.get("MinimumExtent")),
        f"in {where}, the minimum is above the maximum on {listed(axes)}{and_more(len(entities) - 1, 'extent')}",
        sequence,
        computing(entities),
        COMPUTE_ALL,
    )


@checks_blocks(*EXTENT_KINDS).only_for(INVERTED_EXTENT)
def inverted_extents(entities: list[Entity]) -> Iterator[Report]:
    faults: dict[Entity, list[Entity]] = {}
    for entity in entities:
        if is_inside_out(stored_box(entity)) and has_box(entity) and not stored_extent(entity).is_empty_marker:
            faults.setdefault(entity.top, []).append(entity)
    for inverted in faults.values():
        report = report_inverted(inverted)
        is_harmless = all(entity.kind is GEOSET_EXTENT for entity in inverted)
        yield replace(report, severity=Severity.INFO) if is_harmless else report
