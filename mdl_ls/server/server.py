"""Keeps the open documents, and publishes their diagnostics."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from time import monotonic
from traceback import clear_frames
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mdl_ls.server.client import Client
from mdl_ls.server.diagnostics import Diagnostics
from mdl_ls.server.documents import Document
from mdl_ls.server.enumerations import tolerant_converter
from mdl_ls.server.jobs import Job
from mdl_ls.server.protocol import Protocol
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.server.viewports import Viewport
from mdl_ls.syntax.lines import Unit
from mdl_ls.wording import printable

log = logging.getLogger(__name__)

REST_SECONDS = 0.5
"""How long typing must rest before the slow checks run."""
WATCH_SECONDS = 1.0


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("mdl-ls", version("mdl-ls"), protocol_cls=Protocol, converter_factory=tolerant_converter)
        self.client = Client()
        self.documents: dict[str, Document] = {}
        self.on_save_only = False
        self.game_data: tuple[str, ...] = ()
        self._watching: asyncio.Task[None] | None = None
        self._viewports: dict[str, list[Viewport]] = {}
        self._diagnostics = defaultdict[str, Diagnostics](Diagnostics)
        self._published: dict[str, int] = {}
        """The version of each document whose diagnostics the editor has."""
        self._unpublished: set[str] = set()
        self._warned: set[str] = set()
        self._slow_checks: dict[str, asyncio.Task[None]] = {}

    def snapshot(self, uri: str) -> Snapshot | None:
        if document := self.documents.get(uri):
            with self._dropping_without_memory(uri):
                return document.snapshot()
        return None

    @property
    def unit(self) -> Unit:
        return Unit(self.workspace.position_encoding or types.PositionEncodingKind.Utf16)

    def open(self, item: types.TextDocumentItem) -> None:
        with self._dropping_without_memory(item.uri):
            self.documents[item.uri] = Document(item, self.unit, self.client, self.warn_once, self.game_data)
        self._watching = self._watching or asyncio.create_task(self._watch_files())
        self._publish_soon(item.uri)
        self._check_slowly_after(0, item.uri)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self.documents.get(params.text_document.uri):
            with self._dropping_without_memory(document.uri):
                document.change(params.content_changes, params.text_document.version)
            if self.on_save_only:
                self._stop_slow_check(document.uri)
            else:
                self._publish_soon(document.uri)
                self._check_slowly_after(REST_SECONDS, document.uri)

    def refresh(self, uri: str) -> None:
        """For when the file or its settings may have changed on disk."""
        if document := self.documents.get(uri):
            document.game_data = self.game_data
            document.look_at_disk()
            self._publish_soon(uri)
            self._check_slowly_after(0, uri)

    async def _watch_files(self) -> None:
        """Editors' own watchers miss what lies outside the workspace, and Neovim has none on Linux by default."""
        start = monotonic()
        while True:
            await asyncio.sleep(WATCH_SECONDS + 3 * (monotonic() - start))  # A slow drive is asked less often.
            start = monotonic()
            for uri, document in list(self.documents.items()):
                try:
                    await self._follow_files(uri, document)
                except Exception as error:
                    self.report_server_error(error, None)

    async def _follow_files(self, uri: str, document: Document) -> None:
        if not await asyncio.to_thread(document.has_outdated_files):
            return
        # Text that waits to be saved is not checked for this.
        if self.documents.get(uri) is document and document.version == self._published.get(uri):
            with self._dropping_without_memory(uri):
                if document.look_at_files():
                    self._publish(uri)
                self._check_slowly_after(0, uri)

    def scroll(self, uri: str, viewports: list[Viewport]) -> None:
        """It may come before the document is open."""
        before = self._viewports.get(uri, [])
        if all(any(old.serves(new) for old in before) for new in viewports):
            return
        self._viewports[uri] = viewports
        document = self.documents.get(uri)
        # Text that waits to be saved is not checked for this.
        is_published = document and document.version == self._published.get(uri)
        if is_published and (snapshot := self.snapshot(uri)) and any(report.dead for report in snapshot.reports):
            self._publish_soon(uri)

    def close(self, uri: str) -> None:
        self._viewports.pop(uri, None)
        self._published.pop(uri, None)
        self._diagnostics.pop(uri, None)
        self._stop_slow_check(uri)
        if self.documents.pop(uri, None):
            self._send_diagnostics(uri=uri, diagnostics=[])

    @contextmanager
    def _dropping_without_memory(self, uri: str) -> Iterator[None]:
        """A document that has taken half a change is not the editor's text, and an edit made from it would do harm."""
        try:
            yield
        except MemoryError as error:
            clear_frames(error.__traceback__)  # They hold what was being built.
            self.close(uri)
            name = printable(unquote(uri.rpartition("/")[2]))
            message = f"There is not enough memory for {name}. It is not checked until it is opened again."
            self.tell(message, types.MessageType.Error)

    def _publish_soon(self, uri: str) -> None:
        # The loop gets to this once it has read all waiting messages, so a burst of edits is checked once.
        if uri not in self._unpublished:
            self._unpublished.add(uri)
            asyncio.get_running_loop().call_soon(self._publish, uri)

    def _publish(self, uri: str) -> None:
        self._unpublished.discard(uri)
        if snapshot := self.snapshot(uri):
            self._published[uri] = snapshot.version
            found = self._diagnostics[uri].of(snapshot, self._viewports.get(uri))
            self._send_diagnostics(uri=uri, version=snapshot.version, diagnostics=found)

    def _stop_slow_check(self, uri: str) -> None:
        if task := self._slow_checks.pop(uri, None):
            task.cancel()

    def _check_slowly_after(self, seconds: float, uri: str) -> None:
        self._stop_slow_check(uri)
        self._slow_checks[uri] = asyncio.create_task(self._check_slowly(seconds, uri))

    async def _check_slowly(self, seconds: float, uri: str) -> None:
        await asyncio.sleep(seconds)
        if (snapshot := self.snapshot(uri)) is None:
            return
        document = self.documents[uri]
        with self._dropping_without_memory(uri), Job(partial(document.check_slowly, snapshot)) as job:
            if document.take_slow_reports(snapshot, await job.outcome):
                self._publish(uri)

    def _send_diagnostics(self, **params: object) -> None:
        self.protocol.send_json(method=types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params=params)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # VS Code turns `[label](command:...)` in a message into a link.
        self.window_show_message(types.ShowMessageParams(kind, message.replace("](", "] (")))

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.tell(message, types.MessageType.Warning)

    def report_server_error(self, error: Exception, source: object) -> None:
        # The default is a pop-up, which a fault would raise again on every keystroke.
        if getattr(error, "code", None) != types.LSPErrorCodes.RequestFailed.value:
            log.error("%s", error, exc_info=error)
