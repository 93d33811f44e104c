"""Each restructuring, through a real server."""

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import LanguageClient

from tests import generated
from tests.lsp import LITERALS_ONLY, SERVER, URI, applied, execute, opened
from tests.markup import TORCH, changed


def at(place):
    return changed(TORCH, place, "$0" + place)


def taking_edits(client, accept=True):
    """The list that the edits which the server sends will be put in."""
    taken = []

    @client.feature(types.WORKSPACE_APPLY_EDIT)
    def take(params):
        taken.append(params.edit)
        return types.ApplyWorkspaceEditResult(accept, None if accept else "read-only")

    return taken


@pytest_lsp.fixture(config=SERVER)
async def prompting_client(lsp_client: LanguageClient):
    """It can prompt and apply edits, and cannot resolve actions."""
    # lsprotocol would read any action that has a command as a bare command.
    converter = lsp_client.protocol._converter
    either = types.Command | types.CodeAction
    converter.register_structure_hook(either, lambda raw, _: converter.structure(raw, types.CodeAction))
    edits = types.WorkspaceEditClientCapabilities(document_changes=True)
    workspace = types.WorkspaceClientCapabilities(apply_edit=True, workspace_edit=edits)
    capabilities = types.ClientCapabilities(workspace, LITERALS_ONLY)
    options = {"clientCommands": ["mdl.promptRetimeSequence"]}
    await lsp_client.initialize_session(types.InitializeParams(capabilities, initialization_options=options))
    yield
    await lsp_client.shutdown_session()


async def test_each_action(client):
    jobs = [
        ('Attachment "', "Delete Attachment", "PivotPoints 3", "Origin Ref"),
        ('Bone "Pennant"', "with its geometry", "NumGeosets 1", "GeosetAnim {"),
        ('Anim "Death"', "Delete sequence", "Sequences 1", "3000"),
        ('Anim "Stand"', "twice as long (4,000 ms), moving 1 later sequence", "{ 5000, 6000 }", "3000"),
        ("Interval { 3000", "half as long", "3500: 0,", "4000"),
        ("Geoset {", 'Hide in "Death"', "NumGeosetAnims 2", "NumGeosetAnims 1"),
        ("Visibility", 'Show only in "Death"', "0: 0,\n\t\t3000: 1,", "3000: 0,"),
        ("static Speed", "Animate", "3000: 40,", "static Speed"),
        ("Alpha 3", "static Alpha", "static Alpha 1,", "Alpha 3"),
        ("Rotation 2", "to Bezier", "OutTan { 0, 0.0871557, 0, 0.996195 }", "Linear,\n\t\t3000: {"),
        ("Faces 1 9", "one triangle to a row", "Faces 3 9", "Faces 1 9"),
    ]
    for number, (place, title, present, absent) in enumerate(jobs):
        document = await opened(client, at(place), f"untitled:{number}.mdl")
        [action] = [action for action in await document.actions("refactor") if title in action.title]
        assert action.edit is None
        result = await document.after(action)
        assert present in result and absent not in result, title
        checked = await opened(client, result, f"untitled:{number}-after.mdl")
        assert not [shown for shown in checked.diagnostics if shown.severity <= types.DiagnosticSeverity.Warning], title


async def test_a_disabled_action_gives_its_reason_and_a_stale_one_is_refused(client):
    document = await opened(client, at('Bone "Post"'))
    alone, whole, _ = await document.actions("refactor.delete")
    assert alone.disabled.reason == 'Bone "Post" has 4 vertices bound to it'
    await document.change(document.ranges[0], "\n")
    with pytest.raises(JsonRpcException, match="has changed"):
        await document.after(whole)


async def test_retiming_sends_an_edit_or_a_refusal(client):
    taken, document = taking_edits(client), await opened(client, at('Anim "Stand"'))
    assert not any(action.command for action in await document.actions("refactor"))
    await execute(client, "mdl.retimeSequence", uri=URI, index=0, start=0, end=3500)
    expected = TORCH.replace("4000", "5500").replace("3000", "4500").replace("{ 0, 2000 }", "{ 0, 3500 }")
    assert applied(document.data, *taken).decode() == expected
    assert [message.message for message in client.messages] == ["Moved 1 later sequence to make room."]
    for uri, reason in ((URI, "would overlap the earlier"), ("untitled:other.mdl", "not open")):
        with pytest.raises(JsonRpcException, match=reason) as refusal:
            await execute(client, "mdl.retimeSequence", uri=uri, index=1, start=5, end=10)
        assert refusal.value.code == types.LSPErrorCodes.RequestFailed.value
    assert len(taken) == 1


async def test_an_editor_that_prompts_is_given_the_sequence(prompting_client):
    taking_edits(prompting_client, accept=False)
    document = await opened(prompting_client, at('Anim "Death"'))
    [command] = [action.command for action in await document.actions("refactor") if action.command]
    assert command.command == "mdl.promptRetimeSequence"
    assert list(command.arguments) == [{"uri": URI, "index": 1, "name": "Death", "start": 3000, "end": 4000}]
    with pytest.raises(JsonRpcException, match="did not apply the edit: read-only"):
        await execute(prompting_client, "mdl.retimeSequence", uri=URI, index=1, start=3000, end=5000)


async def test_without_resolving_a_large_model_is_edited_only_on_demand(prompting_client):
    taken, small = taking_edits(prompting_client), await opened(prompting_client, at('Attachment "'), "untitled:s.mdl")
    [action] = await small.actions("refactor.delete")
    assert b"Origin Ref" not in applied(small.data, action.edit)
    large = await opened(prompting_client, generated.model(vertices=1000).replace(b'Attachment "', b'$0Attachment "'))
    [action] = await large.actions("refactor.delete")
    assert action.edit is None
    await execute(prompting_client, action.command.command, **action.command.arguments[0])
    assert b"Origin Ref" not in applied(large.data, *taken)


async def test_renaming(client):
    places = [('Bone "Post"', 'Bone "«Post»"'), ('Bone "Post"', '«Bone» "Post"'), ("Parent 0", "Parent «0»")]
    for number, place in enumerate(places):
        document = await opened(client, changed(TORCH, *place), f"untitled:{number}.mdl")
        prepared = await client.text_document_prepare_rename_async(types.PrepareRenameParams(document.id, document.at))
        assert (prepared.range, prepared.placeholder) == (document.ranges[0], "Post")
        edit = await client.text_document_rename_async(types.RenameParams(document.id, document.at, "Pole"))
        assert applied(document.data, edit).decode() == TORCH.replace('"Post"', '"Pole"')
    with pytest.raises(JsonRpcException, match="cannot hold"):
        await client.text_document_rename_async(types.RenameParams(document.id, document.at, '"'))
    nowhere = types.PrepareRenameParams(document.id, types.Position(2, 3))
    assert await client.text_document_prepare_rename_async(nowhere) is None


async def test_a_disabled_source_action_is_listed_only_on_request(client):
    document = await opened(client, TORCH)
    assert any(action.disabled for action in await document.actions("source"))
    assert not any(action.disabled for action in await document.actions())
