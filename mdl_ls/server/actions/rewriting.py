"""Other ways to write a value, a track or a geoset's faces."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import faces
from mdl_ls.model import Entity
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.ops import track_forms
from mdl_ls.schema import TRACK, geometry
from mdl_ls.server.actions.base import Action, editing, heading_at, provides, statement_at
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import excerpt
from mdl_ls.wording import counted

KIND = "refactor.rewrite"


@provides(KIND)
def track_rewrites(snapshot: Snapshot, start: int, _end: int) -> Iterator[Action]:
    if not (found := statement_at(snapshot, start)) or found[0].broken:
        return
    model, (entity, line) = snapshot.model, found
    field = entity.kind.fields.get(line.name)
    if entity.kind is TRACK and Track(entity).is_readable:
        yield from _on_track(snapshot, entity)
    elif field and line in entity.all(field.name) and track_forms.can_be_animated(entity, field, line):
        changes = editing(snapshot, partial(track_forms.animate, model, entity, field, line))
        disabled = None if any(model[timeline.intervals]) else track_forms.NO_SEQUENCES
        yield Action(f"Animate {field.name}, with a key in each sequence", KIND, changes, disabled)


def _on_track(snapshot: Snapshot, track: Entity) -> Iterator[Action]:
    for name in track_forms.other_interpolations(track):
        changes = editing(snapshot, partial(track_forms.change_interpolation, snapshot.model, track, name))
        yield Action(f"Change the interpolation to {name}", KIND, changes)
    if value := track_forms.fixed_value(track):
        title = f"Replace {counted(track.row_count, 'key')} with static {track.field.name} {excerpt(value)}"
        yield Action(title, KIND, editing(snapshot, partial(track_forms.make_static, snapshot.model, track)))


@provides(KIND)
def face_rewrites(snapshot: Snapshot, start: int, _end: int) -> Iterator[Action]:
    block = heading_at(snapshot, start)
    if block and block.kind is geometry.PRIMITIVES:
        block = block.parent
    if block is None or block.kind is not geometry.FACES or block.broken or block.damaged:
        return
    if any(Table(table).number_count > 3 * table.row_count for table in block.children):
        changes = editing(snapshot, partial(faces.regroup, snapshot.model, block, True))
        yield Action("Write one triangle to a row", KIND, changes)
    if any(table.row_count > 1 for table in block.children):
        changes = editing(snapshot, partial(faces.regroup, snapshot.model, block, False))
        yield Action("Write all triangles as one list", KIND, changes)
