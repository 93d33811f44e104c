"""What a code action is, before its edit is worked out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lsprotocol import types

from mdl_ls.formatter import Change
from mdl_ls.model import Entity
from mdl_ls.model.places import innermost
from mdl_ls.ops.engine import Cursor
from mdl_ls.rules import Report
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Statement


@dataclass(frozen=True)
class Action:
    title: str
    kind: str
    changes: Callable[[], Iterable[Change]]
    """Called in a thread once the action is chosen. It may refuse with `MdlError`, and report `progress.steps`."""
    disabled: str | None = None
    """What stands in the way."""
    report: Report | None = None
    preferred: bool = False
    command: types.Command | None = None
    """Run by the editor in place of an edit, for an action that has to ask the user something."""


Provider = Callable[[Snapshot, int, int], Iterable[Action]]

PROVIDERS: list[tuple[tuple[str, ...], Provider]] = []


def provides(*kinds: str) -> Callable[[Provider], Provider]:
    """Registers `function(snapshot, start, end)`, which gives the actions of these kinds for a range of offsets.

    Editors ask whenever the cursor moves, so it must be cheap.
    """

    def register(provider: Provider) -> Provider:
        PROVIDERS.append((kinds, provider))
        return provider

    return register


def _statement_at(snapshot: Snapshot, offset: int) -> tuple[Entity, Statement] | None:
    """The heading or statement that the cursor is on or, failing that, with which its line starts.

    It comes with the block that it opens or stands in. Neovim leaves the cursor anywhere on a line.
    """
    model, lines = snapshot.model, snapshot.lines
    line = lines.line_of(offset)
    for probe in (offset - 1, offset, lines.line_start(line)):
        index = model.tree.segment_index(probe)
        segment, base = model.tree.segments[index], model.tree.starts[index]
        if probe >= 0 and segment.leaves and isinstance(leaf := segment.leaf_at(probe - base), Statement):
            start, end = model.tree.range(segment.span(leaf))
            if start <= offset <= end or (lines.line_of(start) == line and start >= probe):
                return innermost(model.roots[index], segment.offset_of(leaf)), leaf
    return None


def cursor_at(snapshot: Snapshot, offset: int) -> Cursor:
    found = _statement_at(snapshot, offset)
    if found is None:
        return Cursor(snapshot.model, offset, None, None)
    block, line = found
    return Cursor(snapshot.model, offset, None if block.broken else block, line)
