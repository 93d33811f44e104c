"""`mdl.retimeSequence`, and the action on a sequence that leads to it."""

from collections.abc import Awaitable, Iterator
from functools import partial

import msgspec
from lsprotocol import types

from mdl_ls import edits
from mdl_ls.errors import MdlError
from mdl_ls.model.describe import described
from mdl_ls.model.spaces import Target
from mdl_ls.ops.engine import SEQUENCES
from mdl_ls.ops.retime import Retime, retime, sequence_at
from mdl_ls.server.actions.base import Action, cursor_at, provides
from mdl_ls.server.features.code_actions import send_edit
from mdl_ls.server.registry import command
from mdl_ls.server.server import Server
from mdl_ls.server.slow_work import in_background
from mdl_ls.server.snapshot import Snapshot

PROMPT = "mdl.promptRetimeSequence"


class _Request(msgspec.Struct):
    uri: str
    index: int
    start: int
    end: int


@command("mdl.retimeSequence", _Request)
def retime_sequence(server: Server, request: _Request) -> Awaitable[None]:
    snapshot = server.snapshot(request.uri)
    if snapshot is None:
        raise MdlError("this model is not open")
    return _retime(server, snapshot, request)


async def _retime(server: Server, snapshot: Snapshot, request: _Request) -> None:
    title, model = "Retime sequence", snapshot.model
    result = await in_background(server, title, partial(retime, model, request.index, request.start, request.end))
    if result.edits:
        await send_edit(server, snapshot, title, partial(edits.resolve, model.tree, result.edits))
    if result.made_way:
        server.tell(f"Moved {result.made_way} to make room.")


@provides(Retime.action_kind)
def own_prompt(snapshot: Snapshot, offset: int, _end: int) -> Iterator[Action]:
    """For an editor that has a prompt for this alone, and not the general one."""
    if PROMPT not in snapshot.client.commands or not (found := sequence_at(cursor_at(snapshot, offset))):
        return
    model, (sequence, (start, end)) = snapshot.model, found
    index = SEQUENCES.index(model, Target(sequence))
    argument = {"uri": snapshot.uri, "index": index, "name": sequence.label, "start": start, "end": end}
    prompt = types.Command("Retime sequence", PROMPT, arguments=[argument])
    disabled = Retime(index, end - start).why_not(model)
    yield Action(f"Retime {described(model, sequence)}...", Retime.action_kind, list, disabled, command=prompt)
