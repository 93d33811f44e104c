"""The operations that hide or show a part. As code actions, each sequence has its own, which needs no prompt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from mdl_ls.model import Model
from mdl_ls.model.describe import described
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import timeline
from mdl_ls.ops.engine import GEOSETS, NODES, SEQUENCES, Arg, Cursor, Members, Offer, Operation, Result, Which
from mdl_ls.ops.visibility import Visibility, can_be_hidden
from mdl_ls.schema import Space
from mdl_ls.wording import printable

_PARTS = {"geoset": GEOSETS, "node": NODES, "geoset_animation": Members(Space.GEOSET_ANIM)}
_MOST_SEQUENCES = 500


class _Change(Operation, frozen=True, kw_only=True):
    one_of = tuple(_PARTS)
    geoset: Annotated[Which | None, Arg("The geoset.", GEOSETS)] = None
    node: Annotated[Which | None, Arg("The emitter, light or attachment.", NODES, only=can_be_hidden)] = None
    geoset_animation: Annotated[Which | None, Arg("One `GeosetAnim` block.", _PARTS["geoset_animation"])] = None
    sequence: Annotated[Sequence[Which], Arg("The sequence.", SEQUENCES)]

    def _visibility(self, model: Model) -> Visibility:
        [name] = [name for name in _PARTS if getattr(self, name) is not None]
        return Visibility(model, _PARTS[name].find(model, getattr(self, name)).owner)

    def obstacle(self, model: Model) -> str | None:
        visibility = self._visibility(model)
        if not can_be_hidden(visibility.entity):
            return f"{described(model, visibility.entity)} has no visibility of its own; name a geoset that it moves"
        reasons = map(visibility.obstacle, sorted(SEQUENCES.indices(model, self.sequence)))
        return next(filter(None, reasons), None)

    def _changed(self, model: Model, show: bool, only: bool = False) -> Result:
        visibility = self._visibility(model)
        edits = visibility.change(SEQUENCES.indices(model, self.sequence), show, hide_elsewhere=only)
        what, where = described(model, visibility.entity), SEQUENCES.described(model, self.sequence)
        return Result(edits, f"{'showed' if show else 'hid'} {what} {'only in' if only else 'in'} {where}")


class Hide(_Change, frozen=True):
    """Hide a geoset, an emitter, a light or an attachment in some sequences.

    Every other sequence gets a key of its own, and looks as it did.
    """

    def edits(self, model: Model) -> Result:
        return self._changed(model, show=False)

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        """Those of `Show` too, so that the menu goes by sequence."""
        model, entity = cursor.model, cursor.heading
        if entity and entity.field.name in ("Alpha", "Visibility"):
            entity = entity.parent
        if entity is None or not can_be_hidden(entity):
            return
        part = {name: Target(entity) for name, things in _PARTS.items() if things.space is entity.field.defines}
        names, hidden = _sequence_names(model), Visibility(model, entity).hidden()
        for index, name in enumerate(names):
            if index in hidden:
                yield Offer(f"Show in {name}", Show(sequence=[index], only=False, **part))
            else:
                yield Offer(f"Hide in {name}", cls(sequence=[index], **part))
        for index, name in enumerate(names):
            is_so_already = index not in hidden and len(hidden) >= len(names) - 1
            if len(names) > 1 and not is_so_already:
                yield Offer(f"Show only in {name}", Show(sequence=[index], only=True, **part))


class Show(_Change, frozen=True, kw_only=True):
    """Show a geoset, an emitter, a light or an attachment in some sequences.

    A fade that such a sequence already has is kept.
    """

    only: Annotated[bool, Arg("Hide it in all other sequences.")] = False

    def edits(self, model: Model) -> Result:
        return self._changed(model, show=True, only=self.only)


def _sequence_names(model: Model) -> list[str]:
    names = [printable(sequence.name[:80]) for sequence in model[timeline.sequences][:_MOST_SEQUENCES]]
    counts = Counter(names)
    return [f'"{name}" (sequence {index})' if counts[name] > 1 else f'"{name}"' for index, name in enumerate(names)]
