"""Lists the actions that the providers offer, and works out the edit of the one that is chosen."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mdl_ls.errors import MdlError
from mdl_ls.formatter import Change
from mdl_ls.server.actions import operations
from mdl_ls.server.actions.base import PROVIDERS, Action
from mdl_ls.server.registry import command, server_feature
from mdl_ls.server.server import Server
from mdl_ls.server.slow_work import in_background
from mdl_ls.server.snapshot import Snapshot

KINDS = ("quickfix", "source.fixAll.mdl", *operations.KINDS)

_APPLY = "mdl.applyCodeAction"
_MOST_BYTES_AT_ONCE = 100_000
"""For an editor that cannot resolve an action: in a larger model, only quick fixes come with their edits."""


class _Ticket(msgspec.Struct):
    """Enough to find an action again, so that the server remembers nothing between requests."""

    uri: str
    version: int
    start: int
    end: int
    kind: str
    position: int
    title: str


def _is_within(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(f"{kind}.".startswith(f"{wanted}.") or not wanted for wanted in only)


def actions_at(snapshot: Snapshot, start: int, end: int, only: Sequence[str] | None = None) -> list[Action]:
    if snapshot.model.tree.refusal:
        return []
    providers = [provider for kinds, provider in PROVIDERS if any(_is_within(kind, only) for kind in kinds)]
    return [
        action for provider in providers for action in provider(snapshot, start, end) if _is_within(action.kind, only)
    ]


async def _edit_of(server: Server, snapshot: Snapshot, action: Action) -> types.WorkspaceEdit:
    return await in_background(server, action.title, lambda: snapshot.workspace_edit(action.changes()))


def _offered(snapshot: Snapshot, params: types.CodeActionParams) -> Iterator[tuple[Action, _Ticket]]:
    start, end = snapshot.offsets(params.range)
    seen = Counter[str]()
    for action in actions_at(snapshot, start, end, params.context.only):
        ticket = _Ticket(snapshot.uri, snapshot.version, start, end, action.kind, seen[action.kind], action.title)
        seen[action.kind] += 1
        if action.command and action.command.command not in snapshot.client.commands:
            continue
        if action.disabled and action.kind.startswith("source") and not params.context.only:
            continue  # They have nothing to do with the cursor, and Neovim would list them in every menu.
        yield action, ticket


def _applying(ticket: _Ticket) -> types.Command:
    return types.Command(ticket.title, _APPLY, arguments=[msgspec.to_builtins(ticket)])


def _as_commands(snapshot: Snapshot, params: types.CodeActionParams) -> list[types.Command]:
    """A command holds no edit, so the client must let the server send one."""
    if not snapshot.client.applies_edits:
        return []
    return [
        types.Command(action.title, action.command.command, arguments=action.command.arguments)
        if action.command
        else _applying(ticket)
        for action, ticket in _offered(snapshot, params)
        if not action.disabled
    ]


async def _as_literals(server: Server, snapshot: Snapshot, params: types.CodeActionParams) -> list[types.CodeAction]:
    client, results = snapshot.client, []
    for action, ticket in _offered(snapshot, params):
        result = types.CodeAction(action.title, action.kind, command=action.command)
        if action.preferred and client.preferred_actions:
            result.is_preferred = True
        if action.report:
            code, start = action.report.rule.code, snapshot.range(action.report.span).start
            result.diagnostics = [
                shown for shown in params.context.diagnostics if (shown.code, shown.range.start) == (code, start)
            ]
        if action.disabled:
            result.disabled = types.CodeActionDisabled(action.disabled)
        elif action.command:
            pass
        elif client.resolves_action_edits:
            result.data = msgspec.to_builtins(ticket)
        elif action.kind != "quickfix" and snapshot.model.tree.size > _MOST_BYTES_AT_ONCE and client.applies_edits:
            result.command = _applying(ticket)
        else:
            try:
                result.edit = await _edit_of(server, snapshot, action)
            except MdlError as error:
                result.disabled = types.CodeActionDisabled(str(error))
        if client.disabled_actions or not result.disabled:
            results.append(result)
    return results


@server_feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=KINDS, resolve_provider=True)
)
def code_actions(server: Server, params: types.CodeActionParams) -> object:
    snapshot = server.snapshot(params.text_document.uri)
    if snapshot is None:
        return None
    return _as_literals(server, snapshot, params) if server.client.action_literals else _as_commands(snapshot, params)


def _found_again(server: Server, ticket: _Ticket) -> tuple[Snapshot, Action]:
    snapshot = server.snapshot(ticket.uri)
    if snapshot and snapshot.version == ticket.version:
        within = actions_at(snapshot, ticket.start, ticket.end, [ticket.kind])
        actions = [action for action in within if action.kind == ticket.kind]
        if 0 <= ticket.position < len(actions) and actions[ticket.position].title == ticket.title:
            return snapshot, actions[ticket.position]
    raise MdlError("the model has changed since this was offered; ask for it again")


@server_feature(types.CODE_ACTION_RESOLVE)
async def resolve(server: Server, chosen: types.CodeAction) -> types.CodeAction:
    if chosen.data is None:
        return chosen
    try:
        ticket = msgspec.convert(chosen.data, _Ticket)
    except msgspec.ValidationError as error:
        raise JsonRpcInvalidParams(str(error)) from None
    chosen.edit = await _edit_of(server, *_found_again(server, ticket))
    return chosen


@command(_APPLY, _Ticket)
def apply_action(server: Server, ticket: _Ticket) -> Awaitable[None]:
    snapshot, action = _found_again(server, ticket)
    return send_edit(server, snapshot, action.title, action.changes)


async def send_edit(server: Server, snapshot: Snapshot, title: str, changes: Callable[[], Iterable[Change]]) -> None:
    """Works out an edit and asks the editor to apply it."""
    if not snapshot.client.applies_edits:
        raise MdlError("this editor does not let a language server edit a document")
    edit = await in_background(server, title, lambda: snapshot.workspace_edit(changes()))
    # Not every editor checks the version, and the edit would damage any other text.
    now = server.snapshot(snapshot.uri)
    if now is None or now.model.tree is not snapshot.model.tree:
        raise MdlError("the model changed while this was being worked out; ask for it again")
    answer = await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, title))
    if not answer.applied:
        raise MdlError(f"the editor did not apply the edit: {answer.failure_reason or 'it gave no reason'}")
