"""Turns a fixed value into a track and back, and changes how a track runs between its keys."""

import re
from collections.abc import Iterator

import numpy as np

from mdl_ls.edits import keys, rows, splice, tracks
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.tracks import CURVED
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, implied
from mdl_ls.model.tables import decoding
from mdl_ls.model.tables.decoding import Floats
from mdl_ls.model.views import timeline
from mdl_ls.schema import TRACK, Field
from mdl_ls.schema.common import INTERPOLATIONS
from mdl_ls.schema.types import QUATERNION
from mdl_ls.syntax import Rows, Span, Statement
from mdl_ls.wording import short

NO_SEQUENCES = "a track only plays in a sequence, and the model has none"

_STORAGE_NOTE = re.compile(rb"//[ \t]*+mdx:")


def _only_steps(field: Field) -> bool:
    return field.type.integer or field.name == "Visibility"


def can_be_animated(owner: Entity, field: Field, line: Statement) -> bool:
    """No spelling is known for an animated texture slot after `<=`, other than the first."""
    if field.kind is not TRACK or implied.slot_of(field, line) != field.slot:
        return False
    return not any(implied.fixed_twin(track) is line for track in owner.children if track.kind is TRACK)


def animate(model: Model, owner: Entity, field: Field, line: Statement) -> list[Edit]:
    """Every sequence gets a key, since one without keys would take the field's default."""
    value = b"{%b}" % b",".join(line.args) if field.type.width else line.args[0]
    starts = [interval[0] for interval in model[timeline.intervals] if interval]
    if not starts:
        raise MdlError(NO_SEQUENCES)
    text = keys.track_text(line.name, "DontInterp" if _only_steps(field) else "Linear", dict.fromkeys(starts, value))
    return [_replaced(model, owner, line, text)]


def _replaced(model: Model, owner: Entity, item: splice.Item, text: bytes) -> Edit:
    """Comments from within go above it, except those that only describe how the old form is stored."""
    comments = [comment for comment in splice.comments_in(owner.span(item)) if not _STORAGE_NOTE.match(comment)]
    return splice.replace(model, owner, item, b"\n".join([*comments, text]))


def is_readable(track: Entity) -> bool:
    return not (track.damaged or track.broken or tracks.loose_tangents(track))


def fixed_value(track: Entity) -> bytes | None:
    """What `make_static` would write: the first key's value. None where the field cannot be given a static form."""
    if keys.line_in_place_of(track) is None:
        return None
    return keys.value_text(track.rows[0], 0) if track.rows else keys.text_under(track)


def make_static(model: Model, track: Entity) -> list[Edit]:
    value = fixed_value(track)
    assert value
    return [_replaced(model, track.parent, track, b"static %b %b," % (track.head.name.encode(), value))]


def other_interpolations(track: Entity) -> list[str]:
    names = [field.name for field in INTERPOLATIONS][: 1 if _only_steps(track.field) else None]
    return [name for name in names if name != track.choice("interpolation")]


def change_interpolation(model: Model, track: Entity, name: str) -> list[Edit]:
    """New tangents follow the straight lines between the keys, and a curve keeps its shape in the other notation."""
    old, edits = track.choice("interpolation"), list(tracks.set_interpolation(model, track, name))
    if name not in CURVED:
        return edits
    # A rotation's tangents are quaternions in both notations.
    tangents = None if track.field.type is QUATERNION else _tangents(model, track, old, name)
    for run, part in rows.chunks(track):
        own = None if tangents is None else tangents[part]
        if not run.shape.tangents:
            edits += _add_tangents(model, track, run, own)
        elif own is not None and old in CURVED:
            places = np.arange(run.count * run.shape.numbers).reshape(run.count, -1)[:, -own[0].size :]
            texts = [short(number).encode() for number in own.ravel().tolist()]
            edits += rows.with_numbers(track, run, zip(places.ravel().tolist(), texts, strict=True))
    return edits


@np.errstate(all="ignore")
def _tangents(model: Model, track: Entity, old: str | None, new: str) -> Floats:
    """For each key, the tangent in and the tangent out."""
    times, values, arriving, leaving = decoding.keys(track)
    if old == "Bezier":
        arriving, leaving = 3 * (values - arriving), 3 * (leaving - values)
    elif old != "Hermite":
        steps = np.diff(values, axis=0)
        if timeline.global_sequence_of(track) is None:  # Nothing runs from one sequence into the next.
            played = np.zeros(len(steps), np.bool_)
            for start, end in filter(None, model[timeline.intervals]):
                played[np.searchsorted(times, start) : max(int(np.searchsorted(times, end, "right")) - 1, 0)] = True
            steps[~played] = 0
        arriving, leaving = np.zeros_like(values), np.zeros_like(values)
        arriving[1:] = leaving[:-1] = steps
    if new == "Bezier":
        arriving, leaving = values - arriving / 3, values + leaving / 3
    return np.nan_to_num(np.stack([arriving, leaving], axis=1), posinf=0, neginf=0).clip(-3.4e38, 3.4e38)


def _add_tangents(model: Model, track: Entity, run: Rows, tangents: Floats | None) -> Iterator[Edit]:
    base, bounds, start = track.segment.offset_of(run), splice.row_bounds(run), splice.line_start(model, track, 1)
    for key in range(run.count):
        if tangents is None:
            pair = [keys.value_text(run, key)] * 2
        else:
            texts = [", ".join(map(short, numbers)).encode() for numbers in tangents[key].tolist()]
            pair = [b"{ %b }" % text if run.shape.width else text for text in texts]
        row, end = run.text[bounds[key] : bounds[key + 1]], base + bounds[key + 1]
        lead = start if b"\n" in row or b"\r" in row or b"//" in row else b" "
        yield Edit(Span(track.segment, end, end), b"%bInTan %b,%bOutTan %b," % (lead, pair[0], lead, pair[1]))
