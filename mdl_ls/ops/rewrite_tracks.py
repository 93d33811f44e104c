"""The operations on one track or fixed value, which is named by its path: `Arm/Rotation`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from mdl_ls.model import Entity, Model
from mdl_ls.model.describe import own_index
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.ops import track_forms
from mdl_ls.ops.engine import Arg, Cursor, Offer, Operation, Result, Things, Which
from mdl_ls.schema import FILE, TRACK, Field
from mdl_ls.syntax import Statement, excerpt
from mdl_ls.wording import counted


def _path(model: Model, entity: Entity) -> list[str]:
    """Each block by its name, or as `Material 0`. Lists such as `Materials` are left out."""
    if entity.kind is FILE:
        return []
    outer = _path(model, entity.parent)
    if entity.name is not None:
        return [*outer, entity.label]
    if (index := own_index(model, entity)) is not None:
        return [*outer, f"{entity.field.name} {index}"]
    return [*outer, entity.field.name] if outer else []


class _Tracks(Things):
    noun = "track"

    def targets(self, model: Model) -> list[Target]:
        return [Target(track) for track in model.entities.get(TRACK, []) if Track(track).is_readable]

    def name(self, model: Model, target: Target) -> str:
        return "/".join(_path(model, target.owner))


def _animatable_field(owner: Entity, line: Statement) -> Field | None:
    field = owner.kind.fields.get(line.name)
    if field and line in owner.all(field.name) and track_forms.can_be_animated(owner, field, line):
        return field
    return None


class _FixedValues(Things):
    noun = "fixed value"

    def targets(self, model: Model) -> list[Target]:
        return [
            Target(owner, line)
            for root in model.roots
            if not root.broken
            for owner in root.walk()
            for _, line in owner.members()
            if isinstance(line, Statement) and _animatable_field(owner, line)
        ]

    def name(self, model: Model, target: Target) -> str:
        assert target.statement
        return "/".join([*_path(model, target.owner), target.statement.name])


_TRACKS, _FIXED_VALUES = _Tracks(), _FixedValues()
_TRACK = Arg("The track, such as `Arm/Rotation` or `Material 0/Layer 1/Alpha`.", _TRACKS)


def _track_at(cursor: Cursor) -> Entity | None:
    block = cursor.block
    return block if block and block.kind is TRACK and Track(block).is_readable else None


class Animate(Operation, frozen=True):
    """Turn a fixed value into a track, with a key at the start of each sequence."""

    needs_sound_model = False
    value: Annotated[Which, Arg("The value, such as `Flame/Speed` or `GeosetAnim 0/Alpha`.", _FIXED_VALUES)]

    def obstacle(self, model: Model) -> str | None:
        return None if any(model[timeline.intervals]) else "a track only plays in a sequence, and the model has none"

    def edits(self, model: Model) -> Result:
        owner, line = target = _FIXED_VALUES.find(model, self.value)
        assert line
        edits = track_forms.animate(model, owner, owner.kind.fields[line.name], line)
        return Result(edits, f"animated {_FIXED_VALUES.name(model, target)}")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        owner, line = cursor.block, cursor.line
        if owner and line and (field := _animatable_field(owner, line)):
            yield Offer(f"Animate {field.name}, with a key in each sequence", cls(Target(owner, line)))


class SetInterpolation(Operation, frozen=True):
    """Change how a track runs between its keys.

    New tangents follow the straight lines between the keys. Hermite and Bezier convert to the same curve.
    """

    needs_sound_model = False
    track: Annotated[Which, _TRACK]
    to: Annotated[Literal["DontInterp", "Linear", "Hermite", "Bezier"], Arg("The new interpolation.")]

    def obstacle(self, model: Model) -> str | None:
        track = _TRACKS.find(model, self.track).owner
        if self.to not in (track.choice("interpolation"), *track_forms.other_interpolations(track)):
            return f"`{track.field.name}` can only step from key to key, with `DontInterp`"
        return None

    def edits(self, model: Model) -> Result:
        target = _TRACKS.find(model, self.track)
        is_so_already = target.owner.choice("interpolation") == self.to
        edits = [] if is_so_already else track_forms.change_interpolation(model, target.owner, self.to)
        return Result(edits, f"changed {_TRACKS.name(model, target)} to {self.to}")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        if track := _track_at(cursor):
            for name in track_forms.other_interpolations(track):
                yield Offer(f"Change the interpolation to {name}", cls.of({"track": Target(track), "to": name}))


class MakeStatic(Operation, frozen=True):
    """Replace a track with the value of its first key."""

    needs_sound_model = False
    track: Annotated[Which, replace(_TRACK, only=lambda track: bool(track_forms.fixed_value(track)))]

    def obstacle(self, model: Model) -> str | None:
        track = _TRACKS.find(model, self.track).owner
        return None if track_forms.fixed_value(track) else f"this `{track.field.name}` cannot be given a static value"

    def edits(self, model: Model) -> Result:
        target = _TRACKS.find(model, self.track)
        return Result(track_forms.make_static(model, target.owner), f"made {_TRACKS.name(model, target)} static")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        if (track := _track_at(cursor)) and (value := track_forms.fixed_value(track)):
            title = f"Replace {counted(track.row_count, 'key')} with static {track.field.name} {excerpt(value)}"
            yield Offer(title, cls(Target(track)))
