"""Adds a node, or turns nodes into another kind, and then puts the ids back in the game's order."""

from collections.abc import Iterator, Sequence

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.node_rows import rearrange_node_rows
from mdl_ls.edits.passes import in_passes
from mdl_ls.model import Model, spaces
from mdl_ls.ops.node_ids import sort_nodes
from mdl_ls.schema import NODE_KINDS, Kind
from mdl_ls.schema.header import MODEL
from mdl_ls.schema.nodes import BONE

_BONE_LINKS = {"GeosetId": b"Multiple", "GeosetAnimId": b"None"}


def _recounted(model: Model, *keywords: str) -> Iterator[Edit]:
    counts = model[spaces.block_counts]
    for header in model.blocks(MODEL)[:1]:
        for field in MODEL.members:
            if field.counts and field.counts in keywords and header.statement(field.name):
                yield splice.set_field(model, header, field.name, b"%d" % counts[field.counts])


def change_kind(model: Model, positions: Sequence[int], kind: Kind) -> list[Edit]:
    """Between `Bone` and `Helper`, which differ only in a bone's links."""

    def rewrite(model: Model) -> Iterator[Edit]:
        blocks = model.blocks(*NODE_KINDS)
        for node in (blocks[position] for position in positions):
            yield Edit(node.name_span(), kind.name.encode())
            for name, unset in _BONE_LINKS.items():
                if kind is BONE:
                    after = node.statement("Parent") or node.statement("ObjectId")
                    yield splice.add(model, node, b"%b %b," % (name.encode(), unset), after)
                else:
                    yield from (splice.delete(model, node, item) for item in node.all(name))

    return in_passes(model, rewrite, lambda model: _recounted(model, "Bone", "Helper"), sort_nodes)


def add_node(model: Model, kind: Kind, name: bytes) -> list[Edit]:
    """A node without a parent, with its pivot at the origin."""
    count = len(model.blocks(*NODE_KINDS))

    def write_ids(model: Model) -> Iterator[Edit]:
        for position, node in enumerate(model.blocks(*NODE_KINDS)):
            if "ObjectId" not in node.items:
                yield splice.set_field(model, node, "ObjectId", b"%d" % position)

    def add(model: Model) -> Iterator[Edit]:
        yield splice.add_block(model, kind.name, b'%b "%b" { ObjectId %d, }' % (kind.name.encode(), name, count))
        yield from rearrange_node_rows(model, [*range(count), None])

    return in_passes(model, write_ids, add, lambda model: _recounted(model, kind.name), sort_nodes)
