"""The start of a session, options from the editor, and changes on disk."""

from lsprotocol import types

from mdl_ls.api.settings import FILE_NAME
from mdl_ls.api.sources.game_data import usable_game_data
from mdl_ls.errors import MdlError
from mdl_ls.server.client import Client
from mdl_ls.server.editor_process import exit_with
from mdl_ls.server.registry import server_feature
from mdl_ls.server.server import Server


def _take_options(server: Server, options: object) -> None:
    if isinstance(options, dict) and "checkOn" in options:
        server.on_save_only = options["checkOn"] == "save"
    if isinstance(options, dict) and "gameData" in options:
        _take_game_data(server, options["gameData"])


def _take_game_data(server: Server, given: object) -> None:
    """One path or a list. Neovim sends an empty list as an object."""
    places = [place for place in (given if isinstance(given, list) else [given]) if isinstance(place, str) and place]
    try:
        server.game_data = usable_game_data(places)
    except MdlError as error:
        server.game_data = ()
        server.warn_once(f"mdl-ls {error}")


def _refresh_all(server: Server) -> None:
    for uri in server.documents:
        server.refresh(uri)


@server_feature(types.INITIALIZE)
def initialize(server: Server, params: types.InitializeParams) -> None:
    server.client = Client.of(params)
    exit_with(params.process_id)
    options = params.initialization_options
    _take_options(server, {"gameData": []} | (options if isinstance(options, dict) else {}))
    if not server.client.action_literals:  # The specification then allows only `codeActionProvider: true`.
        del server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]


@server_feature(types.INITIALIZED)
def watch_settings(server: Server, _: types.InitializedParams) -> None:
    if server.client.watches_files:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(f"**/{FILE_NAME}")])
        watch = types.Registration(FILE_NAME, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))


@server_feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def configuration_changed(server: Server, params: types.DidChangeConfigurationParams) -> None:
    _take_options(server, params.settings.get("mdl-ls") if isinstance(params.settings, dict) else None)
    _refresh_all(server)


@server_feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def files_changed(server: Server, _: types.DidChangeWatchedFilesParams) -> None:
    _refresh_all(server)
