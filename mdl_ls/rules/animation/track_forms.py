"""Tracks whose form is at fault: no keys, no interpolation, or tangents that do not go with it."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import keys, tangents
from mdl_ls.model import Entity
from mdl_ls.model.tables import Table
from mdl_ls.model.views.track import CURVED, Track, only_steps
from mdl_ls.rules.engine.base import Fix, Report, Rule
from mdl_ls.rules.engine.naming import track_name
from mdl_ls.rules.engine.registry import checks_blocks
from mdl_ls.schema import TRACK
from mdl_ls.severity import Severity
from mdl_ls.wording import and_more

EMPTY_TRACK = Rule(
    "empty-track",
    Severity.WARNING,
    """A track has no keys.

    It does nothing. Blizzard's tools never write one, and a reconstruction of their binary reader refuses it; what the
    game does is not known.
    """,
)
MISSING_INTERPOLATION = Rule(
    "missing-interpolation",
    Severity.ERROR,
    """A track names none of `DontInterp`, `Linear`, `Hermite` and `Bezier`.

    Every tool writes this word first, and fan converters take whatever stands there for it, so they lose their place.
    Blizzard's own reader is thought to do without it.
    """,
)
TANGENT_MISMATCH = Rule(
    "tangent-mismatch",
    Severity.ERROR,
    """A key's tangents do not go with the interpolation of its track.

    Each key of a `Hermite` or `Bezier` track needs an `InTan` and then an `OutTan`; a key of a `Linear` or `DontInterp`
    track must have neither. Converters go by the interpolation, so they lose their place. This happens when only that
    word is changed.
    """,
)
INTERPOLATED_VISIBILITY = Rule(
    "interpolated-visibility",
    Severity.INFO,
    """A `Visibility` track is not `DontInterp`.

    Visibility is either on or off. The game seems to step from key to key whatever the track says, yet emitters with
    such a track are reported to show in sequences where they should not. Converted models in real maps have it on every
    emitter, so this is only information. A track whose keys all have one value is not reported.
    """,
)


def _changing_to(track: Entity, word: str, title: str) -> Fix:
    return Fix(title, partial(tangents.set_interpolation, track=track, word=word))


def _empty(track: Entity) -> Report:
    line = keys.line_in_place_of(track)
    title = f"Write `{line.decode()}`" if line else "Delete the track"
    # The texture under a track may be one that the model lacks.
    is_safe = not Track(track).has_comments and track.field.ref is None
    fix = Fix(title, partial(keys.delete_track, track=track), safe=is_safe)
    return EMPTY_TRACK.at(track.name_span(), f"{track_name(track)} has no keys", fix)


def _without_interpolation(track: Entity) -> Report:
    if Track(track).has_tangents.all() and not Track(track).loose_tangents:
        words = CURVED
    else:
        words = ("DontInterp", "Linear") if only_steps(track.field) else ("Linear", "DontInterp")
    message = f"{track_name(track)} names no interpolation, such as `{words[0]}`"
    fixes = [_changing_to(track, word, f"Add `{word}`") for word in words]
    return MISSING_INTERPOLATION.at(track.name_span(), message, *fixes)


def wrong_tangents(track: Entity, word: str) -> Report | None:
    view = Track(track)
    curved, loose = word in CURVED, view.loose_tangents
    count = track.row_count - view.keys_with_tangents if curved else view.keys_with_tangents
    if count:
        span = view.time_span(int((view.has_tangents != curved).argmax()))
        what = "needs an `InTan` and then an `OutTan`" if curved else "must not have tangents"
        message = f"this key {what}, since {track_name(track)} is `{word}`{and_more(count - 1, 'key')}"
    elif loose:
        span = track.name_span(loose[0])
        why = "is not one of a pair after a key" if curved else f"does not belong in a `{word}` track"
        message = f"this `{loose[0].name}` {why}{and_more(len(loose) - 1, 'tangent')}"
    else:
        return None
    if curved:
        title = "Add flat tangents" if count else "Delete the extra tangents"
        fixes = [Fix(title, partial(tangents.complete_tangents, track=track))]
        if count == track.row_count:
            fixes.append(_changing_to(track, "Linear", "Change to `Linear`"))
    else:
        fixes = [Fix("Delete the tangents", partial(tangents.remove_tangents, track=track))]
        if count == track.row_count and not loose:
            fixes += [_changing_to(track, other, f"Change to `{other}`") for other in CURVED]
    return TANGENT_MISMATCH.at(span, message, *fixes)


def report_interpolated(track: Entity, word: str) -> Report:
    return INTERPOLATED_VISIBILITY.at(
        track.name_span(track.items[word]),
        f"{track_name(track)} is on or off, so it should be `DontInterp`, not `{word}`",
        _changing_to(track, "DontInterp", "Change to `DontInterp`"),
    )


@checks_blocks(TRACK)
def track_forms(entities: list[Entity]) -> Iterator[Report]:
    for track in entities:
        word = Track(track).interpolation
        if not track.row_count:
            if track.head.shape != "i" or not int(track.head.args[0]):  # Otherwise the count is what is wrong.
                yield _empty(track)
        elif word is None:
            yield _without_interpolation(track)
        elif report := wrong_tangents(track, word):
            yield report
        elif word != "DontInterp" and track.field.name == "Visibility":
            values = Table(track).keys.values
            if values.min() != values.max():
                yield report_interpolated(track, word)
