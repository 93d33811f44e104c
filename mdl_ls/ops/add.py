"""Adds a whole block, with all that has to change so that the model stays valid."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.geoset_extents import add_anims, extent_lines
from mdl_ls.edits.keys import key_text
from mdl_ls.edits.model_counts import recounted
from mdl_ls.edits.renumber import renumber
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, derived, fact, spaces
from mdl_ls.model.soundness import UNSOUND, is_sound
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Table, key_table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.hierarchy import obstacle_to_renumbering
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.schedule import within
from mdl_ls.model.views.track import on_shared_timeline
from mdl_ls.ops import templates
from mdl_ls.schema import FILE, NODE_KINDS, TRACK, Field, Space, geometry, header, names, nodes

_PAUSE = 1000
"""Between the last key and a new sequence, in milliseconds. It is also that sequence's length."""
_LATEST = 2**31 - 1

LISTS = {
    member: block
    for block in FILE.members
    for member in (block.kind.members if block.kind else ())
    if member.defines in spaces.HOMES
}
"""For each thing that is an entry of a list, the list's block."""

ADDABLE = (*LISTS, FILE.fields["GeosetAnim"], *(field for field in FILE.members if field.defines is Space.NODE))


@fact(FILE)
def _last_times(root: Entity) -> float:
    times = key_table.last_times(on_shared_timeline(root.walk()))
    return max([time for time in times if time < _LATEST], default=-1)


@derived(_last_times, timeline.intervals)
def free_time(last_keys: tuple[float, ...], intervals: tuple[timeline.Interval | None, ...]) -> int:
    """After every sequence, and after any keys that were left outside them."""
    latest = int(max([*last_keys, *(max(interval) for interval in intervals if interval)], default=-1))
    return 0 if latest < 0 else (latest // _PAUSE + 2) * _PAUSE


def obstacle(model: Model, field: Field) -> str | None:
    """Why one of `ADDABLE` cannot be added."""
    if not model[is_sound]:
        return UNSOUND
    if not model.blocks():
        return "a model starts with its `Version` and `Model` blocks"
    if field.since > spaces.assumed_version(model):
        return f"`{field.name}` needs version {field.since}"
    if field.defines is Space.NODE and (reason := obstacle_to_renumbering(model)):
        return reason
    if field.defines is Space.SEQUENCE and model[free_time] + _PAUSE > _LATEST:
        return "the timeline has no room after the last sequence"
    if field.defines is Space.GEOSET_ANIM and _plain_geoset(model) is None:
        return "there is no geoset without a `GeosetAnim`"
    return None


def _plain_geoset(model: Model) -> int | None:
    taken = {block.integer("GeosetId") for block in model.blocks(geometry.GEOSET_ANIM)}
    return next((index for index in range(model[spaces.block_counts]["Geoset"]) if index not in taken), None)


class Addition(NamedTuple):
    """A new member of a space, whose text is cheap to get. `consequences` may have to read the whole model."""

    model: Model
    field: Field
    position: int
    """How many with its keyword come before it in the text."""
    name: str = ""
    parent: int | None = None

    @property
    def space(self) -> Space:
        assert self.field.defines
        return self.field.defines

    @property
    def number(self) -> int:
        """A node's id follows the order of kinds, and then that of the text, which is all that MDX can store."""
        if self.space is not Space.NODE:
            return self.position
        # Where the ids are out of order, no bone may be pushed out of the first ones, or its vertices would vanish.
        bones = self.model[spaces.block_counts]["Bone"]
        return min(self._among_its_kind, bones) if self.field.kind is nodes.BONE else max(self._among_its_kind, bones)

    @property
    def _among_its_kind(self) -> int:
        ids = self.model[_ids_by_keyword]
        if peers := ids.get(self.field.name):
            return peers[self.position - 1] + 1 if self.position else min(peers)
        earlier = NODE_KINDS[: [kind.name for kind in NODE_KINDS].index(self.field.name)]
        return max([max(ids.get(kind.name, [-1])) for kind in earlier], default=-1) + 1

    @property
    def text(self) -> bytes:
        if self.space is Space.NODE:
            return templates.node(self.field, self.name, self._node_links(), self.model[timeline.intervals])
        if self.space is Space.SEQUENCE:
            start, like = self.model[free_time], _pattern(self.model)
            source = like.sequence if like else self.model.first(header.MODEL)
            return templates.sequence(self.name, (start, start + _PAUSE), source)
        if self.space is Space.GEOSET_ANIM:
            return templates.geoset_anim(_plain_geoset(self.model) or 0, b"static Alpha 1,")
        return templates.ENTRIES[self.space]

    def _node_links(self) -> dict[str, int]:
        links = {"ObjectId": self.number}
        if self.parent is not None:
            links["Parent"] = self.parent + 1 if self.parent >= self.number else self.parent
        if self.field.kind is nodes.ATTACHMENT:
            written = list(self.model[_attachment_ids])
            written.insert(self.position, -1)
            taken = {position if id_ is None else id_ for position, id_ in enumerate(written)}
            links["AttachmentID"] = next(id_ for id_ in count(self.position) if id_ not in taken)
        return links

    def consequences(self) -> list[Edit]:
        """Every edit but the one that writes `text`, and those of the `Num...` lines. It must have no obstacle."""
        model, space, number = self.model, self.space, self.number
        size = len(spaces.members(model, space))
        mapping = {old: old + 1 for old in range(number, size)}
        edits = [*_list_count(model, self.field), *_resources(model, self.field)]
        if space is Space.NODE:
            return edits + self._for_node(mapping, size)
        if space is Space.SEQUENCE:
            assert not mapping, "a sequence is only added last, since triggers play sequences by number"
            return [*edits, *_geoset_extents(model, size), *_hiding_keys(model)]
        return edits + (renumber(model, space, mapping) if mapping else [])

    def counts(self) -> Iterator[Edit]:
        """The `Num...` lines, for a caller that writes the text itself and so runs no operation."""
        before = self.model[spaces.block_counts]
        return recounted(self.model, before, before + Counter([self.field.name]))

    def _for_node(self, mapping: dict[int, int], size: int) -> list[Edit]:
        model, number = self.model, self.number
        edits = renumber(model, Space.NODE, mapping, rows=[*range(number), self.parent, *range(number, size)])
        if not mapping:  # A node without an id goes by its position, which the new block may change.
            written = zip(model.blocks(*NODE_KINDS), model[spaces.written_ids], strict=True)
            unnumbered = [(id_, node) for id_, (node, own) in enumerate(written) if own is None]
            edits += [splice.set_field(model, node, "ObjectId", b"%d" % id_) for id_, node in unnumbered]
        if size == 0 and model.first(geometry.PIVOT_POINTS) is None:
            edits.append(splice.add_block(model, "PivotPoints", templates.FIRST_PIVOT))
        return edits


@fact(nodes.ATTACHMENT)
def _attachment_ids(attachment: Entity) -> int | None:
    return attachment.integer("AttachmentID")


@fact(*NODE_KINDS)
def _node_keywords(node: Entity) -> str:
    return node.field.name


@derived(_node_keywords, spaces.node_ids)
def _ids_by_keyword(keywords: tuple[str, ...], ids: tuple[int, ...]) -> dict[str, list[int]]:
    grouped: dict[str, list[int]] = {}
    for keyword, id_ in zip(keywords, ids, strict=True):
        grouped.setdefault(keyword, []).append(id_)
    return grouped


def _list_of(model: Model, field: Field) -> Entity | None:
    kind = LISTS[field].kind
    assert kind
    return next(reversed(model.blocks(kind)), None)


def _list_count(model: Model, field: Field) -> Iterator[Edit]:
    if field in LISTS and (block := _list_of(model, field)):
        yield from splice.set_counts(block, len(spaces.entries(block)) + 1)


def _resources(model: Model, field: Field) -> Iterator[Edit]:
    """The template of a material or an emitter uses the first texture or material, so there has to be one."""
    needed = templates.USES_FIRST.get(field.name)
    if needed and not spaces.members(model, needed):
        yield from add(model, next(entry for entry in LISTS if entry.defines is needed))


@derived(timeline.sequences)
def _plainest_stand(sequences: tuple[timeline.SequenceInfo, ...]) -> int:
    words = [names.words_of(sequence.name) for sequence in sequences]
    return min([(len(each), index) for index, each in enumerate(words) if "stand" in each], default=(0, 0))[1]


class _Pattern(NamedTuple):
    number: int
    sequence: Entity


def _pattern(model: Model) -> _Pattern | None:
    """The sequence that a new one looks like: the plainest `Stand`, or else the first."""
    target = spaces.resolve(model, Space.SEQUENCE, model[_plainest_stand])
    return target and _Pattern(model[_plainest_stand], target.owner)


def _geoset_extents(model: Model, sequences: int) -> Iterator[Edit]:
    like = _pattern(model)
    for geoset in model.blocks(geometry.GEOSET):
        extents = Mesh(geoset).sequence_extents
        if len(extents) == sequences and (extents or spaces.assumed_version(model) == 800):
            yield add_anims(model, geoset, [extent_lines(extents[like.number] if like else geoset)])


def _hiding_keys(model: Model) -> Iterator[Edit]:
    """Without a key in the new sequence, a corpse or an effect that is hidden in `Stand` would show in it."""
    like = _pattern(model)
    interval = like and timeline.interval_of(like.sequence)
    if not interval:
        return
    for track in on_shared_timeline(model.entities.get(TRACK, [])):
        if track.field.name in ("Alpha", "Visibility"):
            times, values, *_ = Table(track).keys
            played = values[within(times, [interval])]
            if len(played) and not played.any():
                yield splice.append(model, track, key_text(track, model[free_time], b"0"))
                yield from splice.set_counts(track, track.row_count + 1)


def _peers(model: Model, field: Field) -> list[Target]:
    assert field.defines
    if field.defines is Space.NODE and field.kind:
        return [Target(block) for block in model.blocks(field.kind)]
    return spaces.members(model, field.defines)


def position_at(model: Model, field: Field, offset: int) -> int:
    """`Addition.position`, for text that is written at this offset of the file."""
    if field.defines is Space.NODE and field.kind:
        return spaces.blocks_before(model, model.blocks(field.kind), offset)
    return bisect_left(_peers(model, field), offset, key=lambda peer: model.tree.range(peer.owner.span(peer.item))[0])


def last(model: Model, field: Field, name: str = "", parent: int | None = None) -> Addition:
    """A new member after all others with its keyword."""
    return Addition(model, field, len(_peers(model, field)), name, parent)


def in_new_list(addition: Addition) -> bytes:
    return b"%b 1{%b}" % (LISTS[addition.field].name.encode(), addition.text)


def add_entries(model: Model, field: Field, texts: Sequence[bytes]) -> list[Edit]:
    """Writes entries at the end of one of `LISTS`, which is made if it is not there."""
    text = b"".join([text + b"\n" for text in texts])
    if block := _list_of(model, field):
        return [*splice.set_counts(block, len(spaces.entries(block)) + len(texts)), splice.append(model, block, text)]
    keyword = LISTS[field].name
    return [splice.add_block(model, keyword, b"%b %d{\n%b}" % (keyword.encode(), len(texts), text))]


def add(model: Model, field: Field, name: str = "", parent: int | None = None) -> list[Edit]:
    """Adds one of `ADDABLE` after the others of its kind. A node's `parent` is an id from before the edit."""
    if reason := obstacle(model, field):
        raise MdlError(reason)
    return appended(last(model, field, name, parent))


def appended(addition: Addition) -> list[Edit]:
    """For the last of its kind. A texture or the like renumbers nothing, so only its own list has to be readable."""
    model, field = addition.model, addition.field
    consequences = addition.consequences()
    if field not in LISTS:
        written = splice.add_block(model, field.name, addition.text)
    elif block := _list_of(model, field):
        written = splice.append(model, block, addition.text)
    else:
        written = splice.add_block(model, LISTS[field].name, in_new_list(addition))
    # Insertions at one place keep their order: a first bone goes before a first pivot, a texture before its material.
    order = list(FILE.fields)
    is_before_pivots = field not in LISTS and order.index(field.name) < order.index("PivotPoints")
    return [written, *consequences] if is_before_pivots else [*consequences, written]
