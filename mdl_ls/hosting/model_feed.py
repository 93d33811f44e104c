"""What a page is told of a model."""

from time import monotonic
from typing import Any

import msgspec

from mdl_ls.hosting.channel import Version
from mdl_ls.model import Model
from mdl_ls.preview import Message, Pick, Preview
from mdl_ls.syntax.lines import Lines

_TEXTURE_SECONDS = 0.1
"""A small model comes with all its textures, and a large one shows while the rest are decoded."""


class ModelFeed:
    def __init__(self) -> None:
        self._preview: Preview | None = None
        self._sent: Version[Model] | None = None
        self._focus: Message | None = None

    def news(self, version: Version[Model]) -> list[Message]:
        preview = self._preview = self._preview or Preview(version.path, version.settings)
        sent, self._sent = self._sent, version
        messages = []
        is_edited = sent is None or version.content.tree is not sent.content.tree
        if is_edited and (update := preview.update(version.content)):
            messages.append(update)
        if version.cursor is not None and (sent is None or is_edited or version.cursor != sent.cursor):
            before, self._focus = self._focus, preview.focus(version.cursor)
            if not is_edited or self._focus != before:  # Typing in a sequence does not start it again.
                messages.append(self._focus)
        deadline = monotonic() + _TEXTURE_SECONDS
        while monotonic() < deadline and (texture := preview.next_texture()):
            messages.append(texture)
        return messages

    def look_again(self, version: Version[Model]) -> None:
        if self._preview:
            self._preview.look_again(version.settings)

    def locate(self, pick: dict[str, Any]) -> tuple[Lines, int, int] | None:
        if self._preview and self._sent and (place := self._preview.picked(msgspec.convert(pick, Pick))):
            return self._sent.lines, *place
        return None
