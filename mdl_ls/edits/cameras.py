"""Writes a framing into a camera."""

from collections.abc import Iterator

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Entity, Model
from mdl_ls.model.views.framing import Framing
from mdl_ls.wording import short, vector


def _fields(view: Framing) -> dict[str, str]:
    return {
        "Position": vector(view.position),
        "FieldOfView": short(view.field_of_view),
        "FarClip": short(view.far_clip),
        "NearClip": short(view.near_clip),
    }


def _target_text(view: Framing) -> bytes:
    return f"Target{{Position {vector(view.target)},}}".encode()


def camera_text(name: str, view: Framing) -> bytes:
    """Spacing is left to the formatter."""
    lines = "".join([f"{keyword} {value}," for keyword, value in _fields(view).items()])
    return b'Camera "%b"{%b%b}' % (name.encode(), lines.encode(), _target_text(view))


def aim(model: Model, camera: Entity, view: Framing) -> Iterator[Edit]:
    """Its tracks stay."""
    yield from (splice.set_field(model, camera, keyword, value.encode()) for keyword, value in _fields(view).items())
    if target := camera.child("Target"):
        yield splice.set_field(model, target, "Position", vector(view.target).encode())
    else:
        yield splice.add_field(model, camera, "Target", _target_text(view))
