"""One page's view of one model, through all its versions."""

from pathlib import Path
from typing import Any

import msgspec

from mdl_ls.api.settings import DEFAULTS, Settings
from mdl_ls.api.sources.folder import forget_listings
from mdl_ls.model import Model
from mdl_ls.preview import parts
from mdl_ls.preview.focus import focus_at
from mdl_ls.preview.materials import file_of
from mdl_ls.preview.picking import Pick, picked_span
from mdl_ls.preview.pictures import Pictures
from mdl_ls.preview.scenes import SceneBuilder, blocks_in, changes
from mdl_ls.schema import Space

Message = dict[str, Any]
"""A `SceneMessage` of `editors/preview/src/scene.ts`, ready for any JSON encoder."""


def _message(value: object) -> Message:
    message: Message = msgspec.to_builtins(value)
    return message


class Preview:
    """It knows what its page has been sent, so a page that starts afresh needs a new one."""

    def __init__(self, path: Path | None = None, settings: Settings = DEFAULTS) -> None:
        self._builder = SceneBuilder()
        self._pictures = Pictures(path, settings)
        self._shown: tuple[Model, parts.Scene] | None = None

    def update(self, model: Model) -> Message | None:
        """A `SceneUpdate`, or None if the picture stays the same. Versions may be skipped."""
        scene = self._builder.build(model)
        changed = changes(self._shown[1] if self._shown else None, scene)
        self._shown = model, scene
        if "textures" in changed:
            bitmaps = zip(scene.textures, blocks_in(model, Space.TEXTURE), strict=True)
            self._pictures.want({texture.file: file_of(bitmap) for texture, bitmap in bitmaps if texture.file})
        return _message({"type": "scene", **changed}) if changed else None

    def next_texture(self) -> Message | None:
        """Reads and decodes a file, for a `TextureMessage`. After `update` or `look_again`, ask until there is none."""
        message = self._pictures.next_message()
        return _message(message) if message else None

    def look_again(self, settings: Settings | None = None) -> None:
        """Files may have come, changed or gone, or the settings have. Only textures that differ are sent again."""
        forget_listings()
        self._pictures.look_again(settings)

    def focus(self, offset: int) -> Message:
        """The `Focus` of a cursor in the version of the last update."""
        assert self._shown, "there has been no update"
        model, scene = self._shown
        return _message(focus_at(model, scene, offset))

    def picked(self, pick: Pick) -> tuple[int, int] | None:
        """What to select in the version of the last update. None if that has no such thing."""
        if self._shown and (span := picked_span(self._shown[0], pick)):
            return self._shown[0].tree.range(span)
        return None
