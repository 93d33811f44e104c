"""The action that works out every extent afresh."""

from collections.abc import Iterator

from mdl_ls.model.soundness import UNSOUND, is_sound
from mdl_ls.ops.extents import compute_extents
from mdl_ls.schema.header import MODEL
from mdl_ls.server.actions.base import Action, editing, provides
from mdl_ls.server.snapshot import Snapshot


@provides("source.computeExtents.mdl")
def all_extents(snapshot: Snapshot, _start: int, _end: int) -> Iterator[Action]:
    model = snapshot.model
    if model.first(MODEL):
        yield Action(
            "Compute all extents",
            "source.computeExtents.mdl",
            editing(snapshot, lambda: compute_extents(model)),
            disabled=None if model[is_sound] else UNSOUND,
        )
