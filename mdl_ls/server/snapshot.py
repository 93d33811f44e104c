"""One version of a document, as requests see it. Positions are converted here and nowhere else."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from lsprotocol import types

from mdl_ls.api.formats import Format, named_format
from mdl_ls.api.settings import Settings
from mdl_ls.api.sources.finder import Finder
from mdl_ls.formatter import Change
from mdl_ls.model import Model
from mdl_ls.model.places import Place, place_at
from mdl_ls.rules import Report
from mdl_ls.server.client import Client
from mdl_ls.syntax import Span, decode
from mdl_ls.syntax.lines import Lines

_MOST_CUTS = 300
"""Of each sort. Editors take seconds over many small edits, and VS Code merges 1,000 or more into one."""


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
    finder: Finder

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
        """Joins neighbours until few are left.

        They stay apart at the widest gaps, which saves sending those, and at even steps through the file, since an
        editor loses track of a cursor inside a long edit.
        """
        gaps = sorted(later.start - earlier.end for earlier, later in pairwise(changes))
        widest_joined = gaps[-_MOST_CUTS] if len(gaps) >= _MOST_CUTS else 0
        step = self.lines.size // _MOST_CUTS + 1
        groups = [[change] for change in changes[:1]]
        for earlier, later in pairwise(changes):
            if later.start - earlier.end > widest_joined or later.start // step > earlier.start // step:
                groups.append([])
            groups[-1].append(later)
        return list(map(self._joined, groups))

    def _joined(self, group: list[Change]) -> Change:
        start, end = group[0].start, group[-1].end
        old, parts = self.lines.slice(start, end), [group[0].text]
        for earlier, later in pairwise(group):
            parts += (old[earlier.end - start : later.start - start], later.text)
        return Change(start, end, b"".join(parts))

    def workspace_edit(self, changes: Iterable[Change]) -> types.WorkspaceEdit:
        """With the version, where the client takes one, so that it refuses an edit to text that has since changed."""
        edits = self.text_edits(changes)
        if not self.client.versioned_edits:
            return types.WorkspaceEdit(changes={self.uri: edits})
        document = types.OptionalVersionedTextDocumentIdentifier(uri=self.uri, version=self.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])
