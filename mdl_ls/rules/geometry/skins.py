"""Matrix groups and skin weights that do not bind every vertex."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from mdl_ls.edits import Edit, splice
from mdl_ls.edits.renumber import renumber
from mdl_ls.edits.rows import write_numbers
from mdl_ls.model import Entity, Model, derived, fact, spaces
from mdl_ls.model.counts import group_lines
from mdl_ls.model.implied import UNSET
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.tables import Table, integers, weights
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import MOST_GROUPS, Skin
from mdl_ls.rules.engine.base import Fix, Report, Rule, Together
from mdl_ls.rules.engine.helpers import flagged, pointing_at
from mdl_ls.rules.engine.registry import checks_blocks, checks_model
from mdl_ls.rules.text.literals import INTEGER_RANGE
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET, SKIN_WEIGHTS
from mdl_ls.severity import Severity
from mdl_ls.wording import and_more, numbered

TOO_MANY_GROUPS = Rule(
    "too-many-groups",
    Severity.ERROR,
    """A geoset has more than 256 matrix groups.

    MDX stores a vertex's group in one byte, so vertices in later groups end up bound to other bones. Beside
    `SkinWeights` the groups are not used, and are not reported. If merging equal groups and dropping unused ones is not
    enough, split the geoset in a model editor.
    """,
)
BAD_VERTEX_GROUP = Rule(
    "bad-vertex-group",
    Severity.WARNING,
    """An entry of `VertexGroup` names a matrix group that the geoset does not have.

    That vertex is bound to nothing, by the account of every other checker. The groups are the `Matrices` lines of
    `Groups`, numbered from 0. Some exporters write 255 or -1 for a vertex that was left without a bone.
    """,
)
EMPTY_MATRIX_GROUP = Rule(
    "empty-matrix-group",
    Severity.WARNING,
    """A matrix group names no bone, or a geoset has no groups although the model has bones.

    The bones of a group are averaged, so HiveWE's source warns of a division by zero. Retera Model Studio writes
    `Matrices { -1 }` for vertices that have no bone. All such geosets share one finding.
    """,
)
SKIN_INDEX_RANGE = Rule(
    "skin-index-range",
    Severity.ERROR,
    """A skin names a bone above 255, in a version that stores it in one byte.

    The number wraps round in MDX, so the vertex follows another bone. Sources differ on whether two bytes are used from
    version 1300 or 1400; only versions below 1300 are reported.
    """,
)
SKIN_WEIGHT_SUM = Rule(
    "skin-weight-sum",
    Severity.WARNING,
    """The four weights of a vertex do not add up to 255.

    With no weight at all the vertex is loose, and otherwise it is pulled towards the origin or away from it. Exporters
    that round each weight miss 255 by one or two, which is only information.
    """,
)
SKIN_AND_GROUPS = Rule(
    "skin-and-groups",
    Severity.INFO,
    """A geoset has both `SkinWeights` and a filled `VertexGroup`.

    Only the skin is used. mdx-m3-viewer warns of it, but the game's own dialect is reported to write both, so this is
    off unless asked for.
    """,
    by_default=False,
)

_ROUNDING = 2


@derived(spaces.block_counts)
def has_any_bone(counts: Counter[str]) -> bool:
    return counts["Bone"] > 0


def missing_groups(geoset: Entity, groups: int) -> Iterator[Report]:
    table = geoset.child("VertexGroup")
    if table and integers.is_whole(table) and not all(0 <= at < groups for at in integers.distinct(table)):
        first, value, count = integers.outside(table, groups) or (0, 0, 0)
        message = f"vertex {first} is in group {value} but the geoset has {numbered(groups, 'matrix group')}"
        yield BAD_VERTEX_GROUP.at(Table(table).number_span(first), message + and_more(count - 1, "vertex"))


@checks_blocks(GEOSET, even_damaged=True)
def vertex_groups(geosets: list[Entity]) -> Iterator[Report]:
    for geoset in geosets:
        table, skin = geoset.child("VertexGroup"), Skin(geoset)
        if skin.weighted:
            if table and table.row_count:
                yield SKIN_AND_GROUPS.at(table.name_span(), "`VertexGroup` is not used beside `SkinWeights`")
        elif skin.groups and not geoset.damaged:
            yield from missing_groups(geoset, len(skin.groups))


@fact(GEOSET)
def _boneless_groups(geoset: Entity) -> tuple[int, ...] | None:
    """The groups that name no bone: an empty tuple if vertices have no groups at all, and None if all is well."""
    skin = Skin(geoset)
    if geoset.broken or geoset.damaged or skin.weighted or (groups := skin.groups) is None:
        return None
    if not groups:
        return () if Mesh(geoset).vertex_count else None
    if all(groups) and UNSET.isdisjoint(chain.from_iterable(groups)):
        return None
    return tuple([index for index, group in enumerate(groups) if not group or not UNSET.isdisjoint(group)])


@checks_model(_boneless_groups, has_any_bone)
def boneless_groups(model: Model, found: tuple[tuple[int, ...] | None, ...], has_bones: bool) -> Iterator[Report]:
    faulty = [position for position, empty in enumerate(found) if empty or (has_bones and empty is not None)]
    if not faulty:
        return
    first, *others = faulty
    geoset, empty = model.blocks(GEOSET)[first], found[first]
    block = geoset.child("Groups")
    if block and empty:
        span = block.name_span(group_lines(block)[empty[0]])
        message = f"matrix group {empty[0]} of geoset {first} names no bone"
        more = and_more(len(others), "geoset") or and_more(len(empty) - 1, "group")
    else:
        span, message = (block or geoset).name_span(), f"geoset {first} has no matrix groups, so no bone moves it"
        more = and_more(len(others), "geoset")
    yield EMPTY_MATRIX_GROUP.at(span, message + more, *pointing_at("this one too", (GEOSET,), others))


def _merging(geoset: Entity) -> dict[int, int]:
    """For each group that is used, the first equal one that is."""
    table, groups = geoset.child("VertexGroup"), Skin(geoset).groups or ()
    used = sorted(integers.distinct(table)) if table and integers.is_whole(table) else []
    first: dict[tuple[int, ...], int] = {}
    if not used or used[0] < 0 or used[-1] >= len(groups):
        return {}
    return {index: first.setdefault(tuple(sorted(groups[index])), index) for index in used}


@fact(GEOSET)
def _crowded(geoset: Entity) -> tuple[int, int] | None:
    """How many groups there are and how many are needed, if there are too many."""
    count = 0 if geoset.broken or geoset.damaged or Skin(geoset).weighted else len(Skin(geoset).groups or ())
    return (count, len(set(_merging(geoset).values()))) if count > MOST_GROUPS else None


def _merged(geoset: Entity, model: Model) -> Iterator[Edit]:
    block, groups, merging = geoset.child("Groups"), Skin(geoset).groups, _merging(geoset)
    assert block and groups
    kept = {old: new for new, old in enumerate(sorted(set(merging.values())))}
    yield from renumber(model, Space.MATRIX_GROUP, {old: kept[same] for old, same in merging.items()}, within=geoset)
    yield from (splice.delete(model, block, item) for at, item in enumerate(spaces.entries(block)) if at not in kept)
    yield from splice.set_counts(block, len(kept), sum(len(groups[index]) for index in kept))


def _all_merged(model: Model, geosets: Sequence[Entity]) -> list[Edit]:
    return [edit for geoset in geosets for edit in _merged(geoset, model)]


@checks_model(_crowded, is_sound)
def group_counts(model: Model, crowded: tuple[tuple[int, int] | None, ...], sound: bool) -> Iterator[Report]:
    for _, geoset, (count, needed) in flagged(model, _crowded, crowded):
        title = f"Merge equal groups and drop unused ones, leaving {needed}"
        yield TOO_MANY_GROUPS.at(
            geoset.name_span(geoset.child("Groups")),
            f"this geoset has {count:,} matrix groups; the limit is {MOST_GROUPS}",
            Fix(title, Together(_all_merged, (geoset,)), exclusive=True)
            if sound and 0 < needed <= MOST_GROUPS
            else None,
        )


def _balanced(table: Entity, _: Model) -> Iterator[Edit]:
    """Scales the weights of each vertex, and gives what rounding leaves over to its heaviest."""
    _bones, old = weights.bones_and_weights(table)
    new, sums = old.copy(), old.sum(axis=1)
    off = np.flatnonzero((sums != weights.WHOLE) & (sums > 0) & ((old >= 0) & (old <= weights.WHOLE)).all(axis=1))
    new[off] = old[off] * weights.WHOLE // sums[off, None]
    new[off, old[off].argmax(axis=1)] += weights.WHOLE - new[off].sum(axis=1)
    columns = Table(table).first_indices()[:, None] + weights.BONES + np.arange(weights.BONES)
    return write_numbers(Table(table), columns[off], new[off])


@derived(spaces.format_version)
def _has_narrow_skins(version: int | None) -> bool:
    return version is not None and version < 1300


@checks_blocks(SKIN_WEIGHTS, even_damaged=True).needing(_has_narrow_skins)
def skins(entities: list[Entity], is_narrow: bool) -> Iterator[Report]:
    for table in entities:
        if (skin := weights.summary_of(table)) is None:
            continue
        if is_narrow and (wide := {bone for bone in skin.bones if bone > 255}):
            place, bone = weights.first_weighted(table, wide)
            message = f"bone {bone} does not fit the byte that this version has for it{and_more(len(wide) - 1, 'bone')}"
            yield SKIN_INDEX_RANGE.at(Table(table).number_span(place), message)
        for (count, vertex), rule, fault in (
            (skin.overflowing, INTEGER_RANGE, "has a weight that is not from 0 to 255"),
            (skin.unweighted, SKIN_WEIGHT_SUM, "has no weight on any bone"),
        ):
            if count:
                yield rule.at(
                    weights.weights_span(table, vertex), f"vertex {vertex} {fault}{and_more(count - 1, 'vertex')}"
                )
        count, vertex = skin.unbalanced
        if count:
            total = sum(weight for _, weight in weights.of_vertex(table, vertex))
            yield SKIN_WEIGHT_SUM.at(
                weights.weights_span(table, vertex),
                f"the weights of vertex {vertex} add up to {total:.0f}, not 255{and_more(count - 1, 'vertex')}",
                Fix("Scale the weights to add up to 255", partial(_balanced, table)),
                severity=Severity.INFO if skin.worst_error <= _ROUNDING else None,
            )
