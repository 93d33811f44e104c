"""Follows the editor as it opens, changes, saves and closes documents."""

from lsprotocol import types

from mdl_ls.server.features import previews
from mdl_ls.server.registry import server_feature
from mdl_ls.server.server import Server


@server_feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.open(params.text_document)
    previews.changed(server, params.text_document.uri)


@server_feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    server.change(params)
    previews.changed(server, params.text_document.uri)


@server_feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(server: Server, params: types.DidSaveTextDocumentParams) -> None:
    server.refresh(params.text_document.uri)


@server_feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.close(params.text_document.uri)
