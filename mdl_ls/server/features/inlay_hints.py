"""Inlay hints: the indices and names that a modder would otherwise count out."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import Any

from lsprotocol import types

from mdl_ls.ide.inlays import Annotation, Level, annotations
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import feature, paced
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import excerpt
from mdl_ls.syntax.lines import Lines

MAX_HINTS = 10_000
MAX_LINES_IN_FULL = 1000
"""Neovim asks for the whole file after each edit. A range longer than this gets no hints for single vertices."""
MAX_COLUMN = 4000
"""Far past the edge of any screen, unless lines are wrapped; then the range starts within the line."""


def _windows(lines: Lines, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The range without the far ends of very long lines."""
    first, last = lines.line_of(start), lines.line_of(end)
    if end - start > MAX_COLUMN and last - first <= MAX_LINES_IN_FULL:
        line_start = start
        for line in range(first, last + 1):
            next_start = min(lines.line_start(line + 1), end)
            if next_start - line_start > MAX_COLUMN:
                yield start, line_start + MAX_COLUMN
                start = next_start
            line_start = next_start
    if start < end or end == lines.line_start(last):
        yield start, end


def _hint(lines: Lines, annotation: Annotation) -> dict[str, Any]:
    line, column = lines.position(annotation.offset)
    return {
        "position": {"line": line, "character": column},
        "label": excerpt(annotation.text, 60),
        "kind": (types.InlayHintKind.Parameter if annotation.is_index else types.InlayHintKind.Type).value,
        "paddingLeft": True,
    }


@feature(types.TEXT_DOCUMENT_INLAY_HINT)
async def inlay_hints(snapshot: Snapshot, params: types.InlayHintParams) -> Json:
    lines, (start, end) = snapshot.lines, snapshot.offsets(params.range)
    windows = list(_windows(lines, start, end))
    levels = list(Level) if lines.line_of(end) - lines.line_of(start) <= MAX_LINES_IN_FULL else [Level.BLOCK, Level.KEY]
    every = (found for level in levels for window in windows for found in annotations(snapshot.model, level, *window))
    kept = [found async for found in paced(islice(every, MAX_HINTS))]
    if len(kept) == MAX_HINTS:
        kept[-1] = Annotation(kept[-1].offset, f"(some hints are left out: the limit is {MAX_HINTS:,})")
    return Json([_hint(lines, found) async for found in paced(sorted(kept, key=attrgetter("offset")))])
