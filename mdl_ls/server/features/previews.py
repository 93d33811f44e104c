"""The preview of an editor's text. A browser asks its own server for news, and VS Code asks for its page."""

from collections.abc import Awaitable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic
from urllib.parse import unquote, urlsplit

import msgspec
from lsprotocol import types

from mdl_ls.api.settings import DEFAULTS
from mdl_ls.errors import MdlError
from mdl_ls.hosting.browser import BrowserServer
from mdl_ls.hosting.channel import Channel, Content, Request, Version
from mdl_ls.hosting.model_feed import ModelFeed
from mdl_ls.hosting.placement_feed import PlacementFeed
from mdl_ls.model import Model
from mdl_ls.server.documents import path_of
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import command, paced
from mdl_ls.server.server import Server
from mdl_ls.syntax.lines import Lines

_PIECE = 2**18
"""Characters of a reply in one message. Diagnostics can pass between two."""


class _Position(msgspec.Struct):
    line: int
    character: int


class _Update(msgspec.Struct):
    uri: str
    position: _Position | None = None
    text: str | None = None
    """The JSON of a placement file, which is no open document."""


class _Open(_Update):
    browser: bool = False


class _Ask(msgspec.Struct):
    uri: str
    request: Request
    token: str


class _Edited(Generic[Content]):
    def __init__(self, server: Server, uri: str) -> None:
        self.name = unquote(urlsplit(uri).path.rpartition("/")[2])
        self._server, self._uri = server, uri
        self._position: _Position | None = None

    def take(self, update: _Update) -> None:
        self._position = update.position or self._position

    def _cursor(self, lines: Lines) -> int | None:
        return lines.offset(self._position.line, self._position.character) if self._position else None

    def reveal(self, lines: Lines, start: int, end: int) -> None:
        if self._server.client.shows_documents:
            selection = types.Range(*(types.Position(*lines.position(offset)) for offset in (start, end)))
            self._server.window_show_document(types.ShowDocumentParams(self._uri, take_focus=True, selection=selection))


class _EditedModel(_Edited[Model]):
    new_feed = ModelFeed

    def current(self) -> Version[Model] | None:
        if (now := self._server.snapshot(self._uri)) is None:
            return None
        return Version(now.model, now.lines, self._cursor(now.lines), now.path, now.settings)


class _EditedPlacements(_Edited[bytes]):
    new_feed = PlacementFeed
    _unread: str | None = None
    _version: Version[bytes]

    def take(self, update: _Update) -> None:
        super().take(update)
        if update.text is not None:
            self._unread = update.text

    def current(self) -> Version[bytes]:
        if self._unread is not None:
            text, self._unread = self._unread.encode("utf-8", "replace"), None
            self._version = Version(text, Lines.of(text, self._server.unit), None, path_of(self._uri), DEFAULTS)
        return self._version._replace(cursor=self._cursor(self._version.lines))


@dataclass
class _Preview:
    subject: _Edited[Any]
    channel: Channel[Any]
    browser: BrowserServer | None = None


@cache
def _previews_of(_server: Server) -> dict[str, _Preview]:
    """By URI."""
    return {}


def changed(server: Server, uri: str) -> None:
    if preview := _previews_of(server).get(uri):
        preview.channel.changed()


@command("mdl.openPreview", _Open)
def open_preview(server: Server, request: _Open) -> Json:
    previews = _previews_of(server)
    if request.uri not in previews:
        subject = (_EditedModel if request.text is None else _EditedPlacements)(server, request.uri)
        previews[request.uri] = _Preview(subject, Channel[Any](subject))
    update_preview(server, request)
    preview = previews[request.uri]
    if request.browser and not preview.browser:
        preview.browser = BrowserServer(preview.channel)
    return Json({"address": preview.browser and preview.browser.address})


@command("mdl.updatePreview", _Update)
def update_preview(server: Server, update: _Update) -> None:
    if preview := _previews_of(server).get(update.uri):
        preview.subject.take(update)
        preview.channel.changed()


@command("mdl.closePreview", _Update)
def close_preview(server: Server, request: _Update) -> None:
    if preview := _previews_of(server).pop(request.uri, None):
        if preview.browser:
            preview.browser.running.cancel()
        preview.channel.close()


@command("mdl.askPreview", _Ask)
def ask_preview(server: Server, ask: _Ask) -> Awaitable[None]:
    """The reply comes as progress, in pieces of JSON text."""

    async def relay(channel: Channel[Any]) -> None:
        text = (await channel.answer(ask.request)).decode()
        async for start in paced(range(0, len(text), _PIECE)):
            piece = {"token": ask.token, "value": text[start : start + _PIECE]}
            server.protocol.send_json(method=types.PROGRESS, params=piece)

    if (preview := _previews_of(server).get(ask.uri)) is None:
        raise MdlError("this preview is not open")
    return relay(preview.channel)
