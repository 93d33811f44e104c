"""Deletes the textures, materials, texture animations and global sequences that the model can do without."""

from collections.abc import Iterable, Iterator
from functools import partial

from mdl_ls.edits.passes import Passes, in_passes
from mdl_ls.edits.renumber import renumber
from mdl_ls.model import Model
from mdl_ls.model.refs import usage
from mdl_ls.model.soundness import require_sound
from mdl_ls.ops.delete import delete
from mdl_ls.ops.engine import Cursor, Offer, Operation, Result
from mdl_ls.schema import Space
from mdl_ls.wording import counted, listed


def _unused(model: Model) -> dict[Space, set[int]]:
    found: dict[Space, set[int]] = {}
    for member in model[usage.unused]:
        found.setdefault(member.space, set()).add(member.number)
    return found


def remove_unused(model: Model) -> Passes:
    require_sound(model)
    steps = [partial(delete, space=space, indices=indices) for space, indices in _unused(model).items()]
    return in_passes(model, *steps)


def merge(model: Model, space: Space, pairs: Iterable[tuple[int, int]]) -> Passes:
    """Points every use of the first of each pair at the second, its equal, and deletes it."""
    originals = dict(pairs)
    return in_passes(
        model, lambda model: renumber(model, space, originals), lambda model: delete(model, space, set(originals))
    )


class RemoveUnused(Operation, frozen=True):
    """Delete unused textures, materials, texture animations and global sequences."""

    action_kind = "source.removeUnused.mdl"

    def edits(self, model: Model) -> Result:
        gone = [counted(len(indices), space.value) for space, indices in _unused(model).items()]
        return Result(remove_unused(model), f"deleted {listed(gone)}")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        needless = None if cursor.model[usage.unused] else "the model has nothing unused"
        yield Offer(cls.purpose().removesuffix("."), cls(), needless)
