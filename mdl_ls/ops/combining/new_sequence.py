"""Adds a sequence after all others, from the block of one that exists in this model or another."""

import re
from collections.abc import Iterator

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.geoset_extents import extent_lines
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.mdx_text import mdx_strings
from mdl_ls.model.mdx_text.mdx_comments import items_of
from mdl_ls.model.views import timeline
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.timeline import Interval
from mdl_ls.ops import add
from mdl_ls.ops.rename import rename_in_place
from mdl_ls.ops.retime import LAST_TIME, set_interval
from mdl_ls.schema import Space, emitters, geometry, header
from mdl_ls.schema.types import PATH_BYTES
from mdl_ls.syntax import decode

_GUIDE_ENTRY = re.compile(rb"([^,=]++)=\s*+(\w++)")


def interval_to_copy(sequence: Entity) -> Interval:
    interval = timeline.interval_of(sequence)
    if interval is None or not timeline.can_hold_keys(interval):
        raise MdlError("this sequence needs an `Interval` that runs forwards before it can be copied")
    return interval


def place_for(model: Model, sequence: Entity) -> Interval:
    """As long as `sequence`, and after every sequence and key of `model`."""
    (first, last), start = interval_to_copy(sequence), model[add.free_time]
    if start + last - first > LAST_TIME:
        raise MdlError("the timeline has no room after the last sequence")
    return start, start + last - first


def add_block(model: Model, sequence: Entity, name: str | None, interval: Interval) -> list[Edit]:
    """Without a name it keeps its own."""
    changes = [*set_interval(sequence, interval), *([] if name is None else rename_in_place(sequence, name.encode()))]
    changes += [Edit(splice.whole_span(sequence, line), b"") for line in sequence.all("Interval")[1:]]
    text = splice.text_with(splice.whole_span(sequence, sequence), changes)
    return add.add_entries(model, header.SEQUENCES.fields["Anim"], [text])


def show_as(model: Model, like: int, name: str) -> Iterator[Edit]:
    """Gives a new last sequence the geoset extents of another, and its entries in Popcorn emitters' guides."""
    sequences = spaces.members(model, Space.SEQUENCE)
    for geoset in model.blocks(geometry.GEOSET):
        extents = Mesh(geoset).sequence_extents
        if len(extents) >= len(sequences):
            yield splice.add(model, geoset, b"Anim{%b}" % extent_lines(extents[like]), extents[len(sequences) - 1])
    for emitter in model.blocks(emitters.POPCORN_EMITTER):
        yield from _guided_as(emitter, sequences[like].owner.label, name)


def _state_in(guide: bytes, name: str) -> bytes | None:
    """An entry means each sequence whose name starts with it."""
    entries = {decode(start).strip().lower(): state for start, state in _GUIDE_ENTRY.findall(guide)}
    fitting = [start for start in entries if name.strip().lower().startswith(start)]
    return entries.get(max(fitting, key=len, default="always"))


def _guided_as(emitter: Entity, old: str, new: str) -> Iterator[Edit]:
    line, guide = emitter.statement("AnimVisibilityGuide"), emitter.string("AnimVisibilityGuide") or b""
    state = _state_in(guide, old)
    if line is None or state in (None, _state_in(guide, new)) or re.search("[,=]", new):
        return
    name = new.strip().encode()
    if "escaped" in items_of(emitter.segment, line):
        name = mdx_strings.escaping_percents(name)
    guide = b"%b, %b=%b" % (guide.rstrip(b", \t\r\n"), name, state)
    if len(guide) > PATH_BYTES:
        raise MdlError(f"with this name an `AnimVisibilityGuide` would pass its limit of {PATH_BYTES} bytes")
    yield Edit(emitter.arg_span(line), b'"%b"' % guide)
