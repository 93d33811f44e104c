"""The code actions that operations offer."""

from collections.abc import Iterator
from functools import partial

from lsprotocol import types

from mdl_ls.ops.engine import Offer, Operation, Prompt
from mdl_ls.ops.engine.registry import operations
from mdl_ls.server.actions.base import Action, cursor_at, provides
from mdl_ls.server.questions import LEFT_OUT, OPERATION
from mdl_ls.server.snapshot import Snapshot

PROMPT = "mdl.promptEdit"
"""The client's command that puts the questions of `mdl.edit` to the user."""
KINDS = tuple(dict.fromkeys(operation.action_kind for operation in operations().values()))


def _running(snapshot: Snapshot, kind: str, offer: Offer) -> Action:
    disabled = offer.operation.why_not(snapshot.model) or offer.disabled
    return Action(offer.title, kind, partial(offer.operation.changes, snapshot.model), disabled)


def _prompting(snapshot: Snapshot, operation: type[Operation], prompt: Prompt) -> Action:
    given = {name: LEFT_OUT if value is None else value for name, value in prompt.given.items()}
    request = {"uri": snapshot.uri, "version": snapshot.version, "arguments": {OPERATION: operation.command(), **given}}
    disabled = operation.unfit(snapshot.model) or prompt.disabled
    command = types.Command(prompt.title, PROMPT, arguments=[request])
    return Action(prompt.title, operation.action_kind, list, disabled, command=command)


def _offered(kind: str, snapshot: Snapshot, start: int, _end: int) -> Iterator[Action]:
    cursor = cursor_at(snapshot, start)
    for operation in operations().values():
        if operation.action_kind != kind:
            continue
        for offer in operation.offers(cursor):
            if isinstance(offer, Offer):
                yield _running(snapshot, kind, offer)
            else:
                yield _prompting(snapshot, operation, offer)


# One provider for each kind, so that a request for some kinds asks no other operation.
for _kind in KINDS:
    provides(_kind)(partial(_offered, _kind))
