"""Deletes the textures, materials, texture animations and global sequences that the model can do without."""

from functools import partial

from mdl_ls.edits.changes import Edit
from mdl_ls.edits.passes import in_passes
from mdl_ls.edits.renumber import renumber
from mdl_ls.model import Model
from mdl_ls.model.refs import usage
from mdl_ls.model.soundness import require_sound
from mdl_ls.ops.delete import delete
from mdl_ls.schema import Space


def remove_unused(model: Model) -> list[Edit]:
    require_sound(model)
    gone: dict[Space, set[int]] = {}
    for member in model[usage.unused]:
        gone.setdefault(member.space, set()).add(member.number)
    return in_passes(model, *(partial(delete, space=space, indices=indices) for space, indices in gone.items()))


def merge(model: Model, space: Space, copy: int, original: int) -> list[Edit]:
    """Points every use of a member at its equal, and deletes it."""
    return in_passes(
        model, lambda model: renumber(model, space, {copy: original}), lambda model: delete(model, space, {copy})
    )
