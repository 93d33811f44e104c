"""Skin weights as matrix groups, whose bones all count equally."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from mdl_ls.edits import Edit, splice
from mdl_ls.edits.matrix_groups import write_groups
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.model.describe import described
from mdl_ls.model.tables import Table, spelling, weights
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import MOST_GROUPS, Skin
from mdl_ls.ops.versions.losses import Losses
from mdl_ls.schema.geometry import GEOSET

Group = tuple[int, ...]
Shares = dict[int, float]
"""By bone, the greatest first."""


def _shares(row: list[int]) -> Shares:
    """A vertex without any weight goes with the first bone that it names."""
    given: dict[int, int] = {}
    for bone, weight in zip(row[: weights.BONES], row[weights.BONES :], strict=True):
        if weight > 0:
            given[bone] = given.get(bone, 0) + weight
    total = sum(given.values())
    return {bone: given[bone] / total for bone in sorted(given, key=lambda bone: (-given[bone], bone))} or {row[0]: 1}


def _distance(shares: Shares, group: Group) -> float:
    """The squared distance between the two sets of weights, but for a term that is the same for every group."""
    return (1 - 2 * sum([shares.get(bone, 0) for bone in group])) / len(group)


def _nearest_group(shares: Shares) -> Group:
    bones = tuple(shares)
    strongest = [bones[:count] for count in range(1, len(bones) + 1)]
    return tuple(sorted(min(strongest, key=lambda group: _distance(shares, group))))


def _is_exact(shares: Shares, group: Group) -> bool:
    return len(shares) == len(group) and all(
        abs(shares.get(bone, 0) - 1 / len(group)) <= 1 / weights.WHOLE for bone in group
    )


def _within_limit(rows: list[Shares], wanted: list[Group], counts: list[int]) -> list[Group] | None:
    """Gives up the rarest groups. Their vertices go to the nearest that is left, or to their strongest bone alone."""
    uses, fallbacks = Counter[Group](), dict[Group, set[Group]]()
    for shares, group, count in zip(rows, wanted, counts, strict=True):
        uses[group] += count
        fallbacks.setdefault(group, set()).add(tuple(shares)[:1])
    kept = set(uses)
    for group, _ in reversed(uses.most_common()):
        if len(kept) > MOST_GROUPS and len(group) > 1:
            kept.remove(group)
            kept |= fallbacks[group]
    if len(kept) > MOST_GROUPS:
        return None
    holding: dict[int, list[Group]] = {}
    for group in sorted(kept):
        for bone in group:
            holding.setdefault(bone, []).append(group)
    return [
        group if group in kept else min(holding[next(iter(shares))], key=lambda other: _distance(shares, other))
        for shares, group in zip(rows, wanted, strict=True)
    ]


def _as_groups(model: Model, geoset: Entity, skin: Entity, losses: Losses) -> Iterator[Edit]:
    if Table(skin).length != Mesh(geoset).vertex_count:
        raise MdlError(f"the `SkinWeights` of {described(model, geoset)} do not have one row for each vertex")
    numbers = np.hstack(weights.bones_and_weights(skin))
    whole_rows = numbers.view(f"V{numbers[0].nbytes}").ravel()  # Far quicker to sort than along an axis.
    _, firsts, places, counts = np.unique(whole_rows, return_index=True, return_inverse=True, return_counts=True)
    rows = list(map(_shares, numbers[firsts].tolist()))
    chosen = _within_limit(rows, list(map(_nearest_group, rows)), counts.tolist())
    if chosen is None:
        raise MdlError(f"{described(model, geoset)} needs more than {MOST_GROUPS} matrix groups; split it first")
    is_exact = np.array(list(map(_is_exact, rows, chosen)))
    losses.add("the exact skin weights of {}", "vertex", int(counts[~is_exact].sum()))

    groups = {group: index for index, group in enumerate(sorted(set(chosen)))}
    indices = np.array([groups[group] for group in chosen])[places]
    text = b"VertexGroup{%b,}" % b",".join(spelling.texts_of(indices))
    yield splice.replace(model, geoset, skin, text)
    yield from (splice.delete(model, geoset, old) for old in geoset.all("VertexGroup"))
    yield from write_groups(model, geoset, list(groups))


def for_version(model: Model, version: int, losses: Losses) -> Iterator[Edit]:
    for geoset in model.blocks(GEOSET):
        skin = Skin(geoset).weighted
        if skin is None or skin.damaged or geoset.broken:
            continue
        if version < skin.field.since:
            yield from _as_groups(model, geoset, skin, losses)
        elif version < weights.WIDE_SINCE and (highest := int(Table(skin).flat.max())) > weights.WHOLE:
            raise MdlError(
                f"the `SkinWeights` of {described(model, geoset)} hold the number {highest}, and version {version} "
                f"stores none above 255; choose 800, or {weights.WIDE_SINCE} or later"
            )
