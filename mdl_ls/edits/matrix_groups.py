"""Replaces all the matrix groups of a geoset."""

from collections.abc import Iterator, Sequence

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Entity, Model, spaces


def write_groups(model: Model, geoset: Entity, groups: Sequence[Sequence[int]]) -> Iterator[Edit]:
    text = b"".join([b"Matrices{%b}," % b",".join([b"%d" % bone for bone in group]) for group in groups])
    counts, block = (len(groups), sum(map(len, groups))), geoset.child("Groups")
    if block is None:
        yield splice.add_field(model, geoset, "Groups", b"Groups %d %d{%b}" % (*counts, text))
        return
    yield from splice.set_counts(block, *counts)
    yield from (splice.delete(model, block, entry) for entry in spaces.entries(block))
    yield splice.append(model, block, text)
