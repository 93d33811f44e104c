"""Answers the pages that show one file. `editors/preview/src/host/protocol.ts` has the page's side.

Nothing is sent unasked. A page asks for news once it has drawn the last, and gets what has changed since. So a slow or
hidden page has no queue, and misses only versions that are gone anyway.
"""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import msgspec

from mdl_ls.api.settings import Settings
from mdl_ls.errors import MdlError
from mdl_ls.syntax.lines import Lines

log = logging.getLogger(__name__)

Content = TypeVar("Content")

_FAILED = "this version could not be drawn; the log of mdl-ls says why"
_PAUSE_SECONDS = 0.002
"""Edits that are closer together than this are one burst, and the editor's own answers go before its picture."""
_LONGEST_BURST_SECONDS = 0.2
_POLL_SECONDS = 0.25
"""While a page waits, for a subject that cannot say when it changes."""
_LEAST_LOOK_SECONDS = 1
_LOOK_SHARE = 1 / 20
"""Of the time, at most, goes to reading textures and the like again, which is done only while typing rests."""
_LONGEST_WAIT_SECONDS = 20
"""A page that has been closed leaves its last request behind."""
_MOST_PAGES = 8
"""One that is forgotten gets everything again."""


class Version(NamedTuple, Generic[Content]):
    content: Content
    lines: Lines
    cursor: int | None
    path: Path | None
    settings: Settings


class Feed(Protocol[Content]):
    """Remembers what one page has been sent. Its methods run in a thread, one at a time."""

    def news(self, version: Version[Content]) -> list[Any]:
        """The next messages, or none if the page is up to date."""

    def look_again(self, version: Version[Content]) -> None:
        """Other files that the picture needs may have changed."""

    def locate(self, pick: dict[str, Any]) -> tuple[Lines, int, int] | None:
        """The text of what was clicked, in the version that the page has."""


class Subject(Protocol[Content]):
    """A file, as its host has it."""

    name: str

    def new_feed(self) -> Feed[Content]: ...

    def current(self) -> Version[Content] | None:
        """None, or an `MdlError` with the reason, leaves the last picture."""

    def reveal(self, lines: Lines, start: int, end: int) -> None: ...


class NewsRequest(msgspec.Struct, tag="news"):
    page: str
    """A page takes a new name whenever it may have missed a reply."""


class PickRequest(msgspec.Struct, tag="pick"):
    page: str
    pick: dict[str, Any]


Request = NewsRequest | PickRequest


class _Page(Generic[Content]):
    def __init__(self, feed: Feed[Content]) -> None:
        self.feed = feed
        self.problem: str | None = None
        self.busy = asyncio.Lock()
        self._next_look = monotonic() + _LEAST_LOOK_SECONDS

    def news(self, version: Version[Content], is_resting: bool) -> list[Any]:
        start = monotonic()
        if not is_resting or start < self._next_look:
            return self.feed.news(version)
        self.feed.look_again(version)
        if not (messages := self.feed.news(version)):  # What has changed is worth its time.
            self._next_look = start + max(_LEAST_LOOK_SECONDS, (monotonic() - start) / _LOOK_SHARE)
        return messages


class Channel(Generic[Content]):
    def __init__(self, subject: Subject[Content]) -> None:
        self._subject = subject
        self._pages: dict[str, _Page[Content]] = {}
        self._next_change = asyncio.Event()
        self._changed_at = 0.0
        self._is_closed = False

    def changed(self) -> None:
        """The text or the cursor. It does no work, so a keystroke does not wait for the preview."""
        self._changed_at = monotonic()
        self._next_change.set()
        self._next_change = asyncio.Event()

    def close(self) -> None:
        self._is_closed = True
        self.changed()

    async def answer(self, request: Request) -> bytes:
        """As JSON."""
        page = self._page_named(request.page)
        if isinstance(request, PickRequest):
            await self._reveal(page, request.pick)
            return b"null"
        messages = await self._await_news(page)
        return msgspec.json.encode({"title": self._subject.name, "problem": page.problem, "messages": messages})

    def _page_named(self, name: str) -> _Page[Content]:
        page = self._pages.pop(name) if name in self._pages else _Page(self._subject.new_feed())
        self._pages[name] = page
        if len(self._pages) > _MOST_PAGES:
            del self._pages[next(iter(self._pages))]
        return page

    async def _reveal(self, page: _Page[Content], pick: dict[str, Any]) -> None:
        async with page.busy:
            with suppress(msgspec.ValidationError):  # What is no pick names nothing.
                if place := await asyncio.to_thread(page.feed.locate, pick):
                    self._subject.reveal(*place)
                    self.changed()

    async def _await_news(self, page: _Page[Content]) -> list[Any]:
        deadline, known_problem = monotonic() + _LONGEST_WAIT_SECONDS, page.problem
        while not self._is_closed and monotonic() < deadline:
            await self._await_pause()
            change = self._next_change
            if (messages := await self._news(page)) or page.problem != known_problem:
                return messages
            with suppress(TimeoutError):
                await asyncio.wait_for(change.wait(), _POLL_SECONDS)
        return []

    async def _await_pause(self) -> None:
        deadline = monotonic() + _LONGEST_BURST_SECONDS
        while (rest := min(self._changed_at + _PAUSE_SECONDS, deadline) - monotonic()) > 0:
            await asyncio.sleep(rest)

    async def _news(self, page: _Page[Content]) -> list[Any]:
        async with page.busy:
            known_problem, page.problem = page.problem, None
            try:
                if version := self._subject.current():
                    is_resting = monotonic() - self._changed_at > _LEAST_LOOK_SECONDS
                    return await asyncio.to_thread(page.news, version, is_resting)
            except MdlError as error:
                page.problem = str(error)
            except Exception:  # Our own fault, or a lack of memory. The next version may well be drawn.
                page.feed, page.problem = self._subject.new_feed(), _FAILED
                if known_problem != _FAILED:
                    log.exception("the preview could not be made")
            return []
