"""A real server over stdio, for pytest-lsp tests."""

import asyncio
import sys

import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

from mdl_ls import edits
from mdl_ls.server.client import Client
from mdl_ls.syntax.lines import Lines, Unit
from tests.markup import unmarked

URI = "untitled:model.mdl"

ACTION_LITERALS = types.ClientCodeActionLiteralOptions(types.ClientCodeActionKindOptions([]))
CAPABILITIES = types.ClientCapabilities(
    workspace=types.WorkspaceClientCapabilities(
        apply_edit=True, workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
    ),
    text_document=types.TextDocumentClientCapabilities(
        publish_diagnostics=types.PublishDiagnosticsClientCapabilities(
            related_information=True, tag_support=types.ClientDiagnosticsTagOptions(list(types.DiagnosticTag))
        ),
        hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown]),
        document_symbol=types.DocumentSymbolClientCapabilities(hierarchical_document_symbol_support=True),
        completion=types.CompletionClientCapabilities(
            completion_item=types.ClientCompletionItemOptions(
                snippet_support=True, documentation_format=[types.MarkupKind.Markdown]
            )
        ),
        code_action=types.CodeActionClientCapabilities(
            code_action_literal_support=ACTION_LITERALS,
            is_preferred_support=True,
            disabled_support=True,
            data_support=True,
            resolve_support=types.ClientCodeActionResolveOptions(["edit"]),
        ),
    ),
)
CLIENT = Client.of(types.InitializeParams(CAPABILITIES))
LITERALS_ONLY = types.TextDocumentClientCapabilities(
    code_action=types.CodeActionClientCapabilities(code_action_literal_support=ACTION_LITERALS)
)

SERVER = ClientServerConfig(server_command=[sys.executable, "-m", "mdl_ls", "serve", "--stdio"])


@pytest_lsp.fixture(config=SERVER)
async def client(lsp_client: LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(capabilities=CAPABILITIES))
    yield
    await lsp_client.shutdown_session()


def position_in(data, offset, unit=Unit.UTF16):
    return types.Position(*Lines.of(data, unit).position(offset))


def applied(data, text_edits):
    """The text after the protocol's edits, or a workspace edit of one document."""
    if isinstance(text_edits, types.WorkspaceEdit):
        [document] = text_edits.document_changes
        text_edits = document.edits
    lines = Lines.of(data, Unit.UTF16)
    changes = [
        (*(lines.offset(end.line, end.character) for end in (edit.range.start, edit.range.end)), edit.new_text.encode())
        for edit in text_edits or ()
    ]
    return edits.apply(data, sorted(changes, key=lambda change: change[:2]))


async def published(client, send):
    """The next diagnostics after `send()`."""
    waiting = client.protocol.wait_for_notification_async(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    send()
    return await asyncio.wait_for(waiting, 60)


class Opened:
    """A document with marks, open in the server. `ranges` are the marked ranges, and `at` is where the first starts."""

    def __init__(self, client, text, uri):
        self.client, self.version, self.id = client, 1, types.TextDocumentIdentifier(uri)
        self.data, marks = unmarked(text)
        self.ranges = [types.Range(*(position_in(self.data, end) for end in mark)) for mark in marks]
        self.at = self.ranges[0].start if marks else None
        self.diagnostics = []

    def send_change(self, range_, text):
        self.version += 1
        self.data = applied(self.data, [types.TextEdit(range_, text)])
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.id.uri)
        change = types.TextDocumentContentChangePartial(range_, text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def change(self, range_, text):
        result = await published(self.client, lambda: self.send_change(range_, text))
        assert result.version == self.version
        self.diagnostics = result.diagnostics

    async def actions(self, *only):
        range_ = self.ranges[0] if self.ranges else types.Range(types.Position(0, 0), types.Position(0, 0))
        context = types.CodeActionContext(self.diagnostics, list(only) or None)
        return await self.client.text_document_code_action_async(types.CodeActionParams(self.id, range_, context))

    async def after(self, action):
        """The text that an action would leave."""
        return applied(self.data, (await self.client.code_action_resolve_async(action)).edit).decode()


async def opened(client, text, uri=URI):
    document = Opened(client, text, uri)
    item = types.TextDocumentItem(uri, "wc3mdl", 1, document.data.decode())
    result = await published(client, lambda: client.text_document_did_open(types.DidOpenTextDocumentParams(item)))
    document.diagnostics = result.diagnostics
    return document


async def execute(client, command, **argument):
    return await client.workspace_execute_command_async(types.ExecuteCommandParams(command, [argument]))
