import random

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import LanguageClient

from mdl_ls import format_mdl
from tests import generated
from tests.lsp import LITERALS_ONLY, SERVER, applied, opened, published
from tests.markup import CLEAN, TORCH, changed
from tests.mutations import respaced

OPTIONS = types.FormattingOptions(tab_size=2, insert_spaces=True)


async def test_diagnostics_on_open_change_save_and_close(client):
    text = changed(TORCH, "GlobalSeqId 0,", "/*😀*/ GlobalSeqId «7»,", "GlobalSequences", "«GlobalSequences»")
    document = await opened(client, text.replace("\n", "\r\n"))
    [found] = [found for found in document.diagnostics if found.severity == types.DiagnosticSeverity.Error]
    assert (found.code, found.range) == ("bad-global-seq-id", document.ranges[1])
    assert found.related_information[0].location.range == document.ranges[0]
    saved = await published(client, lambda: client.text_document_did_save(types.DidSaveTextDocumentParams(document.id)))
    assert saved.diagnostics == document.diagnostics
    await document.change(document.ranges[1], "0")
    assert "bad-global-seq-id" not in [found.code for found in document.diagnostics]
    await document.change(document.ranges[1], "5")
    params = types.DidCloseTextDocumentParams(document.id)
    assert not (await published(client, lambda: client.text_document_did_close(params))).diagnostics


@pytest_lsp.fixture(config=SERVER)
async def utf8_client(lsp_client: LanguageClient):
    general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    capabilities = types.ClientCapabilities(general=general, text_document=LITERALS_ONLY)
    await lsp_client.initialize_session(
        types.InitializeParams(capabilities, initialization_options={"checkOn": "save"})
    )
    yield
    await lsp_client.shutdown_session()


async def test_a_plain_client_with_byte_columns_and_checks_on_save(utf8_client):
    document = await opened(utf8_client, CLEAN + 'Helper "é😀" { Bogus, }')
    [found] = [found for found in document.diagnostics if found.code == "unknown-keyword"]
    assert found.range.start.character == len('Helper "é😀" { '.encode())
    params = types.CodeActionParams(document.id, found.range, types.CodeActionContext([], ["quickfix"]))
    assert all(action.edit.changes for action in await utf8_client.text_document_code_action_async(params))
    document.send_change(found.range, "Billboarded")
    symbols = await utf8_client.text_document_document_symbol_async(types.DocumentSymbolParams(document.id))
    assert symbols[1].name == "Model: Banner" and symbols[3].container_name == "Sequences"
    assert found in utf8_client.diagnostics[document.id.uri]
    save = types.DidSaveTextDocumentParams(document.id)
    after = await published(utf8_client, lambda: utf8_client.text_document_did_save(save))
    assert "unknown-keyword" not in [found.code for found in after.diagnostics]


async def test_hover_outline_and_folding(client):
    document = await opened(client, "// a\n" + changed(TORCH, "GlobalSeqId 0", "GlobalSeqId «0»"))
    hover = await client.text_document_hover_async(types.HoverParams(document.id, document.at))
    assert ("1600 ms" in hover.contents.value, hover.range) == (True, document.ranges[0])

    symbols = {
        s.name: s for s in await client.text_document_document_symbol_async(types.DocumentSymbolParams(document.id))
    }
    assert [child.name for child in symbols["Textures"].children][1:] == ["1: team colour", r"2: Textures\Flame4.blp"]
    assert [child.name for child in symbols["GlobalSequences"].children] == ["0: 1600 ms"]
    geoset = symbols["Geoset 0: BarrensNatural.blp"]
    assert (geoset.detail, geoset.children[-1].name) == ("4 vertices, 3 triangles", "Anim 1: Death")
    [track] = symbols["Bone 1: Pennant"].children
    assert (track.name, track.detail) == ("Rotation", "3 keys, Linear, global sequence 0")

    folds = await client.text_document_folding_range_async(types.FoldingRangeParams(document.id))
    assert [(fold.start_line, fold.end_line, fold.kind) for fold in folds[:2]] == [(0, 1, "comment"), (2, 3, None)]
    assert (track.range.start.line, track.range.end.line - 1) in [(fold.start_line, fold.end_line) for fold in folds]


async def test_formatting_takes_few_edits(client):
    rng, tidy = random.Random(0), generated.model(vertices=3000)
    for uri, data in enumerate(
        [tidy.replace(b"\t", b"  "), respaced(TORCH.encode(), lambda: rng.choice([b" ", b"\n"]))]
    ):
        document = await opened(client, data, f"untitled:{uri}")
        edits = await client.text_document_formatting_async(types.DocumentFormattingParams(document.id, OPTIONS))
        assert len(edits) < 1000
        assert applied(data, edits) == format_mdl(data)


async def test_no_formatting_edit_covers_much_of_a_large_model(client):
    data = generated.model(geosets=40, vertices=500, bones=200).replace(b"\t", b"")
    document = await opened(client, data)
    edits = await client.text_document_formatting_async(types.DocumentFormattingParams(document.id, OPTIONS))
    assert applied(data, edits) == format_mdl(data)
    assert max(edit.range.end.line - edit.range.start.line for edit in edits) < data.count(b"\n") / 50


async def test_range_formatting_leaves_the_rest(client):
    text = changed(TORCH, "\t\t{ 4, 0, 0 }", "{4,0,0}", "\t\t{ -2, 3.5, 0 },", "«  {-2,3.5,0},»", "\tBlend", "Blend")
    document = await opened(client, text)
    params = types.DocumentRangeFormattingParams(document.id, document.ranges[0], OPTIONS)
    edits = await client.text_document_range_formatting_async(params)
    assert applied(document.data, edits).decode() == changed(TORCH, "\t\t{ 4, 0, 0 }", "{4,0,0}", "\tBlend", "Blend")


async def test_a_broken_file_is_not_formatted_and_says_where(client):
    document = await opened(client, changed(CLEAN, '"Banner"', '"Banner'))
    assert await client.text_document_formatting_async(types.DocumentFormattingParams(document.id, OPTIONS)) is None
    assert client.messages[-1].message.startswith("Not formatted: line 4: this string")


async def test_quick_fix_ignore_and_fix_all(client):
    document = await opened(client, changed(TORCH, "Alpha 3", "Alpha $02", "TwoSided,", "twosided"))
    fix, ignore = await document.actions("quickfix")
    assert (fix.is_preferred, fix.diagnostics[0].code) == (True, "count-mismatch")
    assert await document.after(fix) == changed(TORCH, "TwoSided,", "twosided")
    assert "Alpha 2 {\t// mdl-ls: ignore[count-mismatch]\n" in await document.after(ignore)
    [everything] = await document.actions("source.fixAll")
    assert await document.after(everything) == TORCH
    await document.change(document.ranges[0], "1")
    with pytest.raises(JsonRpcException, match="has changed"):
        await document.after(fix)


async def test_settings_and_the_encoding_on_disk_are_followed(client, tmp_path):
    path, text = tmp_path / "sub" / "a b é.mdl", changed(TORCH, "NumBones 2", "NumBones 3")
    path.parent.mkdir()
    path.write_text(text, "utf-16")
    document = await opened(client, text, path.as_uri())
    assert [found.code for found in document.diagnostics] == ["wrong-encoding", "model-count-mismatch"]

    async def after_settings(toml):
        path.write_text(text)
        (tmp_path / "mdl-ls.toml").write_text(toml)
        params = types.DidChangeWatchedFilesParams([])
        result = await published(client, lambda: client.workspace_did_change_watched_files(params))
        return [found.severity for found in result.diagnostics]

    assert await after_settings("severity.model-count-mismatch = 'hint'") == [4]
    assert await after_settings("exclude = ['sub']") == []
    await after_settings("exlude = []")
    assert "unknown field `exlude`" in client.messages[-1].message


async def test_the_server_outlives_odd_requests(client):
    far, unknown = types.Position(10**6, 10**6), types.TextDocumentIdentifier("file:///no/such.mdl")
    assert await client.text_document_hover_async(types.HoverParams(unknown, far)) is None
    assert await client.text_document_formatting_async(types.DocumentFormattingParams(unknown, OPTIONS)) is None
    with pytest.raises(JsonRpcException, match="viewDooAsJson"):
        await client.workspace_execute_command_async(types.ExecuteCommandParams("mdl.viewDooAsJson", [5]))
    document = await opened(client, "MDLX\0\0")
    assert await client.text_document_document_symbol_async(types.DocumentSymbolParams(document.id)) in ([], ())
    await document.change(types.Range(types.Position(0, 0), far), CLEAN)
    assert not document.diagnostics
    for _ in range(1000):
        document.send_change(types.Range(far, far), " ")
    document.send_change(types.Range(far, far), "}")
    await client.text_document_hover_async(types.HoverParams(document.id, far))
    await client.text_document_hover_async(types.HoverParams(document.id, far))
    assert [found.range.start.character for found in client.diagnostics[document.id.uri]] == [1000]
