"""Checks that are too slow for a keystroke run behind the others."""

import asyncio
import threading

from lsprotocol import types

from mdl_ls import progress
from mdl_ls.api.analysis import Analysis
from tests.lsp import opened, published
from tests.markup import CASES, CLEAN, changed
from tests.server.in_process import DOCUMENT, Editor
from tests.snapshots import document_of

LEAVING = (CASES / "sequence-leaves-its-box.mdl").read_text()
STAND = 13
"""Its line."""


def lines_of(diagnostics):
    return [(found["code"], found["range"]["start"]["line"]) for found in diagnostics]


def type_at(editor, line, text, version=2):
    at = {"line": line, "character": 0}
    change = {"range": {"start": at, "end": at}, "text": text}
    params = {"textDocument": {**DOCUMENT, "version": version}, "contentChanges": [change]}
    editor.send(method="textDocument/didChange", params=params)


async def with_finding():
    editor = Editor()
    assert await editor.open(LEAVING) == []
    assert lines_of(await editor.diagnostics()) == [("extent-too-small", STAND)]
    return editor


async def test_a_finding_follows_its_text():
    editor = await with_finding()
    type_at(editor, 1, "\n\n")
    assert lines_of(await editor.diagnostics()) == [("extent-too-small", STAND + 2)]


async def test_a_finding_in_an_edited_block_goes_until_typing_rests():
    editor = await with_finding()
    type_at(editor, STAND, "\n")
    assert await editor.diagnostics() == []
    assert lines_of(await editor.diagnostics()) == [("extent-too-small", STAND + 1)]


async def test_a_finding_goes_when_its_cause_elsewhere_does():
    editor = await with_finding()
    type_at(editor, LEAVING.count("\n"), "GeosetAnim { Alpha 1 { DontInterp, 100: 0, } GeosetId 0, }\n")
    assert ("extent-too-small", STAND) in lines_of(await editor.diagnostics())
    assert ("extent-too-small", STAND) not in lines_of(await editor.diagnostics())


async def test_a_server_that_checks_only_on_save_does_this_then_too():
    editor = await with_finding()
    editor.server.on_save_only = True
    type_at(editor, STAND, "\n")
    editor.send(method="textDocument/didSave", params={"textDocument": DOCUMENT})
    assert await editor.diagnostics() == []
    assert lines_of(await editor.diagnostics()) == [("extent-too-small", STAND + 1)]


async def during_a_slow_check(monkeypatch):
    """The editor, and a function that lets the check go on and gives the steps that it then took."""
    started, released, ended, taken = threading.Event(), threading.Event(), threading.Event(), []

    def check_slowly(_analysis, _model):
        started.set()
        released.wait(60)
        try:
            taken.extend(progress.steps("ab"))
        finally:
            ended.set()
        return []

    def go_on():
        released.set()
        assert ended.wait(60)  # This holds the loop, as the check of a keystroke does.
        return taken

    monkeypatch.setattr(Analysis, "check_slowly", check_slowly)
    editor = Editor()
    await editor.open(CLEAN)
    await asyncio.to_thread(started.wait)
    monkeypatch.undo()
    return editor, go_on


async def test_a_slow_check_that_is_left_alone_ends(monkeypatch):
    _, go_on = await during_a_slow_check(monkeypatch)
    assert go_on() == ["a", "b"]


async def test_a_keystroke_is_answered_during_a_slow_check(monkeypatch):
    editor, go_on = await during_a_slow_check(monkeypatch)
    type_at(editor, 1, "Nonsense,\n")
    assert lines_of(await editor.diagnostics()) == [("unknown-keyword", 1)]
    assert go_on() == []


async def test_a_keystroke_stops_a_slow_check_before_it_is_checked_itself(monkeypatch):
    editor, go_on = await during_a_slow_check(monkeypatch)
    type_at(editor, 1, "Nonsense,\n")
    assert go_on() == []


def test_reports_on_a_version_that_has_gone_are_not_taken():
    document = document_of(LEAVING)
    old = document.snapshot()
    reports = document.check_slowly(old)
    document.change([types.TextDocumentContentChangeWholeDocument(CLEAN)], 2)
    assert reports and not document.take_slow_reports(old, reports)
    assert document.snapshot().reports == []


async def test_the_fix_over_stdio(client):
    document = await opened(client, changed(LEAVING, 'Anim "Stand"', '$0Anim "Stand"'))
    while not client.diagnostics[document.id.uri]:
        await published(client, lambda: None)
    [action] = [action for action in await document.actions("quickfix") if '"Stand"' in action.title]
    assert "MaximumExtent { 920, 0, 760 }" in await document.after(action)
