"""Turns a fixed value into a track and back, and changes how a track runs between its keys."""

import re
from collections.abc import Iterator

import numpy as np

from mdl_ls.edits import keys, rows, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.tangents import set_interpolation
from mdl_ls.model import Entity, Model, implied
from mdl_ls.model.tables import Floats, Table, spelling
from mdl_ls.model.views import timeline
from mdl_ls.model.views.curves import control_points, slopes
from mdl_ls.model.views.track import CURVED, Track, only_steps
from mdl_ls.schema import TRACK, Field
from mdl_ls.schema.common import INTERPOLATIONS
from mdl_ls.schema.types import QUATERNION
from mdl_ls.syntax import Span, Statement

_STORAGE_NOTE = re.compile(rb"//[ \t]*+mdx:")


def can_be_animated(owner: Entity, field: Field, line: Statement) -> bool:
    """No spelling is known for an animated texture slot after `<=`, other than the first."""
    if field.kind is not TRACK or implied.slot_of(field, line) != field.slot:
        return False
    return not any(implied.fixed_twin(track) is line for track in owner.children if track.kind is TRACK)


def animate(model: Model, owner: Entity, field: Field, line: Statement) -> list[Edit]:
    """Every sequence gets a key, since one without keys would take the field's default."""
    value = b"{%b}" % b",".join(line.args) if field.type.width else line.args[0]
    starts = [interval[0] for interval in model[timeline.intervals] if interval]
    text = keys.track_text(line.name, "DontInterp" if only_steps(field) else "Linear", dict.fromkeys(starts, value))
    return [_replaced(model, owner, line, text)]


def _replaced(model: Model, owner: Entity, item: splice.Item, text: bytes) -> Edit:
    """Comments from within go above it, except those that only describe how the old form is stored."""
    comments = [comment for comment in splice.comments_in(owner.span(item)) if not _STORAGE_NOTE.match(comment)]
    return splice.replace(model, owner, item, b"\n".join([*comments, text]))


def fixed_value(track: Entity) -> bytes | None:
    """What `make_static` would write: the first key's value. None where the field cannot be given a static form."""
    if keys.line_in_place_of(track) is None:
        return None
    return keys.value_text(track, 0) if track.row_count else keys.text_under(track)


def make_static(model: Model, track: Entity) -> list[Edit]:
    value = fixed_value(track)
    assert value
    return [_replaced(model, track.parent, track, b"static %b %b," % (track.head.name.encode(), value))]


def other_interpolations(track: Entity) -> list[str]:
    names = ["DontInterp"] if only_steps(track.field) else [field.name for field in INTERPOLATIONS]
    return [name for name in names if name != track.choice("interpolation")]


def change_interpolation(model: Model, track: Entity, name: str) -> list[Edit]:
    """New tangents follow the straight lines between the keys, and a curve keeps its shape in the other notation."""
    old, edits = track.choice("interpolation"), list(set_interpolation(model, track, name))
    if name not in CURVED:
        return edits
    # A rotation's tangents are quaternions in both notations.
    tangents = None if track.field.type is QUATERNION else _tangents(model, track, old, name)
    view = Track(track)
    edits += _add_tangents(model, view, tangents)
    if tangents is not None and old in CURVED:
        written = view.has_tangents
        after_values = view.first_indices()[written, None] + 1 + view.width
        edits += rows.write_numbers(view, after_values + np.arange(2 * view.width), tangents[written])
    return edits


@np.errstate(all="ignore")
def _tangents(model: Model, track: Entity, old: str | None, new: str) -> Floats:
    """For each key, the tangent in and the tangent out."""
    times, values, arriving, leaving = Table(track).keys
    if old == "Bezier":
        arriving, leaving = slopes(values, arriving, leaving)
    elif old != "Hermite":
        steps = np.diff(values, axis=0)
        if Track(track).clock is None:  # Nothing runs from one sequence into the next.
            played = np.zeros(len(steps), np.bool_)
            for start, end in filter(None, model[timeline.intervals]):
                played[np.searchsorted(times, start) : max(int(np.searchsorted(times, end, "right")) - 1, 0)] = True
            steps[~played] = 0
        arriving, leaving = np.zeros_like(values), np.zeros_like(values)
        arriving[1:] = leaving[:-1] = steps
    if new == "Bezier":
        arriving, leaving = control_points(values, arriving, leaving)
    return np.nan_to_num(np.stack([arriving, leaving], axis=1), posinf=0, neginf=0).clip(-3.4e38, 3.4e38)


def _add_tangents(model: Model, view: Track, tangents: Floats | None) -> Iterator[Edit]:
    """To the keys that have none. Without `tangents`, they repeat the value."""
    track, slots, start = view.entity, view.slots(), splice.line_start(model, view.entity, 1)
    for key in np.flatnonzero(~view.has_tangents).tolist():
        if tangents is None:
            pair = [keys.value_text(track, key)] * 2
        else:
            pair = [keys.spelled(track.field, spelling.texts_of(numbers)) for numbers in tangents[key]]
        row, end = splice.text_of(slots[key]), slots[key].end
        lead = start if b"\n" in row or b"\r" in row or b"//" in row else b" "
        yield Edit(Span(track.segment, end, end), b"%bInTan %b,%bOutTan %b," % (lead, pair[0], lead, pair[1]))
