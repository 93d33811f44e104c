"""Things that show where they were meant to be hidden, or never show at all."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from mdl_ls.edits.keys import put_keys
from mdl_ls.model import Entity, implied
from mdl_ls.model.describe import position_among_siblings
from mdl_ls.model.tables import Marks
from mdl_ls.model.tables.key_table import KeyTable
from mdl_ls.model.views import timeline
from mdl_ls.model.views.schedule import Schedule, schedule_of
from mdl_ls.model.views.timeline import Interval, SequenceInfo
from mdl_ls.model.views.track import Track
from mdl_ls.rules.animation.key_timing import sequence_span
from mdl_ls.rules.engine.base import Fix, Mention, Related, Report, Rule
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_blocks
from mdl_ls.schema import NODE_KINDS, Space
from mdl_ls.schema.geometry import GEOSET_ANIM
from mdl_ls.schema.materials import LAYER, MATERIAL
from mdl_ls.schema.names import words_of
from mdl_ls.schema.nodes import BONE, HELPER
from mdl_ls.severity import Severity
from mdl_ls.syntax import excerpt
from mdl_ls.wording import counted, some_of

VISIBILITY_GAP = Rule(
    "visibility-gap",
    Severity.INFO,
    """Something that is hidden in most sequences has no `Alpha` or `Visibility` key in another, and so shows there.

    A sequence without keys takes the default, which is visible. This is the well-known corpse that lies beside a unit
    in a newly added animation. Blizzard's models also leave out keys on purpose where a thing should show. So this is
    reported only if it is hidden in at least two sequences, in most of those that have keys, and in more than lack
    them. A gap in a `Decay` or `Portrait` sequence does not count, nor do those of a part that shows in an `Alternate`
    form or in every ordinary `Stand`.
    """,
)
NEVER_VISIBLE = Rule(
    "never-visible",
    Severity.INFO,
    """The `Alpha` of a geoset animation, or of every layer of a material, is 0 in every sequence.

    The geoset is never drawn. It is a reported cause of parts that go missing in the game and show in an editor. But
    it is also how working models switch off a part that they do not need, so this is only information.
    """,
)

_SHOWN_ON_PURPOSE = ("decay", "portrait")
_MOST_NAMED = 3


class _Showing(NamedTuple):
    """What one track does in each sequence."""

    is_keyed: Marks
    keyed: int
    hidden: int
    """In how many it has keys, and in how many those are all 0."""


@np.errstate(all="ignore")
def _showings(switches: list[Entity], schedule: Schedule) -> list[_Showing | None]:
    """None for a track that is out of order."""
    table, count = KeyTable(switches), len(schedule.starts) - 1
    shown_before = np.concatenate(([0], (~(table.values[0] <= 0)).cumsum()))
    owners = np.arange(len(switches))[:, None]
    first, last = table.between(owners, schedule.starts[:count], schedule.ends[:count])
    keyed = first <= last
    hidden = keyed & (shown_before[last + 1] == shown_before[first])
    disordered = table.any_in_track(~(table.gaps >= 0)).tolist()
    rows = zip(disordered, keyed, keyed.sum(axis=1).tolist(), hidden.sum(axis=1).tolist(), strict=True)
    return [None if fault else _Showing(*row) for fault, *row in rows]


def _switch(entity: Entity) -> Entity | None:
    """The track by which the sequences show and hide this."""
    name = "Alpha" if entity.kind in (LAYER, GEOSET_ANIM) else "Visibility"
    track = entity.child(name)
    if track is None or track.damaged or entity.damaged:
        return None
    return track if track.row_count and Track(track).clock is None else None


def _is_ordinary_stand(name: str) -> bool:
    return words_of(name) & {"stand", "alternate"} == {"stand"}


def _gap(track: Entity, showing: _Showing, sequences: tuple[SequenceInfo, ...]) -> Report | None:
    is_keyed, keyed, hidden = showing
    if hidden < 2 or hidden * 2 <= keyed or not 0 < len(sequences) - keyed < hidden:
        return None
    words = {index: words_of(sequences[index].name) for index in (~is_keyed).nonzero()[0].tolist()}
    gaps = [index for index, found in words.items() if found.isdisjoint(_SHOWN_ON_PURPOSE)]
    stands = {index for index, (name, _) in enumerate(sequences) if _is_ordinary_stand(name)}
    if not gaps or any("alternate" in found for found in words.values()) or (stands and stands <= words.keys()):
        return None
    names = some_of(gaps, _MOST_NAMED, lambda index: f'"{excerpt(sequences[index].name)}"', "other sequence")
    zeros = {interval[0]: b"0" for index in gaps if (interval := sequences[index].interval)}
    return VISIBILITY_GAP.at(
        track.name_span(),
        f"{own_name(track)} is hidden in {counted(hidden, 'sequence')}, but has no key in {names}, so it shows there",
        Related("a sequence without a key", partial(sequence_span, index=gaps[0])),
        Fix(f"Hide it in {names}", partial(put_keys, track=track, new=zeros)),
    )


def _is_always_hidden(entity: Entity, hidden_tracks: set[Entity]) -> bool:
    if track := entity.child("Alpha"):
        return track in hidden_tracks
    return entity.number("Alpha") == 0 and not entity.damaged


_SWITCHED = (MATERIAL, GEOSET_ANIM, *(k for k in NODE_KINDS if "Visibility" in k.fields and k not in (BONE, HELPER)))
_of_switches = checks_blocks(*_SWITCHED, even_damaged=True).only_for(VISIBILITY_GAP, NEVER_VISIBLE)


@_of_switches.needing(timeline.sequences, timeline.known_intervals)
def visibility(
    entities: list[Entity], sequences: tuple[SequenceInfo, ...], intervals: tuple[Interval | None, ...] | None
) -> Iterator[Report]:
    parts = [part for entity in entities for part in (entity.children if entity.kind is MATERIAL else [entity])]
    switches = list(filter(None, map(_switch, parts))) if timeline.are_sound(intervals) else []
    # Both faults need keys in most sequences. This also keeps tracks times sequences within the size of the file.
    switches = [track for track in switches if track.row_count * 2 > len(sequences)]
    showings = _showings(switches, schedule_of(intervals)) if switches else []
    hidden_tracks: set[Entity] = set()
    for track, showing in zip(switches, showings, strict=True):
        if showing is None:
            continue
        shows_without_keys = implied.numbers_under(track)[0] > 0
        if showing.hidden == showing.keyed and (showing.keyed == len(sequences) or not shows_without_keys):
            hidden_tracks.add(track)
        elif shows_without_keys and (report := _gap(track, showing, sequences)):
            yield report
    for entity in entities:
        if entity.kind not in (MATERIAL, GEOSET_ANIM):
            continue
        faded = entity.children if entity.kind is MATERIAL else [entity]
        if faded and not entity.damaged and all(_is_always_hidden(part, hidden_tracks) for part in faded):
            if entity.kind is GEOSET_ANIM:
                what = Mention(Space.GEOSET, implied.index(entity, "GeosetId"))
            else:
                what = Mention(Space.MATERIAL, position_among_siblings(entity))
            subject = "the `Alpha` of every layer" if len(faded) > 1 else "`Alpha`"
            message = f"{subject} is 0 in every sequence, so {what} is never drawn"
            yield NEVER_VISIBLE.at(faded[0].name_span(faded[0].items["Alpha"]), message, what)
