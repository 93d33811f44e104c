"""The commands through which editors show a preview."""

import asyncio
import json
from urllib.parse import urlsplit

import psutil

from mdl_ls.server.features import previews
from tests.corpus import ROOT
from tests.hosting.pages import by_type, fetch
from tests.lsp import URI
from tests.preview.page import floats
from tests.server.in_process import DOCUMENT, Editor

TORCH = (ROOT / "examples" / "torch.mdl").read_text()


def execute(editor, command, **argument):
    return editor.request("workspace/executeCommand", command=command, arguments=[{"uri": URI, **argument}])


def ask(editor, **request):
    """Sends it at once."""
    answered = execute(editor, "mdl.askPreview", request={"page": "test", **request}, token=request["type"])

    async def reply():
        assert "error" not in await answered
        pieces = [each for each in editor.received if each.get("params", {}).get("token") == request["type"]]
        editor.received[:] = [each for each in editor.received if each not in pieces]
        return json.loads("".join(each["params"]["value"] for each in pieces))

    return reply()


def position_of(text, piece):
    lines = text[: text.index(piece)].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


async def test_a_burst_of_edits_is_one_update_after_their_diagnostics(monkeypatch):
    monkeypatch.setattr(previews, "_PIECE", 100)
    editor = Editor()
    await editor.open(TORCH)
    await execute(editor, "mdl.openPreview", position=position_of(TORCH, "Geoset {"))
    assert by_type(await ask(editor, type="news"))["focus"]["geosets"] == [0]

    waiting, at = ask(editor, type="news"), position_of(TORCH, 'Stand"')
    for version, letter in enumerate("cba", 2):
        changes = [{"range": {"start": at, "end": at}, "text": letter}]
        params = {"textDocument": {**DOCUMENT, "version": version}, "contentChanges": changes}
        editor.send(method="textDocument/didChange", params=params)
    await editor.take("method", "textDocument/publishDiagnostics")
    assert not any(each.get("method") == "$/progress" for each in editor.received)
    update = by_type(await waiting)["scene"]
    assert (update.keys(), update["sequences"][0]["name"]) == ({"type", "sequences"}, "abcStand")


async def test_placements_come_as_text_and_link_both_ways():
    editor = Editor({"window": {"showDocument": {"support": True}}})
    text = '{"units": [\n{"type": "hpea", "note": "😀"}, {"type": "hfoo", "position": [1, 2, 0]}]}'
    await execute(editor, "mdl.openPreview", text='{"units": []}')
    assert by_type(await ask(editor, type="news"))["placements"]["types"] == []
    await execute(editor, "mdl.updatePreview", text=text, position=position_of(text, '{"type": "hfoo"'))
    news = by_type(await ask(editor, type="news"))
    assert (floats(news["placements"]["places"]).tolist(), news["record"]["index"]) == ([0, 0, 1, 2], 1)
    await ask(editor, type="pick", pick={"record": 1})
    shown = (await editor.take("method", "window/showDocument"))["params"]
    assert (shown["uri"], shown["selection"]["start"]) == (URI, position_of(text, '{"type": "hfoo"'))


async def test_a_browser_is_served_until_its_preview_is_closed(page_folder):
    editor = Editor()
    await editor.open(TORCH)
    assert (await execute(editor, "mdl.openPreview"))["result"] == {"address": None}
    address, again = [(await execute(editor, "mdl.openPreview", browser=True))["result"]["address"] for _ in range(2)]
    assert (address, fetch(address).status) == (again, 200)
    await ask(editor, type="news")
    waiting = ask(editor, type="news")
    await execute(editor, "mdl.closePreview")
    assert (await waiting)["messages"] == []
    async with asyncio.timeout(60):  # Its thread lets go of the port.
        while any(each.laddr.port == urlsplit(address).port for each in psutil.Process().net_connections()):
            await asyncio.sleep(0.05)
