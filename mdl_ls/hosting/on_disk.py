"""Files that are previewed without an editor. A click moves a cursor of their own, so what is clicked lights up."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Generic

from mdl_ls.api import conversion, files
from mdl_ls.api.formats import FORMATS, Format, format_of
from mdl_ls.api.settings import Settings, settings_in
from mdl_ls.errors import MdlError
from mdl_ls.hosting.channel import Content, Version
from mdl_ls.hosting.differences import shared_ends
from mdl_ls.hosting.model_feed import ModelFeed
from mdl_ls.model import Model
from mdl_ls.syntax.lines import Lines


class FileOnDisk(ABC, Generic[Content]):
    def __init__(self, path: Path, format_: Format, settings: Settings, on_click: Callable[[int], None]) -> None:
        self.name = path.name
        self._path, self._format, self._settings, self._on_click = path, format_, settings, on_click
        self._stamp: object = None
        self._text = b""
        self._version: Version[Content] | None = None
        self._problem: str | None = None

    @abstractmethod
    def _content(self, text: bytes) -> Content: ...

    def current(self) -> Version[Content] | None:
        try:
            status = (files.packed_map_holding(self._path) or self._path).stat()
            if (stamp := (status.st_mtime_ns, status.st_ctime_ns, status.st_size)) != self._stamp:
                data = files.read(self._path)  # While another program holds the file, each look tries again.
                self._stamp = stamp
                self._take(data)
        except OSError as error:
            raise MdlError(files.explain(error)) from None
        if self._problem:
            raise MdlError(self._problem)
        return self._version

    def _take(self, data: bytes) -> None:
        try:
            text = conversion.view(data, self._format).data if FORMATS[self._format].view else data
            self._version = Version(self._content(text), Lines.of(text), None, self._path, self._settings)
            self._text, self._problem = text, None
        except MdlError as error:
            self._problem = str(error)

    def reveal(self, lines: Lines, start: int, end: int) -> None:
        if self._version and lines is self._version.lines:
            self._version = self._version._replace(cursor=start)
        self._on_click(lines.line_of(start) + 1)


class _Model(FileOnDisk[Model]):
    new_feed = ModelFeed

    def _content(self, text: bytes) -> Model:
        if self._version is None:
            return Model.of(text)
        # As one edit, so that the blocks around it are not sent again.
        old, (front, back) = self._version.content, shared_ends(self._text, text)
        return Model(old.tree.edit(front, len(self._text) - back, text[front : len(text) - back]), old)


def follow(path: Path, on_click: Callable[[int], None]) -> _Model:
    """`on_click` gets a line of the file's text. Raises `MdlError` or `OSError` unless there is something to show."""
    format_ = format_of(path, files.read(path))
    subject = _Model(path.absolute(), format_, settings_in(path.parent), on_click)
    subject.current()
    return subject
