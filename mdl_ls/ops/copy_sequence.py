"""Adds a copy of a sequence, forwards or backwards."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from mdl_ls import progress
from mdl_ls.model import Model
from mdl_ls.model.describe import described
from mdl_ls.model.spaces import Target
from mdl_ls.model.views.schedule import within
from mdl_ls.model.views.track import SharedKeys
from mdl_ls.ops.combining import names, new_sequence
from mdl_ls.ops.combining.clips import Clip, add_keys, shifted
from mdl_ls.ops.engine import SEQUENCES, Arg, Cursor, Operation, Prompt, Result, Which
from mdl_ls.ops.rename import fault_in_name
from mdl_ls.schema import header


def _next_name(model: Model, given: Mapping[str, Any]) -> str:
    return names.free_name(SEQUENCES.find(model, given["sequence"]).owner.label, names.sequence_names(model))


class CopySequence(Operation, frozen=True):
    """Add a copy of a sequence, with all its keys, events and extents.

    It goes last, so triggers that play a sequence by its index are not affected. What follows a global sequence runs on
    by itself, and so is not reversed.
    """

    sequence: Annotated[Which, Arg("The sequence to copy.", SEQUENCES)]
    name: Annotated[str, Arg("What to call the copy.", suggest=_next_name)]
    reverse: Annotated[bool, Arg("Make the copy play backwards.")] = False

    def obstacle(self, model: Model) -> str | None:
        new_sequence.place_for(model, SEQUENCES.find(model, self.sequence).owner)
        return fault_in_name(self.name.encode())

    def edits(self, model: Model) -> Result:
        sequence, line = SEQUENCES.find(model, self.sequence).owner, SharedKeys(model)
        old, (start, end) = new_sequence.interval_to_copy(sequence), new_sequence.place_for(model, sequence)
        edits = new_sequence.add_block(model, sequence, self.name, (start, end))
        edits += new_sequence.show_as(model, SEQUENCES.index(model, self.sequence), self.name)
        for track, _ in progress.steps(line.marked(within(line.times, [old]))):
            clip = Clip(track, old)
            edits += add_keys(model, track, shifted(clip.backwards() if self.reverse else clip.keys, start))
        summary = f'copied {described(model, sequence)}{" backwards" if self.reverse else ""} to "{self.name}"'
        is_taken = names.loose(self.name) in names.sequence_names(model)
        notes = ["another sequence has that name, and the game picks among them at random"] if is_taken else []
        return Result(edits, summary, notes)

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Prompt]:
        if (sequence := cursor.heading) and sequence.kind is header.SEQUENCE:
            index = SEQUENCES.index(cursor.model, Target(sequence))
            yield Prompt(f"Copy or reverse {described(cursor.model, sequence)}...", {"sequence": index})
