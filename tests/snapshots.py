"""Calls the server's features directly, on marked-up text."""

from lsprotocol import types

from mdl_ls import edits
from mdl_ls.server.documents import Document
from mdl_ls.server.features.code_actions import actions_at
from mdl_ls.server.features.hover import hover
from mdl_ls.syntax.lines import Unit
from tests.lsp import CLIENT, URI
from tests.markup import unmarked

DOCUMENT = types.TextDocumentIdentifier(URI)


def document_of(text, unit=Unit.UTF16):
    return Document(types.TextDocumentItem(URI, "wc3mdl", 1, text), unit, CLIENT, print)


def snapshot_of(text):
    """The snapshot, and the marked ranges as offsets."""
    data, ranges = unmarked(text)
    return document_of(data.decode()).snapshot(), ranges


def hover_text(text):
    snapshot, [(cursor, _)] = snapshot_of(text)
    result = hover(snapshot, types.HoverParams(DOCUMENT, snapshot.position(cursor)))
    return result and result.contents.value


def actions(text, *only):
    snapshot, ranges = snapshot_of(text)
    return actions_at(snapshot, *(ranges[0] if ranges else (0, 0)), only)


def after_action(text, title):
    """The text after the first action at the cursor whose title holds `title`."""
    offered = actions(text)
    matching = [action for action in offered if title in action.title]
    assert matching, [action.title for action in offered]
    assert not matching[0].disabled
    return edits.apply(unmarked(text)[0], matching[0].changes()).decode()
