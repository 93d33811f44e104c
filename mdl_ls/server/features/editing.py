"""`mdl.edit`, the one command that runs any operation on an open model."""

from collections.abc import Awaitable
from functools import partial
from typing import Any

import msgspec

from mdl_ls.edits import Change
from mdl_ls.errors import MdlError
from mdl_ls.model import Model
from mdl_ls.ops.engine.operation import Outcome
from mdl_ls.server.features.code_actions import send_edit
from mdl_ls.server.protocol import Json
from mdl_ls.server.questions import Interview
from mdl_ls.server.registry import command
from mdl_ls.server.server import Server
from mdl_ls.server.slow_work import in_background
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.wording import printable


class _Request(msgspec.Struct):
    uri: str
    arguments: dict[str, Any] = {}
    ask: bool = False
    """Answer with the next question, for as long as an argument has not been asked for."""
    version: int | None = None
    """That of the text whose indices the arguments use."""


@command("mdl.edit", _Request)
def edit(server: Server, request: _Request) -> Awaitable[Json]:
    snapshot = server.snapshot(request.uri)
    if snapshot is None:
        raise MdlError("this model is not open")
    if request.version not in (None, snapshot.version):
        raise MdlError("the model has changed since the first question; start again")
    return _edit(server, snapshot, request)


async def _edit(server: Server, snapshot: Snapshot, request: _Request) -> Json:
    others = filter(None, map(server.snapshot, list(server.documents)))
    open_files = {other.path: other.model.tree for other in others if other.path}
    interview = Interview(snapshot.model, snapshot.path and snapshot.path.parent, request.arguments, open_files)
    # In the background, since a question may be about another file.
    if request.ask and (question := await in_background(server, "Reading", interview.next_question)):
        return Json({"version": snapshot.version, "question": msgspec.to_builtins(question)})
    title = interview.kind.purpose().replace("`", "").removesuffix(".")
    outcome = await in_background(server, title, partial(_run, interview, snapshot.model))
    if outcome.changes:
        await send_edit(server, snapshot, title, partial(list, outcome.changes))
    summary = f"{outcome.summary[:1].upper()}{outcome.summary[1:]}." if outcome.changes else "Nothing needed to change."
    notes = list(map(printable, outcome.notes))
    return Json({"changed": bool(outcome.changes), "summary": printable(summary), "notes": notes})


def _run(interview: Interview, model: Model) -> Outcome:
    outcome = interview.operation().run(model)
    _require_text(outcome.changes)
    return outcome


def _require_text(changes: list[Change]) -> None:
    """What comes from another file may be in a code page, which an editor would get as replacement characters."""
    try:
        for change in changes:
            change.text.decode()
    except UnicodeDecodeError:
        raise MdlError("the source has text that is not UTF-8; save it as MDX first, or use `mdl-ls edit`") from None
