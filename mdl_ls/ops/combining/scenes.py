"""What an imported part is to do in each sequence of its host: what it plays, and when it is hidden."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdl_ls.edits.rows import marked_runs
from mdl_ls.model import Entity, Model
from mdl_ls.model.memo import remembered
from mdl_ls.model.posing.opacity import Opacities, change_times, drawn_in
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.schedule import within
from mdl_ls.model.views.timeline import Interval
from mdl_ls.model.views.track import Track
from mdl_ls.ops.combining import names
from mdl_ls.ops.visibility import Visibility, can_be_hidden, sharing_time
from mdl_ls.schema import NODE_KINDS
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.names import words_of
from mdl_ls.schema.nodes import ATTACHMENT


class Scene(NamedTuple):
    """One sequence of the host."""

    sequence: int
    start: int
    length: int
    namesake: int | None
    """The source's sequence of the same name."""
    death: int | None
    """The source's `Death`, if this sequence comes after death."""
    hidden: list[Interval]
    """When the host's body is, counted from the start."""
    shares_time: bool
    """Then it also plays some keys of another."""

    @property
    def is_hidden(self) -> bool:
        return self.hidden == [(0, self.length)]


def scenes_of(host: Model, source: Model) -> list[Scene]:
    """In order of time. Where sequences share time, the keys there are for the later one."""
    intervals = host[timeline.intervals]
    playing = sorted((ends, index) for index, ends in enumerate(intervals) if ends and timeline.can_hold_keys(ends))
    longest = {start: (end, index) for (start, end), index in playing}
    starts = list(longest)
    lengths = [min(longest[start][0], later - 1) - start for start, later in zip(starts, [*starts[1:], 2**63])]  # noqa: B905
    played = [(start, longest[start][0]) for start in starts]
    namesake, scenes = _namesakes(source), []
    for start, length, hidden in zip(starts, lengths, _hidden_spans(host, played, lengths), strict=True):
        _, index = longest[start]
        name = host[timeline.sequences][index].name
        death = None if words_of(name).isdisjoint(names.AFTER_DEATH) else namesake("Death")
        scenes.append(Scene(index, start, length, namesake(name), death, hidden, index in host[sharing_time]))
    return scenes


def _namesakes(source: Model) -> Callable[[str], int | None]:
    """`Attack - 2` is an `Attack` too, but each other `Stand` plays the source's at its own speed."""
    same, alike = dict[str, int](), dict[frozenset[str], int]()
    for index, (name, interval) in enumerate(source[timeline.sequences]):
        if timeline.can_hold_keys(interval):
            same.setdefault(names.loose(name), index)
            alike.setdefault(words_of(name), index)
    alike.pop(frozenset({"stand"}), None)
    return lambda name: same.get(names.loose(name), alike.get(words_of(name)))


def _body(host: Model) -> int | None:
    """The largest geoset that shows all through `Stand`."""
    stand = names.most_similar(host, "Stand")
    if stand is None:
        return None
    start, end = host[timeline.intervals][stand] or timeline.NO_INTERVAL
    opacities = Opacities(host, Moments.within(start, end, np.linspace(start, end, 5)))
    sizes = [Mesh(geoset).vertex_count or 0 for geoset in host.blocks(GEOSET)]
    by_size = sorted(range(len(sizes)), key=lambda index: -sizes[index])
    return next((index for index in by_size if (opacities.of(index) > 0).all()), None)


def _hidden_spans(host: Model, intervals: list[Interval], lengths: list[int]) -> list[list[Interval]]:
    """When the body is hidden, within so much of each interval. Those parts are in order, and do not overlap."""
    if (body := _body(host)) is None:
        return [[] for _ in intervals]
    starts, ends = np.array(intervals, np.float64).T
    changes = np.concatenate([change_times(host, body), starts, starts + lengths])
    times = np.unique([changes - 1, changes, changes + 1])
    times = np.union1d(times, (times[:-1] + times[1:]) // 2)
    times = times[within(times, list(zip(starts, starts + lengths, strict=True)))]
    owners = starts.searchsorted(times, "right") - 1
    hidden = Opacities(host, Moments(times, starts[owners], ends[owners])).of(body) <= 0
    elapsed, cuts = (times - starts[owners]).astype(int).tolist(), times.searchsorted([*starts, np.inf]).tolist()
    return [
        [(elapsed[at + first], elapsed[at + end - 1]) for first, end in marked_runs(hidden[at:stop])]
        for at, stop in pairwise(cuts)
    ]


@remembered
def showing(part: Model) -> set[int]:
    """The sequences in which a model draws, lights or emits anything."""
    found = {int(index) for geoset in range(len(part.blocks(GEOSET))) for index in drawn_in(part, geoset).nonzero()[0]}
    for node in part.blocks(*NODE_KINDS):
        if can_be_hidden(node) and node.kind is not ATTACHMENT:
            switch = Visibility(part, node)
            hidden = switch.hidden() if switch.follows_sequences else set()
            found |= {index for index, ends in switch.intervals.items() if index not in hidden and _emits(node, ends)}
    return found


def _emits(node: Entity, interval: Interval) -> bool:
    rate = node.child("EmissionRate")
    if rate is None or Track(rate).clock is not None:
        return True
    times, values, *_ = Table(rate).keys
    return bool(values[within(times, [interval])].any())
