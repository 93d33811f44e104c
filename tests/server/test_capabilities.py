"""A client is sent only what it has announced."""

import pytest
from lsprotocol import converters, types

from tests.lsp import URI, applied
from tests.markup import TORCH, changed
from tests.server.in_process import Editor

MISCOUNTED = changed(TORCH, "Alpha 3", "Alpha $02")
EVERY_KIND = {"valueSet": list(range(1, 26))}
LITERALS = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
RESOLVES = {"resolveSupport": {"properties": ["edit"]}}


async def editor_with(text, **text_document):
    editor = Editor({"textDocument": text_document})
    await editor.open(text)
    return editor


@pytest.mark.parametrize(
    ("formats", "kind"),
    [(None, "plaintext"), (["plaintext", "markdown"], "plaintext"), (["html", "markdown", "plaintext"], "markdown")],
)
async def test_hovers_come_in_the_first_known_format(formats, kind):
    editor = await editor_with(changed(TORCH, "Parent 0", "Parent $00"), hover={"contentFormat": formats})
    contents = (await editor.ask("hover"))["contents"]
    assert contents["kind"] == kind
    assert contents["value"].startswith("**Bone 0**: `Post`" if kind == "markdown" else "Bone 0: Post")


@pytest.mark.parametrize("name", ["**a**", "`a`", "a `` b ` c", "``` a ```", "\\1"])
async def test_a_plain_hover_keeps_every_character_of_a_name(name):
    editor = await editor_with(changed(TORCH, "Parent 0", "Parent $00", '"Post"', f'"{name}"'))
    assert (await editor.ask("hover"))["contents"]["value"].partition(" (")[0] == f"Bone 0: {name}"


@pytest.mark.parametrize(
    ("announced", "extras"),
    [
        ({}, set()),
        ({"tagSupport": {"valueSet": [2]}}, set()),
        ({"tagSupport": {"valueSet": [1]}}, {"tags"}),
        ({"relatedInformation": True}, {"relatedInformation"}),
    ],
)
async def test_the_optional_parts_of_diagnostics(announced, extras):
    editor = Editor({"textDocument": {"publishDiagnostics": announced}})
    found = await editor.open(changed(TORCH, "GlobalSeqId 0", "GlobalSeqId 7", "TextureID 2", "TextureID 0"))
    assert set().union(*found) == {"range", "severity", "code", "source", "message"} | extras


@pytest.mark.parametrize("announced", [None, "document", "workspace"])
async def test_later_symbol_kinds(announced):
    kinds = {"symbolKind": EVERY_KIND}
    editor = Editor(
        {
            "textDocument": {"documentSymbol": kinds if announced == "document" else {}},
            "workspace": {"symbol": kinds if announced == "workspace" else {}},
        }
    )
    await editor.open(changed(TORCH, 'Bone "Post"', 'Bone$0 "Post"'))
    for symbols, capability in [
        (await editor.ask("documentSymbol"), "document"),
        (await editor.ask("prepareTypeHierarchy"), "document"),
        ((await editor.request("workspace/symbol", query=""))["result"], "workspace"),
    ]:
        assert any(symbol["kind"] > 18 for symbol in symbols) == (announced == capability)


@pytest.mark.parametrize("announced", [False, True])
async def test_the_optional_parts_of_completions(announced):
    item = {"documentationFormat": ["markdown"], "insertTextModeSupport": {"valueSet": [1]}}
    completion = {"completionItem": item, "completionItemKind": EVERY_KIND} if announced else {}
    editor = await editor_with(changed(TORCH, "\tParent 0,", "\tParent 0,\n\t$0"), completion=completion)
    items = (await editor.ask("completion"))["items"]
    assert any(item["kind"] > 18 for item in items) == announced
    assert any("insertTextMode" in item for item in items) == announced
    assert any("`" in str(item.get("documentation")) for item in items) == announced


@pytest.mark.parametrize(
    ("announced", "parts"),
    [
        ({}, {"edit"}),
        (RESOLVES, {"edit"}),
        (RESOLVES | {"dataSupport": True}, {"data"}),
        ({"isPreferredSupport": True}, {"edit", "isPreferred"}),
    ],
)
async def test_the_optional_parts_of_actions(announced, parts):
    editor = await editor_with(MISCOUNTED, codeAction=LITERALS | announced)
    assert editor.offered["codeActionProvider"]["resolveProvider"]
    fix, _ = await editor.ask("codeAction", context={"diagnostics": [], "only": ["quickfix"]})
    assert set(fix) == {"title", "kind", "diagnostics"} | parts


async def test_without_literals_a_fix_is_a_command():
    editor = Editor({"workspace": {"applyEdit": True}})
    assert editor.offered["codeActionProvider"] is True
    await editor.open(MISCOUNTED)
    commands = await editor.ask("codeAction", context={"diagnostics": [], "only": ["quickfix"]})
    assert {tuple(sorted(command)) for command in commands} == {("arguments", "command", "title")}
    done = editor.request(
        "workspace/executeCommand", command=commands[0]["command"], arguments=commands[0]["arguments"]
    )
    asked = await editor.take("method", "workspace/applyEdit")
    editor.send(id=asked["id"], result={"applied": True})
    edits = converters.get_converter().structure(asked["params"]["edit"]["changes"][URI], list[types.TextEdit])
    assert ((await done)["result"], applied(editor.data, edits).decode()) == (None, TORCH)


async def test_no_action_is_offered_where_no_edit_can_reach_the_client():
    editor = await editor_with(MISCOUNTED)
    assert await editor.ask("codeAction", context={"diagnostics": []}) == []
