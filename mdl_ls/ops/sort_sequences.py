"""Lists the sequences in order of time."""

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.errors import MdlError
from mdl_ls.model import Model, spaces
from mdl_ls.model.soundness import require_sound
from mdl_ls.model.views import timeline
from mdl_ls.ops.engine import Operation, Result
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET


def sort_sequences(model: Model) -> list[Edit]:
    """Each geoset's `Anim` blocks go by position, so they move too."""
    require_sound(model)
    intervals = model[timeline.intervals]
    order = sorted(range(len(intervals)), key=lambda index: intervals[index] or timeline.NO_INTERVAL)
    slots = [splice.whole_span(target.owner, target.item) for target in spaces.members(model, Space.SEQUENCE)]
    edits = splice.reorder(model, slots, order)
    for geoset in model.blocks(GEOSET):
        slots = [splice.whole_span(geoset, anim) for anim in geoset.all("Anim")]
        if any(index >= len(slots) for index in order[: len(slots)]):
            raise MdlError("a geoset has `Anim` blocks for only some sequences; compute the extents first")
        edits += splice.reorder(model, slots, order[: len(slots)])
    return edits


class SortSequences(Operation, frozen=True):
    """List the sequences in order of time.

    Triggers that play a sequence by its index need the new one.
    """

    def edits(self, model: Model) -> Result:
        return Result(sort_sequences(model), "sorted the sequences")
