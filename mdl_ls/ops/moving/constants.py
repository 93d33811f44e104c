"""Tracks that hold one value in every sequence: a single key on a global sequence."""

from collections.abc import Iterable

from mdl_ls.edits import AnyEdit, Edit, keys, rows, splice
from mdl_ls.model import Entity, Model
from mdl_ls.model.refs import usage
from mdl_ls.model.tables import Floats, Table, spelling
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.ops import add
from mdl_ls.ops.delete import delete
from mdl_ls.schema import Field, Space
from mdl_ls.schema.header import GLOBAL_SEQUENCES

_DURATION = 1000


def is_constant(model: Model, track: Entity) -> bool:
    clock = Track(track).clock
    if track.row_count != 1 or clock is None or Table(track).keys_with_tangents:
        return False
    return 0 <= clock < len(model[timeline.durations]) and Table(track).number(0) == 0


class Constants:
    """Writes such tracks. Any global sequence serves them, and `new_clock` adds one if there was none."""

    def __init__(self, model: Model) -> None:
        self._model, self._is_used = model, False
        self.deleted_any = False

    def text(self, field: Field, value: Floats) -> bytes:
        self._is_used = True
        key = keys.spelled(field, spelling.texts_of(value))
        return b"%b 1{DontInterp,GlobalSeqId 0,0:%b,}" % (field.name.encode(), key)

    def set(self, owner: Entity, name: str, value: Floats) -> list[Edit]:
        """For a field whose track is missing, empty or constant. At its default it needs none."""
        model, field, track = self._model, owner.kind.fields[name], owner.child(name)
        is_default = bool((value == field.default).all())
        if not track or not track.row_count:
            if is_default:
                return []
            text = self.text(field, value)
            return [splice.replace(model, owner, track, text) if track else splice.add_field(model, owner, name, text)]
        if is_default and not Track(track).has_comments:
            self.deleted_any = True
            return keys.delete_track(model, track)
        return list(rows.write(Table(track), value))

    def new_clock(self) -> list[Edit]:
        if not self._is_used or self._model[timeline.durations]:
            return []
        return add.add_entries(self._model, GLOBAL_SEQUENCES.fields["Duration"], [b"Duration %d," % _DURATION])


def without_idle_clock(model: Model) -> Iterable[AnyEdit]:
    """Undoes `new_clock`, once the last constant has gone."""
    is_idle = any(each.space is Space.GLOBAL_SEQUENCE and not each.is_named for each in model[usage.unused])
    return delete(model, Space.GLOBAL_SEQUENCE, {0}) if model[timeline.durations] == (_DURATION,) and is_idle else []
