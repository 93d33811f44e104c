"""One version of a document, as requests see it. Positions are converted here and nowhere else."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from lsprotocol import types

from mdl_ls.api.formats import Format, named_format
from mdl_ls.api.settings import Settings
from mdl_ls.formatter import Change
from mdl_ls.model import Model
from mdl_ls.model.places import Place, place_at
from mdl_ls.rules import Report
from mdl_ls.server.client import Client
from mdl_ls.syntax import Span, decode
from mdl_ls.syntax.lines import Lines

_MOST_EDITS = 900
"""Editors take seconds over many small edits, and VS Code merges 1,000 or more into one."""


def is_mdx_view(path: Path | None) -> bool:
    """Editors open the text of an MDX under the name of that file."""
    return path is not None and named_format(path) is Format.MDX


@dataclass(frozen=True)
class Snapshot:
    uri: str
    version: int
    model: Model
    lines: Lines
    reports: list[Report]
    settings: Settings
    path: Path | None
    client: Client

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def offsets(self, range_: types.Range) -> tuple[int, int]:
        start, end = sorted((self.offset(range_.start), self.offset(range_.end)))
        return start, end

    def place(self, position: types.Position) -> Place | None:
        return place_at(self.model, self.offset(position))

    def position(self, offset: int) -> types.Position:
        return types.Position(*self.lines.position(offset))

    def range(self, span: Span) -> types.Range:
        return types.Range(*map(self.position, self.model.tree.range(span)))

    def json_range(self, span: Span) -> dict[str, Any]:
        """As `range`, for results too long to make protocol objects of."""
        start, end = self.model.tree.range(span)
        (line, column), (end_line, end_column) = self.lines.position(start), self.lines.position(end)
        return {"start": {"line": line, "character": column}, "end": {"line": end_line, "character": end_column}}

    def text_edits(self, changes: Iterable[Change]) -> list[types.TextEdit]:
        return [
            types.TextEdit(types.Range(self.position(start), self.position(end)), decode(text))
            for start, end, text in self._merged(list(changes))
        ]

    def _merged(self, changes: list[Change]) -> list[Change]:
        """Joins changes that touch, and then the closest ones until few enough are left."""
        gaps = sorted(later.start - earlier.end for earlier, later in pairwise(changes))
        widest_joined = gaps[-_MOST_EDITS] if len(gaps) >= _MOST_EDITS else 0
        groups: list[list[Change]] = []
        for change in changes:
            if groups and (gap_start := groups[-1][-1].end) >= change.start - widest_joined:
                groups[-1] += (Change(gap_start, change.start, self.lines.slice(gap_start, change.start)), change)
            else:
                groups.append([change])
        return [Change(group[0].start, group[-1].end, b"".join([part.text for part in group])) for group in groups]

    def workspace_edit(self, changes: Iterable[Change]) -> types.WorkspaceEdit:
        """With the version, where the client takes one, so that it refuses an edit to text that has since changed."""
        edits = self.text_edits(changes)
        if not self.client.versioned_edits:
            return types.WorkspaceEdit(changes={self.uri: edits})
        document = types.OptionalVersionedTextDocumentIdentifier(uri=self.uri, version=self.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])
