"""Whether all of a model could be read. What cannot be read may hold references that an edit would miss."""

from operator import attrgetter

from mdl_ls.errors import MdlError
from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.queries import derived, fact
from mdl_ls.schema import FILE

UNSOUND = "part of the model cannot be read; mend its syntax errors, unknown words and misshapen values first"
_is_damaged = attrgetter("damaged")


@fact(FILE)
def _is_readable(root: Entity) -> bool:
    return not root.broken and not any(map(_is_damaged, root.walk()))


@derived(_is_readable)
def is_sound(readable: tuple[bool, ...]) -> bool:
    return all(readable)


def require_sound(model: Model) -> None:
    if not model[is_sound]:
        raise MdlError(UNSOUND)


def why_no_model(model: Model) -> str | None:
    """For a file that is something else, or empty."""
    if model.tree.refusal:
        return model.tree.refusal.message
    if not model.tree.has_blocks:
        return model.tree.emptiness
    return None if model.blocks() else UNSOUND  # A heading is all there is.


def require_model(model: Model) -> None:
    if reason := why_no_model(model):
        raise MdlError(reason)
