"""Which of the nodes that share an id had it first, and so is the one that parents and vertices mean."""

from collections import Counter
from typing import NamedTuple

from mdl_ls.model import spaces
from mdl_ls.model.entities import Entity
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.views import hierarchy
from mdl_ls.model.views.hierarchy import BONE_RANK, Nodes
from mdl_ls.model.views.skin import Binding, bindings
from mdl_ls.schema import NODE_KINDS
from mdl_ls.schema.header import MODEL


class Dispute(NamedTuple):
    claimants: tuple[int, ...]
    """The positions of the nodes, with the likeliest owner first."""
    is_settled: bool
    """Whether the text tells: some clue points to that owner alone, and none points away from it."""

    def without(self, owner: int) -> tuple[int, ...]:
        return tuple([position for position in self.claimants if position != owner])


@fact(MODEL)
def _declared_counts(header: Entity) -> dict[str, int]:
    written = [(field.counts, header.integer(field.name)) for field in MODEL.members if field.counts]
    return {keyword: count for keyword, count in written if count is not None}


def _continues_the_run(ids: tuple[int, ...], position: int) -> bool:
    before = ids[position - 1] if position else -1
    return before + 1 == ids[position] or ids[position + 1 : position + 2] == (ids[position] + 1,)


@derived(
    hierarchy.nodes,
    hierarchy.parents,
    hierarchy.names,
    hierarchy.names_after_parent,
    bindings,
    _declared_counts,
    spaces.block_counts,
)
def disputes(
    nodes: Nodes | None,
    parents: tuple[int | None, ...],
    names: tuple[bytes | None, ...],
    comments: tuple[bytes | None, ...],
    geosets: tuple[Binding | None, ...],
    headers: tuple[dict[str, int], ...],
    counts: Counter[str],
) -> tuple[Dispute, ...]:
    if nodes is None or not nodes.shared:
        return ()
    claimants: dict[int, list[int]] = {}
    for position, id_ in enumerate(nodes.ids):
        if id_ in nodes.shared:
            claimants.setdefault(id_, []).append(position)
    named_parents = set(zip(parents, comments, strict=True))
    bound = frozenset[int]().union(*[geoset.used for geoset in geosets if geoset])
    grown = {keyword for header in headers for keyword, count in header.items() if count < counts[keyword]}

    def clues(position: int) -> tuple[bool, ...]:
        id_, rank = nodes.ids[position], nodes.ranks[position]
        return (
            (id_, names[position]) in named_parents,
            parents[position] != id_,
            NODE_KINDS[rank].name not in grown,
            (rank == BONE_RANK) and id_ in bound,
            _continues_the_run(nodes.ids, position),
        )

    def dispute(positions: list[int]) -> Dispute:
        # With no clue either way, a bone that moves no vertex is the newer node, and then the later one is.
        ranked = sorted(positions, key=lambda at: (clues(at), nodes.ranks[at] != BONE_RANK, -at), reverse=True)
        best, others = clues(ranked[0]), [clues(position) for position in ranked[1:]]
        is_undisputed = all(ours >= theirs for other in others for ours, theirs in zip(best, other, strict=True))
        return Dispute(tuple(ranked), is_undisputed and best not in others)

    return tuple([dispute(positions) for positions in claimants.values()])
