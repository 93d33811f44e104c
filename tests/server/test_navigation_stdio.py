"""Each reading feature, and completion, through a real server."""

import copy

import pytest_lsp
from lsprotocol import types
from pytest_lsp import LanguageClient

from tests.edits.test_add import assert_only_added
from tests.lsp import CAPABILITIES, SERVER, applied, opened
from tests.markup import TORCH, changed
from tests.server.requests import accepted, marked

EVERYTHING = types.Range(types.Position(0, 0), types.Position(1000, 0))
HALF_TYPED = changed(TORCH, 'Bone "Pennant"', 'Bo$0\nBone "Pennant"')


@pytest_lsp.fixture(config=SERVER)
async def able_client(lsp_client: LanguageClient):
    capabilities = copy.deepcopy(CAPABILITIES)
    capabilities.text_document.definition = types.DefinitionClientCapabilities(link_support=True)
    resolves = types.ClientCompletionItemResolveOptions(["additionalTextEdits"])
    capabilities.text_document.completion.completion_item.resolve_support = resolves
    await lsp_client.initialize_session(types.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


async def test_reading(client):
    text = marked('«Bone "Post"»', "Parent «0»", "Color «{ 0.8, 0.9, 1 }»").replace("\tParent «", "/*😀*/Parent «")
    document = await opened(client, text.replace("\n", "\r\n"))
    colour, bone, parent = document.ranges
    id_, at = document.id, parent.start

    [location] = await client.text_document_definition_async(types.DefinitionParams(id_, at))
    assert (location.uri, location.range) == (id_.uri, bone)
    uses = await client.text_document_references_async(types.ReferenceParams(types.ReferenceContext(True), id_, at))
    shown = await client.text_document_document_highlight_async(types.DocumentHighlightParams(id_, at))
    assert [use.range for use in uses][1:3] == [found.range for found in shown][1:3] == [bone, parent]

    hints = await client.text_document_inlay_hint_async(types.InlayHintParams(id_, EVERYTHING))
    assert [hint.label for hint in hints if hint.position == parent.end] == ["Post"]
    [selected] = await client.text_document_selection_range_async(types.SelectionRangeParams(id_, [at]))
    assert selected.range == parent

    [post] = await client.text_document_prepare_type_hierarchy_async(types.TypeHierarchyPrepareParams(id_, at))
    children = await client.type_hierarchy_subtypes_async(types.TypeHierarchySubtypesParams(post))
    assert [child.name for child in children] == ["Pennant", "Flame"]
    assert list(await client.type_hierarchy_supertypes_async(types.TypeHierarchySupertypesParams(children[0]))) == [
        post
    ]

    await opened(client, 'Helper "Postbox" { }', "untitled:other.mdl")
    symbols = await client.workspace_symbol_async(types.WorkspaceSymbolParams("post"))
    assert [symbol.location.uri for symbol in symbols[:2]] == [id_.uri, "untitled:other.mdl"]

    swatch, *_ = await client.text_document_document_color_async(types.DocumentColorParams(id_))
    assert (swatch.range, swatch.color.red, swatch.color.blue) == (colour, 1, 0.8)
    red = types.ColorPresentationParams(id_, types.Color(1.0, 0.0, 0.0, 1.0), colour)
    [choice] = await client.text_document_color_presentation_async(red)
    assert b"static Color { 0, 0, 1 }," in applied(document.data, [choice.text_edit])


async def test_too_many_references_are_cut_with_a_message(client):
    document = await opened(
        client, "Geoset { Vertices { { $00, 0, 0 }, } Faces { Triangles { { %s0 }, } } }" % ("0, " * 5004)
    )
    params = types.ReferenceParams(types.ReferenceContext(False), document.id, document.at)
    assert len(await client.text_document_references_async(params)) == 5000
    assert "5 more" in client.messages[-1].message


async def test_adding_a_block_by_completion_and_by_code_action(client):
    document = await opened(client, HALF_TYPED)
    found = await client.text_document_completion_async(types.CompletionParams(document.id, document.at))
    assert_only_added(TORCH.encode(), accepted(document.data, found.items[0]).encode())
    document = await opened(client, marked("$0Textures 3"), "untitled:other.mdl")
    [action] = [action for action in await document.actions("refactor.rewrite") if action.title == "Add a texture"]
    assert "Textures 4 {" in await document.after(action)


async def test_a_definition_as_a_link(able_client):
    document = await opened(able_client, marked("Parent «0»"), "untitled:other.mdl")
    [link] = await able_client.text_document_definition_async(types.DefinitionParams(document.id, document.at))
    assert link.origin_selection_range == document.ranges[0]
    assert link.target_range.end.line > link.target_selection_range.end.line


async def test_a_block_comes_with_its_edits_even_to_a_client_that_could_ask_later(able_client):
    document = await opened(able_client, HALF_TYPED)
    found = await able_client.text_document_completion_async(types.CompletionParams(document.id, document.at))
    new = accepted(document.data, found.items[0])
    assert 'Bone "NewBone" {\n\tObjectId 1,' in new
    assert_only_added(TORCH.encode(), new.encode())
