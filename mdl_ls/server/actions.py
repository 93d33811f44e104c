"""What a code action is, before its edit is worked out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lsprotocol import types

from mdl_ls import edits
from mdl_ls.formatter import Change
from mdl_ls.rules import Report
from mdl_ls.server.snapshot import Snapshot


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


def editing(snapshot: Snapshot, make: Callable[[], Iterable[edits.Edit]]) -> Callable[[], list[Change]]:
    """`Action.changes`, from a function that gives edits."""
    return lambda: edits.resolve(snapshot.model.tree, make())
