"""Formats a document or a range."""

from collections.abc import Iterator

from lsprotocol import types

from mdl_ls.errors import MdlError
from mdl_ls.formatter import Change, format_changes
from mdl_ls.server.registry import paced, server_feature
from mdl_ls.server.server import Server
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax.tokens import WHITESPACE

_MOST_NARROWED = 2000
"""Past this many, edits are merged again before they are sent."""


def _narrowed(snapshot: Snapshot, change: Change, start: int, end: int) -> Iterator[Change]:
    """The change line by line where it can be, leaving out lines outside the range, so that the cursor stays put."""
    old = snapshot.lines.slice(change.start, change.end)
    old_lines, new_lines = old.splitlines(keepends=True), change.text.splitlines(keepends=True)
    if [line.translate(None, WHITESPACE) for line in old_lines] != [
        line.translate(None, WHITESPACE) for line in new_lines
    ]:
        old_lines, new_lines = [old], [change.text]
    offset = change.start
    for old_line, new_line in zip(old_lines, new_lines, strict=True):
        if old_line != new_line and offset <= end and offset + len(old_line) > start:
            body = old_line.lstrip(WHITESPACE)
            kept = len(body) if new_line.endswith(body) else 0
            yield Change(offset, offset + len(old_line) - kept, new_line[: len(new_line) - kept])
        offset += len(old_line)


async def format_edits(snapshot: Snapshot, start: int, end: int) -> list[types.TextEdit]:
    """Raises `MdlError` if the file cannot be formatted."""
    tree = snapshot.model.tree
    newline = snapshot.model.tree.newline
    is_whole = (start, end) == (0, tree.size)
    changes: list[Change] = []
    async for change in paced(format_changes(tree, newline, start, end)):
        changes += [change] if is_whole and len(changes) > _MOST_NARROWED else _narrowed(snapshot, change, start, end)
    return snapshot.text_edits(changes)


async def _format(server: Server, snapshot: Snapshot, range_: types.Range | None) -> list[types.TextEdit] | None:
    try:
        return await format_edits(snapshot, *(snapshot.offsets(range_) if range_ else (0, snapshot.lines.size)))
    except MdlError as error:
        # A message and not an error, which would be hidden or alarming during format on save.
        where = "" if error.offset is None else f"line {snapshot.lines.line_of(error.offset) + 1}: "
        server.tell(f"Not formatted: {where}{error}", types.MessageType.Warning)
        return None


@server_feature(types.TEXT_DOCUMENT_FORMATTING)
def format_document(server: Server, params: types.DocumentFormattingParams) -> object:
    snapshot = server.snapshot(params.text_document.uri)
    return snapshot and _format(server, snapshot, None)


@server_feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)
def format_range(server: Server, params: types.DocumentRangeFormattingParams) -> object:
    snapshot = server.snapshot(params.text_document.uri)
    return snapshot and _format(server, snapshot, params.range)
