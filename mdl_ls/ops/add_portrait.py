"""Gives a model what the game needs to show it in the portrait frame."""

import math
from collections.abc import Iterator

from mdl_ls.edits import AnyEdit, Edit, splice
from mdl_ls.edits.cameras import camera_text
from mdl_ls.edits.passes import Passes
from mdl_ls.errors import MdlError
from mdl_ls.model import Model, spaces
from mdl_ls.model.posing.head import Figure
from mdl_ls.model.tables import Table, spelling
from mdl_ls.model.views import timeline
from mdl_ls.model.views.framing import Framing, framing
from mdl_ls.ops.add_blocks import AddSequence
from mdl_ls.ops.combining import names
from mdl_ls.ops.copy_sequence import CopySequence
from mdl_ls.ops.engine import SEQUENCES, Cursor, Offer, Operation, Result
from mdl_ls.schema.geometry import BIND_POSE
from mdl_ls.schema.header import MODEL
from mdl_ls.schema.names import words_of
from mdl_ls.schema.nodes import CAMERA
from mdl_ls.wording import short

_CAMERA = "Portrait Camera"
_SEQUENCE = "Portrait"


def _has_sequence(model: Model) -> bool:
    return any("portrait" in words_of(sequence.name) for sequence in model[timeline.sequences])


def _bind_matrix(model: Model, view: Framing) -> Iterator[Edit]:
    """A bind pose has a row for each camera, after those of the nodes."""
    pose, nodes = model.first(BIND_POSE), len(model[spaces.node_ids])
    table = pose and pose.child("Matrices")
    if table and table.row_count == nodes + len(model.blocks(CAMERA)):
        row = f"{{1,0,0,0,1,0,0,0,1,{','.join(map(short, view.position))}}},".encode()
        yield from splice.set_counts(table, table.row_count + 1)
        if table.row_count == nodes:
            yield splice.append(model, table, row)
        else:
            first = Table(table).slots()[nodes]
            yield Edit(first, splice.laid_out(model, table, row) + splice.text_of(first))


def _first_camera(model: Model, view: Framing) -> Iterator[AnyEdit]:
    text, blocks = camera_text(_CAMERA, view), model.blocks()
    first = model.first(CAMERA)
    if first and (position := blocks.index(first)):
        before = blocks[position - 1]
        yield splice.add(model, before.parent, text, before)
    else:
        yield splice.add_block(model, "Camera", text)
    yield from _bind_matrix(model, view)


class AddPortrait(Operation, frozen=True):
    """Add a camera that frames the head, and a Portrait sequence if there is none.

    The head is what a bone named like `Bone_Head` moves, or else the place of `Head Ref`. Without either, the camera
    frames the whole model. It goes before any other camera, since a portrait uses the first. The sequence is a copy
    of Stand.
    """

    def edits(self, model: Model) -> Result:
        passes, added, notes = Passes(model), list[str](), list[str]()
        like, cameras = names.most_similar(model, _SEQUENCE), model.blocks(CAMERA)
        if not any(camera.label == _CAMERA for camera in cameras):
            figure = Figure(model, like)
            head = figure.head
            if not (box := head or figure.whole):
                raise MdlError("no geoset shows, so there is nothing for a camera to frame")
            view = framing(box)
            if not all(map(math.isfinite, spelling.as_stored([*view.position, view.far_clip]))):
                raise MdlError("the model is so large that the camera's place could not be stored")
            passes.add(_first_camera(model, view))
            added.append(f"a camera that frames the {'head' if head else 'whole model'}")
            if not head:
                notes.append("nothing shows at a bone or an attachment with `Head` in its name")
            if cameras:
                notes.append("the new camera comes first, so the portrait no longer uses the one that was there")
        if not _has_sequence(model):
            operation = AddSequence(_SEQUENCE) if like is None else CopySequence(like, _SEQUENCE)
            passes.add(operation.run(passes.model).passes)
            source = "" if like is None else f" as a copy of {SEQUENCES.described(model, [like])}"
            added.append(f'sequence "{_SEQUENCE}"{source}')
        return Result(passes, "added " + ", and ".join(added), notes)

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        counts = cursor.model[spaces.block_counts]
        if cursor.heading and cursor.heading.kind is MODEL and counts["Geoset"] and not counts["Camera"]:
            yield Offer("Add a portrait", cls())
