"""A whole text as MDX."""

from functools import cache
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from mdl_ls.mdx.framing import KNOWN, MAGIC
from mdl_ls.mdx.layers import FRESNEL, EarlyFresnel
from mdl_ls.mdx.layouts import CHUNKS, Chunk
from mdl_ls.mdx.parts import Each
from mdl_ls.mdx.special import Durations
from mdl_ls.mdx.writer import Remark, Unstorable, Writer, word
from mdl_ls.model import Entity, Model, NoteKind, implied
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.spaces import format_version, node_ids
from mdl_ls.schema import NODE_KINDS, TRACK, Field, Form, Kind
from mdl_ls.schema.geometry import BIND_POSE
from mdl_ls.schema.materials import MATERIAL
from mdl_ls.schema.nodes import ATTACHMENT, CAMERA
from mdl_ls.schema.types import FIRST_VERSION
from mdl_ls.syntax import Header, Span, Statement


class Encoded(NamedTuple):
    data: bytes
    notices: list[Remark]
    """Lines that mean nothing to the game, and that MDX has no place for."""


@cache
def _doubtful_fields(kind: Kind, version: int) -> dict[str, Field]:
    """The members that this version has no place for. A flag bit always has one, and `Num...` lines need none."""
    return {
        field.name: field
        for field in kind.members
        if (field.since > version and not field.counts and not field.bit)
        or (field.form is Form.TRACK and not field.tag)
        or (field.kind and field.kind.opaque and kind is not BIND_POSE)
        or (kind is MATERIAL and field.name == "Unfogged")
    }


def _has_room(field: Field, item: Statement | Entity, writer: Writer) -> bool:
    """Blocks and tracks say what they are, so they fit in any version. Of fixed values, only the rim light does."""
    if isinstance(item, Entity):
        return "early" in writer.items(item.head) and field.slot is None
    return "early" in writer.items(item) and field in FRESNEL and writer.version >= EarlyFresnel.since


def _drop_newer(field: Field, item: Statement | Entity, span: Span, writer: Writer) -> None:
    if isinstance(item, Statement) and implied.is_default(item, field):
        message = f"version {writer.version} does not store `{field.name}`, which only repeats the default here"
        writer.notices.append(Remark(span, message))
    else:
        writer.refuse(span, f"`{field.name}` needs version {field.since}; version {writer.version} cannot store it")


def _refuse_what_has_no_place(entity: Entity, writer: Writer) -> None:
    doubtful = _doubtful_fields(entity.kind, writer.version)
    present = doubtful.keys() & entity.items if doubtful else ()
    for name in present:
        field = doubtful[name]
        for item in entity.all(name):
            span = entity.name_span(item)
            if field.since > writer.version:
                if not _has_room(field, item, writer):
                    _drop_newer(field, item, span, writer)
            elif entity.kind is MATERIAL:
                writer.notices.append(Remark(span, f"`{name}` has no effect on a material, and MDX does not store it"))
            elif isinstance(item, Entity) or field.form is not Form.TRACK:
                writer.refuse(span, f"MDX has no place for `{name}` here")
    for kind, leaf, noted in entity.notes:
        if kind is NoteKind.LOOSE_TANGENT:
            writer.refuse(entity.span(leaf), "a key takes both `InTan` and `OutTan`, in that order, or neither")
        elif kind is NoteKind.STATIC and noted and noted.form is Form.TRACK and not noted.also_plain:
            assert isinstance(leaf, Statement)
            if not isinstance(leaf, Header):
                _drop_fixed_value(entity, leaf, noted, writer)


def _drop_fixed_value(entity: Entity, statement: Statement, field: Field, writer: Writer) -> None:
    span = entity.name_span(statement)
    if not implied.is_default(statement, field):
        writer.refuse(span, f"MDX stores `{field.name}` only as a track; give it keys, or delete the line")
    else:
        writer.notices.append(Remark(span, f"this `{field.name}` only repeats the default, and MDX does not store it"))


def _chunk_bodies(chunk: Chunk, blocks: list[Entity], writer: Writer) -> list[list[bytes]]:
    """The pieces of each chunk of one kind. There is hardly ever a second."""
    is_list = chunk.field.repeats or isinstance(chunk.block, Each | Durations)
    bodies: list[list[bytes]] = []
    for block in blocks:
        stored = chunk.block.encode(block, writer)
        if not bodies or "new-chunk" in writer.items(block.head):
            bodies.append([stored])
        elif is_list:
            bodies[-1].append(stored)
        elif [stored] != bodies[-1]:
            writer.refuse(block.name_span(), f"`{chunk.field.name}` is given twice, and MDX has room for one")
    return bodies


def _chunk_order(model: Model, blocks: dict[Field, list[Entity]]) -> list[Chunk]:
    """The usual order. Nodes and cameras keep that of the text, where that leaves each node at its id's position."""
    usual = [chunk for chunk in CHUNKS if chunk.field in blocks]
    movable = {chunk.field: chunk for chunk in usual if chunk.field.kind in (*NODE_KINDS, CAMERA)}
    in_text = [movable[field] for field in blocks if field in movable]
    ids = dict(zip(model.blocks(*NODE_KINDS), model[node_ids], strict=True))
    if [ids[block] for chunk in in_text for block in blocks[chunk.field] if block in ids] != list(range(len(ids))):
        return usual
    own = iter(in_text)
    return [next(own) if chunk.field in movable else chunk for chunk in usual]


def _unknown_chunk(value: bytes) -> bytes:
    escaped_tag, _, data = value.partition(b":")
    tag, body = unquote_to_bytes(escaped_tag), mdx_comments.hex_bytes(data)
    if len(tag) != 4 or tag in KNOWN:
        raise ValueError(tag)
    return tag + word(len(body)) + body


def encode(model: Model) -> Encoded:
    """Raises `Unstorable`."""
    tree, entities = model.tree, [entity for root in model.roots for entity in root.walk()]
    is_broken = any(segment.problems for segment in tree.segments)
    if tree.refusal or not tree.has_blocks or is_broken or any(entity.damaged for entity in entities):
        raise Unstorable
    version = model[format_version]
    if version is None:
        message = "there is no `Version` block with a `FormatVersion`, which decides the layout of an MDX"
        raise Unstorable([Remark(Span(tree.segments[0], 0, 0), message)])
    writer = Writer(tree, entities, max(version & 0xFFFFFFFF, FIRST_VERSION))
    for name, kinds in (("ObjectId", NODE_KINDS), ("AttachmentID", (ATTACHMENT,))):
        writer.positions[name] = {block: position for position, block in enumerate(model.blocks(*kinds))}
    for entity in entities:
        if entity.notes or entity.kind is not TRACK:
            _refuse_what_has_no_place(entity, writer)
    blocks: dict[Field, list[Entity]] = {}
    for root in model.roots:
        for block in root.children:
            blocks.setdefault(block.field, []).append(block)
    pieces = [MAGIC]
    for chunk in _chunk_order(model, blocks):
        for body in _chunk_bodies(chunk, blocks[chunk.field], writer):
            if size := sum(map(len, body)):
                pieces += (chunk.tag, word(size), *body)
    for name, read in (("chunk", _unknown_chunk), ("trailing", mdx_comments.hex_bytes)):
        pieces += [writer.value(item, read) or b"" for item in writer.file_items if item.name == name]
    if writer.faults:
        raise Unstorable(writer.faults)
    return Encoded(b"".join(pieces), writer.notices)
