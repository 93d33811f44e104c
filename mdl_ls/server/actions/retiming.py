"""`mdl.retimeSequence`, and the actions on a sequence that lead to it."""

from collections.abc import Awaitable, Iterator
from functools import partial

import msgspec
from lsprotocol import types

from mdl_ls import edits
from mdl_ls.errors import MdlError
from mdl_ls.model import Model, spaces
from mdl_ls.model.describe import described
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import timeline
from mdl_ls.ops.retime import plan, retime
from mdl_ls.schema import Space, header
from mdl_ls.server.actions.base import Action, editing, provides, statement_at
from mdl_ls.server.features.code_actions import send_edit
from mdl_ls.server.registry import command
from mdl_ls.server.server import Server
from mdl_ls.server.slow_work import in_background
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.wording import counted, listed

KIND = "refactor.rewrite"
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
    moved = [counted(result.pushed, "later sequence")] if result.pushed else []
    moved += [counted(result.displaced, "unplayed key")] if result.displaced else []
    if moved:
        server.tell(f"Moved {listed(moved)} to make room.")


def _foreseen(model: Model, index: int, start: int, end: int) -> tuple[int, str | None]:
    """How many other sequences would move, and what stands in the way."""
    try:
        _, stretches = plan(model, index, start, end)
    except MdlError as error:
        return 0, str(error)
    return sum(len(stretch.indices) for stretch in stretches if stretch.shift), None


def _edits(model: Model, index: int, start: int, end: int) -> list[edits.Edit]:
    return retime(model, index, start, end).edits


@provides(KIND)
def retimings(snapshot: Snapshot, offset: int, _end: int) -> Iterator[Action]:
    if not (found := statement_at(snapshot, offset)):
        return
    model, (sequence, line) = snapshot.model, found
    if sequence.kind is not header.SEQUENCE or line not in (sequence.head, sequence.statement("Interval")):
        return
    if sequence.broken or not (interval := timeline.interval_of(sequence)):
        return
    index, what = spaces.index_of(model, Space.SEQUENCE, Target(sequence)), described(model, sequence)
    start, end = interval
    argument = {"uri": snapshot.uri, "index": index, "name": sequence.label, "start": start, "end": end}
    prompt = types.Command("Retime sequence", PROMPT, arguments=[argument])
    yield Action(f"Retime {what}...", KIND, list, _foreseen(model, index, start, end)[1], command=prompt)
    for how, length in (("twice", (end - start) * 2), ("half", (end - start + 1) // 2)):
        if length != end - start:
            changes = editing(snapshot, partial(_edits, model, index, start, start + length))
            pushed, disabled = _foreseen(model, index, start, start + length)
            moving = f", moving {counted(pushed, 'later sequence')}" if pushed else ""
            yield Action(f"Make {what} {how} as long ({length:,} ms){moving}", KIND, changes, disabled)
