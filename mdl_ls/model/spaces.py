"""The things that a model numbers: how many there are of each, and which one a number means."""

from bisect import bisect_left
from collections import Counter
from difflib import get_close_matches
from functools import cache
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

from mdl_ls.model.entities import Entity, NoteKind
from mdl_ls.model.mdx_text import losses
from mdl_ls.model.memo import remembered
from mdl_ls.model.model import Model
from mdl_ls.model.queries import Query, derived, fact
from mdl_ls.schema import FILE, NODE_KINDS, Field, Kind, Space
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.header import VERSION
from mdl_ls.schema.types import FIRST_VERSION
from mdl_ls.syntax import Span, Statement, decode

_ORDER = list(FILE.fields)
_NO_WORDS = frozenset[str]()
_keyword = attrgetter("field.name")


def _defines(field: Field, space: Space) -> bool:
    return field.defines is space or bool(field.kind and any(m.defines is space for m in field.kind.members))


HOMES: dict[Space, tuple[Field, ...]] = {
    space: tuple(field for field in FILE.members if _defines(field, space))
    for space in Space
    if space not in (Space.VERTEX, Space.MATRIX_GROUP, Space.UV_SET)
}
"""The top-level blocks that are, or list, the members of each space of the whole model."""


def nearest(name: str, choices: list[str]) -> str | None:
    """The word that was most likely meant."""
    lower = {choice.lower(): choice for choice in choices}
    return next((lower[match] for match in get_close_matches(name[:80].lower(), lower, 1, 0.7)), None)


@fact(FILE)
def _doubts(root: Entity) -> frozenset[str]:
    if not (root.notes or root.segment.broken):
        return _NO_WORDS
    doubts = {child.field.name for child in root.children} if root.broken else set()
    if root.broken and root.segment.stray:
        doubts.update(_ORDER)  # Some block's heading could not be read.
    for note in root.notes:
        if note.kind is NoteKind.UNKNOWN:
            meant = nearest(note.leaf.name, _ORDER)
            doubts.update([meant] if meant else _ORDER)
    return frozenset(doubts)


@fact(FILE)
def _outline(root: Entity) -> tuple[tuple[str, ...], bool]:
    return tuple(map(_keyword, root.children)), root.segment.ends_open


@derived(_outline)
def block_keywords(outline: tuple[tuple[tuple[str, ...], bool], ...]) -> tuple[tuple[str, ...], ...]:
    """By segment, so that a finding on the first or second block of a kind follows when blocks change places."""
    return tuple([names for names, _ in outline])


@derived(block_keywords)
def block_counts(keywords: tuple[tuple[str, ...], ...]) -> Counter[str]:
    """How many top-level blocks there are with each keyword."""
    return Counter(chain.from_iterable(keywords))


@fact(FILE)
def _losses(root: Entity) -> frozenset[str]:
    if not root.notes or not any(kind is NoteKind.COMMENT and b"lost=" in leaf.text for kind, leaf, _ in root.notes):
        return _NO_WORDS
    return frozenset(word for item in losses.items_in(root.segment) for word in decode(item.value).split(","))


@derived(_losses, block_counts)
def lost(stated: tuple[frozenset[str], ...], counts: Counter[str]) -> frozenset[str]:
    """The top-level keywords of which a damaged MDX, that this is the text of, may have had more."""
    if not (words := _NO_WORDS.union(*stated)):
        return words
    return frozenset(name for name in _ORDER if name in words or (losses.REST in words and not counts[name]))


@derived(_doubts, _outline, lost)
def doubtful(
    doubts: tuple[frozenset[str], ...], outline: tuple[tuple[tuple[str, ...], bool], ...], gone: frozenset[str]
) -> frozenset[str]:
    """The top-level keywords of which a block may be missing or misread, because of a syntax error or a loss."""
    names, cut_short = outline[-1]
    last_seen = _ORDER.index(names[-1]) if cut_short and names else 0
    unseen = _ORDER[last_seen:] if cut_short else []
    return gone.union(unseen, *doubts)


@fact(VERSION)
def _versions(version: Entity) -> int | None:
    return version.integer("FormatVersion")


@derived(_versions)
def format_version(versions: tuple[int | None, ...]) -> int | None:
    return versions[0] if versions else None


def assumed_version(model: Model) -> int:
    """For an edit, which must choose one even where the model gives none."""
    return model[format_version] or FIRST_VERSION


def entries(container: Entity) -> list[Statement | Entity]:
    """What a list such as `Textures` or `Groups` lists."""
    listed = container.kind.listed
    if len(listed) == 1:
        return container.all(listed[0].name)
    if len(container.items) == 1:
        (name,) = container.items
        return container.all(name) if container.kind.fields[name].defines else []
    return [item for field, item in container.members() if field.defines]


@cache
def _kinds(space: Space) -> tuple[Kind, ...]:
    return tuple(field.kind for field in HOMES[space] if field.kind)


_SPACE_OF = {kind: space for space in HOMES for kind in _kinds(space)}


@fact(*_SPACE_OF)
def _shares(block: Entity) -> tuple[Space, int | None]:
    return _SPACE_OF[block.kind], 1 if block.field.defines else None if block.damaged else len(entries(block))


@derived(_shares, doubtful)
def _sizes(shares: tuple[tuple[Space, int | None], ...], doubts: frozenset[str]) -> dict[Space, int | None]:
    sizes: dict[Space, int | None] = dict.fromkeys(HOMES, 0)
    for space, share in shares:
        size = sizes[space]
        sizes[space] = None if share is None or size is None else size + share
    if doubts:
        sizes |= {space: None for space, homes in HOMES.items() if any(field.name in doubts for field in homes)}
    return sizes


SIZES: dict[Space, Query[int | None]] = {space: derived(_sizes)(itemgetter(space)) for space in HOMES}
"""How many members each space has, or None where a syntax error makes that uncertain."""


@fact(*NODE_KINDS)
def written_ids(node: Entity) -> int | None:
    return node.integer("ObjectId")


@derived(written_ids)
def node_ids(written: tuple[int | None, ...]) -> tuple[int, ...]:
    """The id of each of `model.blocks(*NODE_KINDS)`."""
    return tuple([position if id_ is None else id_ for position, id_ in enumerate(written)])


@derived(node_ids)
def node_positions(ids: tuple[int, ...]) -> dict[int, int]:
    """For each id, the position of the first node that has it."""
    return {id_: position for position, id_ in reversed(list(enumerate(ids)))}


class Target(NamedTuple):
    """A member of a space."""

    owner: Entity
    """The member itself, or the block around it if it is a statement."""
    statement: Statement | None = None

    @classmethod
    def of(cls, item: Statement | Entity, container: Entity) -> "Target":
        return cls(item) if isinstance(item, Entity) else cls(container, item)

    @property
    def item(self) -> Statement | Entity:
        return self.statement or self.owner

    def name_span(self) -> Span:
        return self.owner.name_span(self.item)


@remembered
def members(model: Model, space: Space) -> list[Target]:
    """The members of a space of the whole model, in the order of the text. Only for nodes is that not their index."""
    found: list[Target] = []
    for block in model.blocks(*_kinds(space)):
        if block.field.defines:
            found.append(Target.of(block, block))
        else:
            found += [Target.of(item, block) for item in entries(block)]
    return found


def local_members(geoset: Entity, space: Space) -> list[Target]:
    """The UV sets or matrix groups of a geoset."""
    if space is Space.UV_SET:
        return [Target.of(item, geoset) for item in geoset.all("TVertices")]
    groups = geoset.child("Groups")
    return [Target.of(item, groups) for item in entries(groups)] if groups and space is Space.MATRIX_GROUP else []


def resolve(model: Model, space: Space, index: int, source: Entity | None = None) -> Target | None:
    """What an index means. `source` is where it stands, which matters for the spaces within a geoset."""
    if space is Space.NODE:
        position = model[node_positions].get(index)
        return None if position is None else Target(model.blocks(*NODE_KINDS)[position])
    if space in HOMES:
        found = members(model, space)
    else:
        found = local_members(source.top, space) if source and source.top.kind is GEOSET else []
    return found[index] if 0 <= index < len(found) else None


def blocks_before(model: Model, blocks: list[Entity], offset: int) -> int:
    """How many of these top-level blocks start before an offset of the file."""
    return bisect_left(blocks, offset, key=lambda block: model.tree.range(block.span(block.head))[0])


@remembered
def _indices(model: Model, space: Space) -> dict[Target, int]:
    return {found: index for index, found in enumerate(members(model, space))}


def index_of(model: Model, space: Space, member: Target) -> int:
    """The number by which the model refers to a member."""
    if space not in HOMES:
        return local_members(member.owner.top, space).index(member)
    if space is Space.NODE:
        node = member.owner
        if (written := written_ids.of(node)) is not None:
            return written
        return blocks_before(model, model.blocks(*NODE_KINDS), model.tree.range(node.span(node.head))[0])
    return _indices(model, space)[member]


def home_span(model: Model, space: Space) -> Span | None:
    """The list that defines a space, or the last block that does."""
    blocks = model.blocks(*_kinds(space))
    return blocks[-1].name_span() if blocks else None
