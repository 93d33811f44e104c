"""Files that are previewed without an editor. A click moves a cursor of their own, so what is clicked lights up."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Generic

from mdl_ls.api import conversion, files
from mdl_ls.api.formats import FORMATS, Format
from mdl_ls.api.settings import Settings
from mdl_ls.errors import MdlError
from mdl_ls.hosting.channel import Content, Version
from mdl_ls.hosting.differences import shared_ends
from mdl_ls.hosting.model_feed import ModelFeed
from mdl_ls.hosting.placement_feed import PlacementFeed
from mdl_ls.model import Model
from mdl_ls.syntax import parse
from mdl_ls.syntax.lines import Lines


class FileOnDisk(ABC, Generic[Content]):
    def __init__(self, path: Path, format_: Format, settings: Settings, on_click: Callable[[int], None]) -> None:
        self.name = path.name
        self._path, self._format, self._settings, self._on_click = path, format_, settings, on_click
        self._on_disk: files.Version = None
        self._text = b""
        self._version: Version[Content] | None = None
        self._problem: str | None = None

    @abstractmethod
    def _content(self, text: bytes, front: int, back: int) -> Content:
        """So many bytes at each end are as they were."""

    def current(self) -> Version[Content] | None:
        try:
            on_disk = files.version_of(self._path)
            if on_disk is None or on_disk != self._on_disk:
                data = files.read(self._path)  # While another program holds the file, each look tries again.
                self._on_disk = on_disk
                self._take(data)
        except OSError as error:
            raise MdlError(files.explain(error)) from None
        if self._problem:
            raise MdlError(self._problem)
        return self._version

    def _take(self, data: bytes) -> None:
        try:
            text = conversion.view(data, self._format).data if FORMATS[self._format].view else data
            front, back = shared_ends(self._text, text)
            content = self._content(text, front, back)
        except MdlError as error:
            self._problem = str(error)
            return
        cursor = self._version.cursor if self._version else None
        if cursor is not None and cursor > front:
            cursor = max(front, cursor + len(text) - len(self._text))
        self._version = Version(content, Lines.of(text), cursor, self._path, self._settings)
        self._text, self._problem = text, None

    def reveal(self, lines: Lines, start: int, end: int) -> None:
        if self._version and lines is self._version.lines:
            self._version = self._version._replace(cursor=start)
        self._on_click(lines.line_of(start) + 1)


class _Model(FileOnDisk[Model]):
    new_feed = ModelFeed

    def _content(self, text: bytes, front: int, back: int) -> Model:
        old = self._version.content if self._version else None
        # As one edit, so that the blocks around it are not sent again.
        tree = old.tree.edit(front, len(self._text) - back, text[front : len(text) - back]) if old else parse(text)
        if tree.refusal or not tree.has_blocks:
            raise MdlError(tree.refusal.message if tree.refusal else tree.emptiness)
        return Model(tree, old)


class _Placements(FileOnDisk[bytes]):
    new_feed = PlacementFeed

    def _content(self, text: bytes, front: int, back: int) -> bytes:
        return text


def follow(path: Path, format_: Format, settings: Settings, on_click: Callable[[int], None]) -> _Model | _Placements:
    """`on_click` gets a line of the file's text. Raises `MdlError` unless there is something to show."""
    kind = _Placements if format_ in (Format.DOO, Format.JSON) else _Model
    subject = kind(path.absolute(), format_, settings, on_click)
    subject.current()
    return subject
