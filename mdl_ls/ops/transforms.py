"""Scales, turns, moves or mirrors the whole model."""

from collections.abc import Iterator
from typing import Annotated, Literal

from mdl_ls.model import Model
from mdl_ls.ops.engine import Arg, Cursor, Operation, Prompt, Result, Vector
from mdl_ls.ops.moving.transform import Transform, reflection, turn_about
from mdl_ls.ops.moving.whole_model import moved
from mdl_ls.schema import emitters, header, nodes
from mdl_ls.wording import counted

Axis = Literal["x", "y", "z"]
_SMALLEST_FACTOR = 1e-6


def _notes(model: Model, transform: Transform) -> Iterator[str]:
    """What no edit of this file can make follow."""
    if transform.factor != 1:
        users = model.blocks(nodes.ATTACHMENT, emitters.PARTICLE_EMITTER, emitters.POPCORN_EMITTER)
        if count := sum(bool((node.child("Particle") or node).string("Path")) for node in users):
            yield f"other files keep their size, and are shown by {counted(count, 'node')}"
    if transform.axes[2, 2] != 1:
        users = model.blocks(emitters.PARTICLE_EMITTER, emitters.PARTICLE_EMITTER2, emitters.RIBBON_EMITTER)
        if count := sum(bool(node.child("Gravity") or node.number("Gravity")) for node in users):
            yield f"gravity still pulls straight down in {counted(count, 'emitter')}"


class _WholeModel(Operation, frozen=True):
    def transform(self) -> Transform:
        raise NotImplementedError

    def summary(self) -> str:
        raise NotImplementedError

    def edits(self, model: Model) -> Result:
        transform = self.transform()
        passes, added, distorted = moved(model, transform)
        adding = f", adding {counted(added, 'node')} to hold the turn" if added else ""
        notes = [f"look at {node}: it inherits an uneven scale but no turn, and may change shape" for node in distorted]
        return Result(passes, self.summary() + adding, [*_notes(model, transform), *notes])

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Prompt]:
        if cursor.heading and cursor.heading.kind is header.MODEL:
            yield Prompt(f"{cls.__name__} the model...", {}, cls.unfit(cursor.model))


class Scale(_WholeModel, frozen=True):
    """Make the whole model larger or smaller, about the origin.

    Its motion, `MoveSpeed`, particles, ribbons, lights, cameras and collision shapes grow with it. Models and effects
    from other files keep their size.
    """

    factor: Annotated[float, Arg("How many times as large: 2 doubles it, and 0.5 halves it.", metavar="F")]

    def obstacle(self, model: Model) -> str | None:
        if self.factor < 0:
            return "the factor must be above 0; to flip the model, use `mirror`"
        return (
            f"a factor of {self.factor:g} would leave nothing of the model" if self.factor < _SMALLEST_FACTOR else None
        )

    def transform(self) -> Transform:
        return Transform(factor=self.factor)

    def summary(self) -> str:
        return f"scaled the model by {self.factor:g}"


class Rotate(_WholeModel, frozen=True):
    """Turn the whole model about an axis through the origin.

    Emitters and attachments turn with it, and billboards still face the camera. For that a node may get a constant
    `Rotation`, or nodes named `..._Turn` above it and `..._TurnBack` below it. Turning back takes them out again.

    A right angle is exact. At any other, extents and collision boxes grow to hold the turned box. Gravity still pulls
    down, and a camera that is tipped over rolls by the angle that fits its position at rest.
    """

    axis: Annotated[Axis, Arg("The axis: x points forwards, y to the model's left, and z up.")]
    degrees: Annotated[float, Arg("The angle, counter-clockwise as seen from the tip of the axis.", metavar="D")]

    def transform(self) -> Transform:
        return Transform(turn_about("xyz".index(self.axis), self.degrees))

    def summary(self) -> str:
        return f"turned the model by {self.degrees:g} degrees about {self.axis}"


class Move(_WholeModel, frozen=True):
    """Move the whole model, with its pivots, cameras and collision shapes."""

    by: Annotated[Vector, Arg("How far forwards, to the model's left, and up.")]

    def transform(self) -> Transform:
        return Transform(offset=self.by)

    def summary(self) -> str:
        return "moved the model by " + ", ".join(f"{part:g}" for part in self.by)


class Mirror(_WholeModel, frozen=True):
    """Flip the whole model, with its faces still outside out.

    Names stay, so `Hand Left Ref` is then on the right. Nodes that point somewhere are turned as `rotate` turns them.
    """

    axis: Annotated[Axis, Arg("The coordinate that changes sign: y swaps left and right.")]

    def transform(self) -> Transform:
        return Transform(reflection("xyz".index(self.axis)))

    def summary(self) -> str:
        return f"mirrored the model in {self.axis}"
