"""Names of files and names in models, as they reach an editor."""

import re
from pathlib import PureWindowsPath
from urllib.parse import quote

import pytest
from lsprotocol import types

from mdl_ls.server.documents import Document, path_of
from mdl_ls.server.features.hover import hover
from mdl_ls.syntax import tokenize
from mdl_ls.syntax.lines import Unit
from tests.edits.tangled import tangled
from tests.lsp import CLIENT
from tests.markup import TORCH, changed
from tests.server import requests
from tests.snapshots import DOCUMENT, actions_at, document_of


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/My%20Maps/a.mdl", r"C:\My Maps\a.mdl"),
        ("file:///C:/Maps/%E5%90%8D.MDL", r"C:\Maps\名.MDL"),
        ("file:///C%3a/a;b/c;d%23e%2520f.mdl", r"C:\a;b\c;d#e%20f.mdl"),
        ("file://server/share/a.mdl", r"\\server\share\a.mdl"),
    ],
)
def test_windows_uris(uri, path):
    assert PureWindowsPath(str(path_of(uri))) == PureWindowsPath(path)


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "git:/c%3A/a.mdl?%7B%7D", "file://[/a.mdl"])
def test_other_uris_are_not_files(uri):
    assert path_of(uri) is None


@pytest.mark.parametrize("name", ["a;b", "a#b", "100%", "a%20b", "a+b [1]", "名 é"])
@pytest.mark.parametrize("unescaped", ["/", "/;+:"], ids=["vscode", "neovim"])
def test_settings_are_found_through_any_name(tmp_path, name, unescaped):
    (folder := tmp_path / name).mkdir()
    (folder / "mdl-ls.toml").write_text("ignore = ['list-count-mismatch']")
    uri = "file:///" + quote((folder / f"{name}.mdl").as_posix().lstrip("/"), unescaped)
    item = types.TextDocumentItem(uri, "wc3mdl", 1, changed(TORCH, "Textures 3", "Textures 9"))
    snapshot = Document(item, Unit.UTF16, CLIENT, print).snapshot()
    assert (snapshot.path, snapshot.reports) == (folder / f"{name}.mdl", [])


_CODE = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)")


@pytest.mark.parametrize("ending", ["`<ZQ>[ZQ](x)``", "${1:ZQ}$0\\", "\x1b[2J\u2028\u202eZQ", "\n# ZQ\r\n"])
@pytest.mark.parametrize("base", [TORCH, tangled(0).decode()], ids=["torch", "tangled"])
def test_names_stay_text(base, ending):
    text = re.sub(r'"([^"\n]*)"', lambda name: f'"{name[1]}{ending}"', base)
    snapshot = document_of(text).snapshot()
    lines = [label for _, label in requests.hints(snapshot, 0, snapshot.lines.size)]
    lines += [item.message for report in snapshot.reports for item in (report, *report.related)]
    markdown = []
    for token in tokenize(text.encode()):
        if token.text in b"{},:" or re.fullmatch(rb"-?\d*\.\d+", token.text):
            continue
        at = snapshot.position(token.start)
        if found := hover(snapshot, types.HoverParams(DOCUMENT, at)):
            markdown.append(found.contents.value)
        for action in actions_at(snapshot, token.start, token.start, ()):
            lines += [action.title, action.disabled or ""]
    assert any("ZQ" in shown for shown in markdown)
    for shown in markdown:
        assert "ZQ" not in _CODE.sub("", shown)
        lines += shown.split("\n")
    assert [line for line in lines if not line.isprintable()] == []
