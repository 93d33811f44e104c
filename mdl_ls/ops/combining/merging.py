"""Numbers what a part holds as its host will, and writes it into the host."""

from collections.abc import Iterator, Mapping
from itertools import count

from mdl_ls.edits import node_rows, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.comments import with_comments
from mdl_ls.edits.mdx_items import remove_item
from mdl_ls.edits.name_comments import renamed_in_comments
from mdl_ls.edits.passes import Passes
from mdl_ls.edits.renumber import renumber
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.implied import is_unset
from mdl_ls.model.mdx_text.mdx_comments import items_of
from mdl_ls.model.refs.copies import contents
from mdl_ls.model.refs.usage import RESOURCES, uses_in
from mdl_ls.model.views.hierarchy import node_of
from mdl_ls.ops import add
from mdl_ls.ops.combining import names
from mdl_ls.ops.combining.fragment import roots
from mdl_ls.ops.engine.operation import is_unprinted
from mdl_ls.ops.rename import name_span
from mdl_ls.schema import FILE, NODE_KINDS, Space
from mdl_ls.schema.geometry import BIND_POSE, GEOSET, GEOSET_ANIM, GLIDER
from mdl_ls.schema.nodes import ATTACHMENT, BONE, EVENT_OBJECT
from mdl_ls.schema.types import NAME_BYTES

_BROUGHT = (GEOSET, GEOSET_ANIM, *NODE_KINDS, GLIDER)
_ENTRIES = {field.defines: field for field in add.LISTS}


def needed_resources(part: Model) -> dict[Space, list[int]]:
    """Raises `MdlError` for one that is not there, since its number would name something of the host."""
    used, needed = {use for block in part.blocks(*_BROUGHT) for use in uses_in(block)}, {}
    for space in RESOURCES:
        needed[space] = sorted(index for own, index in used if own is space and not is_unset(index))
        for index in needed[space]:
            if (target := spaces.resolve(part, space, index)) is None:
                raise MdlError(f"the part uses {space.value} {index}, which the source does not have; mend that first")
            if target.statement is None:
                used |= uses_in(target.owner)
    return needed


def merge(host: Passes, part: Passes, parent: int | None) -> list[str]:
    """`parent` is an id of the host as it is. Gives the new names of the nodes whose names were taken."""
    entries = _share_resources(host.model, part)
    ours, theirs = _node_numbers(host.model, part.model)
    renamed = _free_names(host.model, part.model)
    own_rows = node_rows.read_node_rows(part.model, with_poses=bool(host.model.first(BIND_POSE)))
    rows = {theirs[old]: row for old, row in own_rows.items()}
    part.add(_written_ids(part.model))
    numbered = _numbered(host.model, part.model, theirs, None if parent is None else ours[parent])
    part.add([*numbered, *_fitted(host.model, part.model, renamed)])
    host.add(_with_part(host.model, part.model, ours, entries))
    host.add(node_rows.complete_pivots(host.model))
    host.add(node_rows.write_node_rows(host.model, rows))
    return [node_of(part.model, theirs[id_]).label for id_ in renamed]


def _share_resources(host: Model, part: Passes) -> dict[Space, list[int]]:
    """Points the part at the host's equals, or else past the host's own. Gives those that are to be added.

    A material can only be compared once it has the host's numbers for its textures.
    """
    needed, new = needed_resources(part.model), dict[Space, list[int]]()
    for space in reversed(RESOURCES):
        ours, theirs = contents(host, space), contents(part.model, space)
        known = {content: index for index, content in reversed(list(enumerate(ours)))}
        new[space] = []
        for index in needed[space]:
            if theirs[index] not in known:
                known[theirs[index]] = len(ours) + len(new[space])
                new[space].append(index)
        if mapping := {index: known[theirs[index]] for index in needed[space]}:
            part.add(renumber(part.model, space, dict.fromkeys(range(len(theirs))) | mapping))
    return new


def _node_numbers(host: Model, part: Model) -> tuple[dict[int, int], dict[int, int]]:
    """The new ids of the host's nodes and of the part's. Each kind goes after its like, so bones keep the first."""
    places = {kind: add.last(host, FILE.fields[kind.name]).number for kind in NODE_KINDS}
    nodes = zip(part[spaces.node_ids], part.blocks(*NODE_KINDS), strict=True)
    order = [(places[node.kind], False, NODE_KINDS.index(node.kind), id_) for id_, node in nodes]
    order += [(id_, True, 0, id_) for id_ in host[spaces.node_ids]]
    ours, theirs = dict[int, int](), dict[int, int]()
    for new, (_, is_ours, _, old) in enumerate(sorted(order)):
        (ours if is_ours else theirs)[old] = new
    return ours, theirs


def _free_names(host: Model, part: Model) -> dict[int, bytes]:
    """An event's name says what it does, and so stays."""
    ours = {names.loose(node.label) for node in host.blocks(*NODE_KINDS)}
    taken, new = ours | {names.loose(node.label) for node in part.blocks(*NODE_KINDS)}, {}
    for id_, node in zip(part[spaces.node_ids], part.blocks(*NODE_KINDS), strict=True):
        if node.name and node.kind is not EVENT_OBJECT and names.loose(node.label) in ours:
            number = next(number for number in count(2) if names.loose(f"{node.label} {number}") not in taken)
            taken.add(names.loose(f"{node.label} {number}"))
            if len(name := b"%b %d" % (node.name.rstrip(), number)) <= NAME_BYTES:
                new[id_] = name
    return new


def _fitted(host: Model, part: Model, renamed: Mapping[int, bytes]) -> Iterator[Edit]:
    """All but the numbers that nodes refer to each other by."""
    for id_, node in zip(part[spaces.node_ids], part.blocks(*NODE_KINDS), strict=True):
        if id_ in renamed:
            yield Edit(name_span(node), renamed[id_])
        line, parent = node.statement("Parent"), node.integer("Parent")
        if line and parent is not None and parent in renamed:
            old = node_of(part, parent).name or b""
            yield from renamed_in_comments(splice.whole_span(node, line), old, renamed[parent])
    taken = [node.integer("AttachmentID") or place for place, node in enumerate(host.blocks(ATTACHMENT))]
    for id_, node in enumerate(part.blocks(ATTACHMENT), max([len(taken) - 1, *taken]) + 1):
        yield splice.set_field(part, node, "AttachmentID", b"%d" % id_)
    for block in part.blocks(*_BROUGHT):
        if block.notes and (item := items_of(block.segment, block.head).get("new-chunk")):
            yield remove_item(item)


def _written_ids(model: Model) -> Iterator[Edit]:
    """A node without an id goes by its position, which is about to change."""
    for id_, node in enumerate(model.blocks(*NODE_KINDS)):
        if node.statement("ObjectId") is None:
            yield splice.set_field(model, node, "ObjectId", b"%d" % id_)


def _numbered(host: Model, part: Model, ids: Mapping[int, int], parent: int | None) -> Iterator[Edit]:
    for space, link in ((Space.GEOSET, "GeosetId"), (Space.GEOSET_ANIM, "GeosetAnimId")):
        first, size = len(spaces.members(host, space)), len(spaces.members(part, space))
        links = {bone.integer(link) for bone in part.blocks(BONE)}
        dangling = {index: None for index in links if index is not None and not is_unset(index)}
        yield from renumber(part, space, dangling | {index: first + index for index in range(size)})
    yield from renumber(part, Space.NODE, ids, rows=range(len(ids)))
    for root in (node_of(part, id_) for id_ in roots(part)):
        if line := root.statement("Parent"):
            yield splice.delete(part, root, line)
        if parent is not None:
            yield splice.add(part, root, b"Parent %d," % parent, root.statement("ObjectId"))


def _with_part(host: Model, part: Model, ids: Mapping[int, int], entries: Mapping[Space, list[int]]) -> Iterator[Edit]:
    rows: list[int | None] = [None] * (len(ids) + len(part[spaces.node_ids]))
    for old, new in ids.items():
        rows[new] = old
    moved = {old: new for old, new in ids.items() if old != new}
    yield from renumber(host, Space.NODE, moved, rows=rows)
    if not moved:
        yield from _written_ids(host)
    # Insertions at one place keep their order, so they are made in that of a file.
    for field in FILE.members:
        if field.kind in _BROUGHT and (blocks := part.blocks(field.kind)):
            yield _with_blocks(host, part, blocks)
        for space, indices in entries.items():
            if indices and add.LISTS[_ENTRIES[space]] is field:
                yield from add.add_entries(host, _ENTRIES[space], [_entry(part, space, index) for index in indices])


def _with_blocks(host: Model, part: Model, blocks: list[Entity]) -> Edit:
    if host[is_unprinted] and part[is_unprinted]:
        return splice.add_unprinted(host, blocks)
    text = b"".join([with_comments(part, block, block) for block in blocks])
    return splice.add_block(host, blocks[0].field.name, text)


def _entry(part: Model, space: Space, index: int) -> bytes:
    target = spaces.members(part, space)[index]
    return with_comments(part, target.owner, target.item)
