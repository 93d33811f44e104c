"""Moves the keys of an imported part to the timeline of its host, and hides it where the host's body is."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from mdl_ls import progress
from mdl_ls.edits import keys, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import Floats, Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.timeline import NO_INTERVAL, Interval
from mdl_ls.model.views.track import TIMED, Track
from mdl_ls.ops import templates
from mdl_ls.ops.combining.clips import Clip, Key, Played, replace_keys, rows_text, shifted, straight_keys
from mdl_ls.ops.combining.scenes import Scene
from mdl_ls.ops.visibility import can_be_hidden
from mdl_ls.schema import NODE_KINDS, TRACK, Field
from mdl_ls.schema.geometry import GEOSET, GEOSET_ANIM
from mdl_ls.schema.nodes import CAMERA

_FADES = ("Alpha", "Visibility", "EmissionRate")


def _switch_name(owner: Entity) -> str:
    return "Alpha" if owner.kind is GEOSET_ANIM else "Visibility"


def _is_switch(track: Entity) -> bool:
    return can_be_hidden(track.parent) and track.field.name == _switch_name(track.parent)


def retimed(part: Model, scenes: list[Scene], usual: int | None) -> tuple[list[Edit], list[Entity]]:
    """`usual` is the sequence to play where there is no namesake. Also gives the events that would never fire."""
    edits, silent, hides = list[Edit](), list[Entity](), any(scene.hidden for scene in scenes)
    tracks = [track for kind in TIMED for track in part.entities.get(kind, ()) if track.top.kind is not CAMERA]
    for track in progress.steps([track for track in tracks if track.row_count]):
        if (clock := Track(track).clock) is None:
            new = _by_sequence(part, track, scenes, usual)
        elif hides and _is_switch(track):  # A global sequence knows nothing of the body.
            new = _by_laps(part, track, scenes, clock)
            edits.append(splice.delete(part, track, track.items["GlobalSeqId"]))
        else:
            continue
        if not new and scenes and track.kind is TRACK and Track(track).each_key_acts:  # `Squirt` needs its track.
            start = np.array([scenes[0].start], np.float64)
            new = straight_keys(track.field, Track(track).interpolation, start, np.zeros((1, 1)))
        if new:
            edits += replace_keys(part, track, new)
        elif track.kind is TRACK:
            edits += keys.delete_track(part, track)
        else:
            silent.append(track.parent)
    return edits, silent


def _looping(clip: Clip, scene: Scene) -> list[Key]:
    if scene.shares_time and clip.is_still:
        return clip.stretched(scene.length, shares_time=True)
    if not scene.is_hidden:
        return clip.looped(scene.length)
    return [] if Track(clip.track).each_key_acts else [Key(0, key.text) for key in clip.keys[:1]]


def _by_sequence(part: Model, track: Entity, scenes: list[Scene], usual: int | None) -> list[Key]:
    @cache
    def clip(sequence: int | None) -> Clip:
        return Clip(track, NO_INTERVAL if sequence is None else part[timeline.intervals][sequence] or NO_INTERVAL)

    new = []
    for scene in scenes:
        if scene.namesake is not None:
            own = clip(scene.namesake).stretched(scene.length, scene.shares_time)
        elif track.field.name in _FADES and (dying := clip(scene.death)) and dying.ends_at_zero:
            own = [Key(0, dying.keys[-1].text)]
        else:
            own = _looping(clip(usual), scene)
        new += shifted(own, scene.start)
    return new


def _by_laps(part: Model, track: Entity, scenes: list[Scene], clock: int) -> list[Key]:
    duration, first = part[timeline.durations][clock], int(Table(track).times.min())
    is_constant = duration <= 0 or first > duration
    clip = Clip(track, (first, first) if is_constant else (0, duration))
    return [key for scene in scenes for key in shifted(_looping(clip, scene), scene.start)]


def hidden_with_body(part: Model, scenes: list[Scene]) -> Iterator[Edit]:
    """For a part whose keys are on the host's timeline already."""
    if not any(scene.hidden for scene in scenes):
        return
    anims = part.blocks(GEOSET_ANIM)
    for owner in [*anims, *filter(can_be_hidden, part.blocks(*NODE_KINDS))]:
        name = _switch_name(owner)
        if track := owner.child(name):
            yield from replace_keys(part, track, _masked_track(track, scenes))
        elif line := owner.statement(name):
            yield splice.replace(
                part, owner, line, _new_track(owner.kind.fields[name], owner.number(name) or 0, scenes)
            )
        else:
            yield splice.add_field(part, owner, name, _new_track(owner.kind.fields[name], 1, scenes))
    alpha = _new_track(GEOSET_ANIM.fields["Alpha"], 1, scenes)
    if plain := sorted(set(range(len(part.blocks(GEOSET)))) - {anim.integer("GeosetId") for anim in anims}):
        yield splice.add_block(part, "GeosetAnim", b"".join([templates.geoset_anim(index, alpha) for index in plain]))


def _masked_track(track: Entity, scenes: list[Scene]) -> list[Key]:
    new = []
    for scene in scenes:
        clip = Clip(track, (scene.start, scene.start + scene.length))
        own = clip.straightened() if scene.hidden else clip.keys
        new += _masked(track.field, clip.interpolation, own, clip.values_at, scene)
    return new


def _new_track(field: Field, value: float, scenes: list[Scene]) -> bytes:
    def fixed(times: Floats) -> Floats:
        return np.full((len(times), 1), value, np.float64)

    opening = straight_keys(field, None, np.zeros(1), fixed(np.zeros(1)))
    new = [key for scene in scenes for key in _masked(field, "DontInterp", opening, fixed, scene)]
    return b"%b %d{DontInterp,%b}" % (field.name.encode(), len(new), rows_text(new))


def _holds(spans: list[Interval], time: int) -> bool:
    return any(timeline.holds(span, time) for span in spans)


def _masked(field: Field, interpolation: str | None, own: list[Key], values_at: Played, scene: Scene) -> list[Key]:
    """The keys of one sequence: 0 while the body is hidden, and as they were for the rest."""
    if not scene.hidden:
        return shifted(own, scene.start)
    is_hidden = partial(_holds, scene.hidden)
    zeros, edges = {first for first, _ in scene.hidden}, {0, *(last + 1 for _, last in scene.hidden)}
    if interpolation not in (None, "DontInterp") and not scene.is_hidden:
        zeros |= {last for _, last in scene.hidden}
        edges |= {scene.length, *(first - 1 for first, _ in scene.hidden)}
    new = [key for key in own if not is_hidden(key.time)]
    edges = {time for time in edges - {key.time for key in new} if 0 <= time <= scene.length and not is_hidden(time)}
    for time in edges | zeros:
        times = np.array([float(time)])
        new += straight_keys(field, interpolation, times, np.zeros((1, 1)) if time in zeros else values_at(times))
    return shifted(sorted(new, key=lambda key: key.time), scene.start)
