"""A client that speaks a later protocol."""

import pytest

from tests.markup import CLEAN, TORCH, changed
from tests.server.in_process import Editor
from tests.server.test_process import START, session


@pytest.mark.parametrize(
    "params",
    [
        {"trace": "compact"},
        {"capabilities": {"textDocument": {"documentSymbol": {"symbolKind": {"valueSet": [1, 99]}}}}},
        {"capabilities": {"textDocument": {"hover": {"contentFormat": ["html", "markdown"]}}}},
        {"capabilities": {"textDocument": {"publishDiagnostics": {"tagSupport": {"valueSet": [1, 9]}}}}},
        {"capabilities": {"workspace": {"workspaceEdit": {"resourceOperations": ["copy"], "failureHandling": "ask"}}}},
    ],
)
def test_they_do_not_fail_initialize(params):
    assert "result" in session(START | {"params": START["params"] | params})[1][1]


async def test_they_do_not_fail_later_messages():
    editor = Editor()
    await editor.open(CLEAN + "Bon$0")
    assert await editor.ask("completion", context={"triggerKind": 9})
    editor.send(method="$/setTrace", params={"value": "compact"})
    editor.send(method="workspace/didChangeWatchedFiles", params={"changes": [{"uri": "file:///a", "type": 9}]})
    assert await editor.diagnostics()


async def test_they_come_back_as_they_were_sent():
    editor = Editor(
        {"textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}}
    )
    shown = await editor.open(changed(TORCH, "Alpha 3", "Alpha $02"))
    [found] = [found | {"severity": 9, "tags": [9]} for found in shown if found["code"] == "count-mismatch"]
    fix, _ = await editor.ask("codeAction", context={"diagnostics": [found], "only": ["quickfix"], "triggerKind": 9})
    assert fix["diagnostics"] == [found]
    action = {"title": "Mend", "diagnostics": [found], "tags": [9]}
    assert (await editor.request("codeAction/resolve", **action))["result"] == action
