"""An open document. pygls' own store splits the whole text on every edit, and at characters that end no line."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic

from lsprotocol import types
from pygls.uris import to_fs_path

from mdl_ls.api.analysis import Analysis, merged
from mdl_ls.api.idle_checks import idle_in_editor
from mdl_ls.api.settings import SettingsError, settings_in
from mdl_ls.api.sources.folder import forget_listings
from mdl_ls.rules import Report
from mdl_ls.rules.engine.checker import still_placed
from mdl_ls.rules.text.syntax import WRONG_ENCODING
from mdl_ls.server.client import Client
from mdl_ls.server.snapshot import Snapshot, is_mdx_view
from mdl_ls.syntax import Span, parse
from mdl_ls.syntax.lines import Lines, Unit
from mdl_ls.syntax.signatures import HEAD_BYTES, identify

_SETTINGS_LAST = 1.0
"""Seconds for which typing goes on without a look at the disk. Not every editor watches files for us."""
_MOST_SINGLE_EDITS = 50
"""More changes in one notification, as after formatting, are reparsed as one."""


def path_of(uri: str) -> Path | None:
    with suppress(ValueError):  # Not a URI at all.
        if path := to_fs_path(uri):
            return Path(path)
    return None


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "replace")  # A lone surrogate becomes `?`, which is one column too.


def _as_shown(report: Report) -> object:
    return report.rule, report.span, report.message, report.severity, report.related


class Document:
    def __init__(
        self,
        item: types.TextDocumentItem,
        unit: Unit,
        client: Client,
        warn: Callable[[str], None],
        game_data: tuple[str, ...] = (),
    ) -> None:
        self.uri, self.version = item.uri, item.version
        self._unit, self._client, self._warn = unit, client, warn
        self._path = path_of(item.uri)
        self.game_data = game_data
        self._analysis = Analysis(path=self._path)
        self._snapshot: Snapshot | None = None
        self._quick: list[Report] = []
        self._slow: list[Report] = []
        """Perhaps of an earlier version."""
        self._replace(item.text)
        self.look_at_disk()

    def _replace(self, text: str) -> None:
        data = _encode(text)
        self._tree, self._lines = parse(data), Lines.of(data, self._unit)

    def change(self, changes: Sequence[types.TextDocumentContentChangeEvent], version: int) -> None:
        self.version, self._snapshot = version, None
        # Of the text that the tree still has: how much at each end no change has touched yet.
        front = back = self._lines.size
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangeWholeDocument):
                self._replace(change.text)
                front = back = self._lines.size
                continue
            ends = (change.range.start, change.range.end)
            start, end = sorted(self._lines.offset(position.line, position.character) for position in ends)
            front, back = min(front, start), min(back, self._lines.size - end)
            self._lines = self._lines.edit(start, end, text := _encode(change.text))
            if len(changes) <= _MOST_SINGLE_EDITS:
                self._tree = self._tree.edit(start, end, text)
        if len(changes) > _MOST_SINGLE_EDITS and front + back <= self._tree.size:
            text = self._lines.slice(front, self._lines.size - back)
            self._tree = self._tree.edit(front, self._tree.size - back, text)

    def look_at_disk(self) -> None:
        """Reads again what the editor does not tell us: the settings, the textures, and how the file is encoded."""
        self._snapshot, self._encoding_fault = None, None
        forget_listings()
        self._load_settings()
        self._analysis.look_again()
        if self._path:
            with suppress(OSError, ValueError), self._path.open("rb") as file:
                if (refusal := identify(file.read(HEAD_BYTES))) and refusal.code == WRONG_ENCODING.code:
                    self._encoding_fault = refusal.message

    def has_outdated_files(self) -> bool:
        """Whether the files that it names have come, gone or changed. It may run in another thread."""
        return self._analysis.finder.is_outdated()

    def look_at_files(self) -> bool:
        """Whether the editor has to be told."""
        before, self._snapshot = self._quick, None
        self._analysis.look_again()
        self.snapshot()
        return list(map(_as_shown, self._quick)) != list(map(_as_shown, before))

    def _load_settings(self) -> None:
        self._settings_read = monotonic()
        if self._path:
            try:
                settings = settings_in(self._path.parent).with_game_data(self.game_data)
                if is_mdx_view(self._path):
                    settings = settings.for_mdx()
                if settings != self._analysis.settings:
                    self._analysis, self._slow = Analysis(settings, self._path), []
                    for notice in idle_in_editor(self._path, settings, self._analysis.finder):
                        self._warn(notice)
            except SettingsError as error:
                self._warn(str(error))

    def snapshot(self) -> Snapshot:
        """The current version, with the quick checks done."""
        if self._snapshot is None:
            if monotonic() - self._settings_read > _SETTINGS_LAST:
                self._load_settings()
            settings = self._analysis.settings
            model, reports = self._analysis.check_quickly(self._tree)
            if self._is_excluded():
                reports = []
            elif not self._tree.refusal:
                reports = self._disk_reports() + reports
            self._quick, self._slow = reports, still_placed(model, self._slow)
            reports = merged(model, self._quick, self._slow)
            self._snapshot = Snapshot(
                self.uri,
                self.version,
                model,
                self._lines,
                reports,
                settings,
                self._path,
                self._client,
                self._analysis.finder,
            )
        return self._snapshot

    def _is_excluded(self) -> bool:
        return self._path is not None and self._analysis.settings.excludes(self._path)

    def check_slowly(self, snapshot: Snapshot) -> list[Report]:
        """Changes nothing, so that it can run in a thread."""
        return [] if self._is_excluded() else self._analysis.check_slowly(snapshot.model)

    def take_slow_reports(self, snapshot: Snapshot, reports: list[Report]) -> bool:
        """Whether the editor has to be told. They are of no use once the text is no longer that of the snapshot."""
        if snapshot is not self._snapshot:
            return False
        is_news = list(map(_as_shown, reports)) != list(map(_as_shown, self._slow))
        self._slow = reports
        self._snapshot = replace(snapshot, reports=merged(snapshot.model, self._quick, reports))
        return is_news

    def _disk_reports(self) -> list[Report]:
        if not self._encoding_fault:
            return []
        return self._analysis.selected([WRONG_ENCODING.at(Span(self._tree.segments[0], 0, 0), self._encoding_fault)])
