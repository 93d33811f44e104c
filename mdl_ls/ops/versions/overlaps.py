"""Parts the sequences that overlap, which Reforged plays as they are and the classic game does not."""

from mdl_ls.edits.passes import Passes
from mdl_ls.model import Model
from mdl_ls.model.views import timeline
from mdl_ls.ops import add
from mdl_ls.ops.retime import retime


def _overlapping(model: Model) -> list[int]:
    """Two with the very same interval are one animation under two names."""
    intervals = model[timeline.intervals]
    distinct = {ends: index for index, ends in enumerate(intervals) if ends and timeline.can_hold_keys(ends)}
    return sorted(timeline.overlaps_among({index: ends for ends, index in distinct.items()}))


def part_sequences(passes: Passes) -> list[int]:
    """Gives those that it has moved to the end of the timeline, with copies of the keys that they shared."""
    moved = []
    while overlapping := _overlapping(model := passes.model):
        index, start = overlapping[0], model[add.free_time]
        first, last = model[timeline.intervals][index] or timeline.NO_INTERVAL
        passes.add(retime(model, index, start, start + last - first).edits)
        moved.append(index)
    return sorted(moved)
