"""A whole MDX as text."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, cast
from urllib.parse import quote_from_bytes

from mdl_ls.errors import MdlError
from mdl_ls.mdx import values
from mdl_ls.mdx.draft import Draft, Piece
from mdl_ls.mdx.framing import KNOWN, Frame, frames
from mdl_ls.mdx.parts import Each
from mdl_ls.mdx.reader import Damage, Reader
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.schema import FILE, NODE_KINDS, Field
from mdl_ls.schema.header import MODEL
from mdl_ls.schema.types import FIRST_VERSION
from mdl_ls.syntax.leaves import Blank, Comment, Leaf, Unprinted
from mdl_ls.syntax.lexer import lex
from mdl_ls.syntax.limits import MAX_FILE_BYTES
from mdl_ls.syntax.tree import Tree, tree_of

_WOW_MODEL_BYTES = 373
_NO_PARENT = b"\xff" * 4
_UNWRITTEN_COUNTS = ("NumSoundEmitters", "NumMeshes", "NumCollisionShapes")


class Incomplete(NamedTuple):
    """A record that a salvage has kept only part of."""

    tag: bytes
    position: int
    missing: bytes


def version_of(data: bytes, found: list[Frame]) -> int:
    frame = next((frame for frame in found if frame.tag == b"VERS" and frame.end > frame.start), None)
    if frame is None:
        raise Damage("this model has no VERS chunk, which should be at byte 4", 4)
    version = int.from_bytes(data[frame.start : frame.start + 4], "little")
    if version >= 1300 and any(tag == b"MODL" and end - start == _WOW_MODEL_BYTES for tag, start, end in found):
        raise Damage("this is a World of Warcraft model, whose chunks have another layout", frame.start)
    return max(version, FIRST_VERSION)


def _read_blocks(reader: Reader, found: list[Frame]) -> dict[Field, list[Draft]]:
    """In the order of their first chunks."""
    blocks: dict[Field, list[Draft]] = {}
    for reader.chunk, reader.at, reader.end in found:
        chunk, first = KNOWN.get(reader.chunk), True
        while chunk and reader.left:
            draft, same = Draft(reader, chunk.field), blocks.setdefault(chunk.field, [])
            if first and same:
                draft.items.append(b"new-chunk")
            if chunk.field.since > reader.version:
                draft.items.append(b"early")
            chunk.block.decode(reader, draft)
            same.append(draft)
            first = False
    return blocks


def _name_parents(nodes: list[Draft]) -> None:
    names = {node.stored["ObjectId"]: node.heading.text for node in reversed(nodes)}
    for node in nodes:
        parent = node.stored["Parent"]
        if parent in names and parent != _NO_PARENT:
            node.remark("Parent", names[parent])


def _count_blocks(model: Draft, blocks: dict[Field, list[Draft]], version: int) -> None:
    for field in MODEL.members:
        count = len(blocks.get(FILE.fields[field.counts], ())) if field.counts else 0
        if count and field.name not in _UNWRITTEN_COUNTS and field.since <= version:
            model.line(field.name, values.whole(count))


def _in_text_order(fields: list[Field]) -> list[Field]:
    """The usual order, except that nodes and cameras keep that of the file."""
    own = iter([field for field in fields if _keeps_its_place(field)])
    return [next(own) if _keeps_its_place(field) else field for field in FILE.members if field in fields]


def _keeps_its_place(field: Field) -> bool:
    return field.kind in NODE_KINDS or field.name == "Camera"


def _mark(blocks: dict[Field, list[Draft]], incomplete: Sequence[Incomplete]) -> None:
    @cache
    def records(tag: bytes) -> list[Draft]:
        _, field, part = KNOWN[tag]
        if isinstance(part, Each):
            return [entry for block in blocks[field] for entry in block.blocks(part.field.name)]
        return blocks[field]

    for tag, position, missing in incomplete:
        records(tag)[position].items.append(b"missing=" + missing)


def _pieces(data: bytes, fan_dialect: bool, incomplete: Sequence[Incomplete], keeps_arrays: bool) -> list[Piece]:
    found, trailing = frames(data)
    reader = Reader(data, version_of(data, found), fan_dialect, keeps_arrays)
    blocks = _read_blocks(reader, found)
    if reader.needs_fan_dialect and not fan_dialect:
        return _pieces(data, True, incomplete, keeps_arrays)
    if incomplete:
        _mark(blocks, incomplete)
    _name_parents([draft for field, drafts in blocks.items() if field.kind in NODE_KINDS for draft in drafts])
    for model in blocks.get(FILE.fields["Model"], ()):
        _count_blocks(model, blocks, reader.version)
    pieces: list[Piece] = []
    for field in _in_text_order(list(blocks)):
        for draft in blocks[field]:
            draft.print(pieces)
    unknown = [
        f"chunk={quote_from_bytes(tag, safe='')}:{data[start:end].hex()}".encode()
        for tag, start, end in found
        if tag not in KNOWN
    ]
    if trailing:
        unknown.append(mdx_comments.hex_item("trailing", trailing))
    for item in unknown:
        reader.spend(1)
        pieces.append(Comment(b"\n" + mdx_comments.written([item]).lstrip()))
    first = cast(Leaf, pieces[0])
    first.text = first.text.lstrip()
    pieces.append(Blank(b"\n"))
    return pieces


def decode(data: bytes, fan_dialect: bool = False, incomplete: Sequence[Incomplete] = ()) -> bytes:
    """Raises `Damage`, or `MdlError` past a limit. A model that only the fan dialect can spell is all written in it."""
    pieces = _pieces(data, fan_dialect, incomplete, keeps_arrays=False)
    text = b"".join([piece if isinstance(piece, bytes) else piece.text for piece in pieces])
    Reader.check_size(len(text))
    return text


def unprinted_tree(data: bytes, fan_dialect: bool = False) -> Tree | None:
    """The tree of what `decode` gives, with its rows `Unprinted`. None for a file that is damaged or near a limit."""
    return _tree(data, fan_dialect, lambda rows: [rows])


def editable_tree(data: bytes, fan_dialect: bool = False) -> Tree | None:
    """As `unprinted_tree`, with its rows `editable`. Their room is more than their text, and must stop no edit."""
    tree = _tree(data, fan_dialect, lambda rows: [rows.editable(rows.memo["numbers"])])
    return tree if tree and tree.size <= MAX_FILE_BYTES // 4 else None


def _tree(data: bytes, fan_dialect: bool, leaves_of: Callable[[Unprinted], Iterable[Leaf]]) -> Tree | None:
    try:
        pieces = _pieces(data, fan_dialect, (), keeps_arrays=True)
    except MdlError:
        return None
    leaves: list[Leaf] = []
    for piece in pieces:
        if type(piece) is Unprinted:
            leaves += leaves_of(piece)
        elif isinstance(piece, bytes):
            leaves += lex(piece)
        else:
            leaves.append(piece)
    tree = tree_of(leaves)
    return tree if isinstance(tree, Tree) and tree.size <= MAX_FILE_BYTES else None
