"""Whatever the server registers and no other benchmark times, on usual inputs and on ten times those."""

import struct
from statistics import median

import mdl_ls
from mdl_ls.server.main import Server, registry
from tests.benchmarks.measure import SCRATCH
from tests.benchmarks.stdio_client import Session
from tests.benchmarks.tenfold import SIZES, careless, cell, character, growth, maps

COLUMNS = ("Server, ms", "Growth")
ROUNDS = 3
ELSEWHERE = {
    *("hover", "definition", "completion", "inlayHint", "documentHighlight", "references", "selectionRange"),
    *("codeAction", "documentColor", "documentSymbol", "foldingRange", "formatting", "documentLink", "didChange"),
    *("mdl.edit", "mdl.openPreview", "mdl.updatePreview", "mdl.askPreview", "mdl.closePreview"),
}
UNTIMED = {"initialize", "initialized"}
"""They come before there is a model."""


def _span(session, text, after=b""):
    start = session.data.index(text, session.data.index(after))
    return {"start": session.position(start), "end": session.position(start + len(text))}


def _requests(session):
    """Each as its method, what to say of it, and its parameters."""
    document = {"textDocument": session.document}
    bone = {**document, "position": _span(session, b'Bone1" {')["start"]}
    [item] = session.request("textDocument/prepareTypeHierarchy", **bone)[1]
    red = {"red": 1, "green": 0, "blue": 0, "alpha": 1}
    colour = {"range": _span(session, b"{", after=b"static Color"), "color": red}
    layout = {"range": _span(session, b'Bone "Bone9" {'), "options": {"tabSize": 4, "insertSpaces": False}}
    yield "textDocument/prepareRename", "", bone
    yield "textDocument/rename", "", {**bone, "newName": "Chest"}
    yield "textDocument/prepareTypeHierarchy", "", bone
    yield "typeHierarchy/supertypes", "", {"item": item}
    yield "typeHierarchy/subtypes", "", {"item": item}
    yield "workspace/symbol", ", all", {"query": ""}
    yield "workspace/symbol", ", one", {"query": "Origin"}
    yield "textDocument/colorPresentation", "", document | colour
    yield "textDocument/rangeFormatting", "", document | layout


def _answered(session, method, params):
    seconds, answer = session.request(method, **params)
    assert answer is not None, method
    return seconds


def _commanded(session, command, argument):
    return session.command(command, **argument)[0]


def _action(session, title, kind):
    params = {"textDocument": session.document, "range": _span(session, b"25", after=b"Translation 25")}
    actions = session.request("textDocument/codeAction", **params, context={"diagnostics": [], "only": [kind]})[1]
    return next(action for action in actions if title in action["title"])


def _resolved(session, method, chosen):
    return _answered(session, method, _action(session, *chosen))


def _applied(session, command, chosen):
    return _commanded(session, command, _action(session, *chosen)["data"])


def _on_a_model(session):
    question = {**session.document, "ask": True, "arguments": {"operation": "set-interpolation"}}
    for ask, name, detail, argument in [
        *((_answered, *request) for request in _requests(session)),
        (_resolved, "codeAction/resolve", ", a quick fix", ("", "quickfix")),
        (_resolved, "codeAction/resolve", ", all of a kind", (" all ", "quickfix")),
        (_resolved, "codeAction/resolve", ", all safe fixes", ("safe", "source.fixAll")),
        (_applied, "mdl.applyCodeAction", "", ("", "quickfix")),
        (_commanded, "mdl.edit", ", listing the tracks", question),
        (_commanded, "mdl.retimeSequence", "", {**session.document, "index": 0, "start": 0, "end": 12_000}),
        (_commanded, "mdl.setVisibleLines", "", {**session.document, "lines": [[1000, 1060]]}),
    ]:
        times = []
        for _ in range(ROUNDS):
            session.type_and_undo(0, " ")  # So that nothing of it is cached.
            times.append(ask(session, name, argument))
        yield name, detail, median(times)


def _notifications(session):
    """Each until the server answers the next request."""
    document = {"textDocument": session.document}
    item = {**session.document, "languageId": "wc3mdl", "version": 0, "text": session.data.decode()}
    for method, params in {
        "textDocument/didSave": document,
        "workspace/didChangeConfiguration": {"settings": {}},
        "workspace/didChangeWatchedFiles": {"changes": [{"uri": (SCRATCH / "mdl-ls.toml").as_uri(), "type": 2}]},
        "textDocument/didClose": document,
        "textDocument/didOpen": {"textDocument": item},
    }.items():
        yield method, "", session.until_idle(method, **params)


def _on_files(session, size):
    def timed(command, path, **more):
        return command, "", median(session.command(command, uri=path.as_uri(), **more)[0] for _ in range(ROUNDS))

    folder, packed = maps(size)
    model, placements, texture = SCRATCH / "viewed.mdx", folder / "war3map.doo", SCRATCH / "viewed.tga"
    model.write_bytes(mdl_ls.mdl_to_mdx(character(size)))
    pixels = character(1)[: 1 << 18] * size
    texture.write_bytes(struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 256, 256 * size, 32, 8) + pixels)
    yield timed("mdl.viewMdxAsMdl", model)
    yield timed("mdl.saveMdlAsMdx", model, text=character(size).replace(b"Bone1", b"Chest").decode())
    yield timed("mdl.viewDooAsJson", placements)
    text = session.command("mdl.viewDooAsJson", uri=placements.as_uri())[1]["text"]
    yield timed("mdl.checkDooJson", placements, text=text)
    yield timed("mdl.saveJsonAsDoo", placements, text=text.replace('"D001"', '"D002"', 1))
    yield timed("mdl.nameDooTypes", placements)
    yield timed("mdl.viewTexture", texture)
    yield timed("mdl.browseMap", packed / "Art")
    yield timed("mdl.readMember", packed / "war3map.doo")


def _rows(size):
    with Session(careless(size)) as session:
        return [*_on_a_model(session), *_notifications(session), *_on_files(session, size)]


def _registered():
    registry.install(server := Server())
    features = server.protocol.fm
    return {name.removeprefix("textDocument/") for name in (*features.features, *features.commands)}


def run():
    usual, large = map(_rows, SIZES)
    missing = _registered() - {name.removeprefix("textDocument/") for name, _, _ in usual} - ELSEWHERE - UNTIMED
    assert not missing, f"nothing times {missing}"
    for (name, detail, first), (_, _, second) in zip(usual, large, strict=True):
        yield f"`{name}`{detail}", cell((first, second)), growth((first, second))
