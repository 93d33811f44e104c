"""Keystrokes and requests over stdio. Each figure is the median over places spread through the file."""

import re
import sys
from statistics import median

from mdl_ls import salvage_mdx
from mdl_ls.api.analysis import Analysis
from mdl_ls.syntax import parse
from tests.benchmarks.measure import SCRATCH, SHAPES, megabytes, peer_seconds, real_models, shape
from tests.benchmarks.stdio_client import DOCUMENT, Session
from tests.corpus import corpus_files

KEYSTROKES = {
    "in a number": (rb"[^:n]\s\{ -?\d+\.\d+, -?\d+\.\d", "5"),
    "in a name": (rb'(?:Bone|Helper|Anim) "\w', "x"),
    "in a key": (rb"\d: \{ -?\d\.\d", "5"),
    "an opening brace": (rb"(?:MaterialID|ObjectId) \d+,", "{"),
    "an opening quote": (rb"(?:MaterialID|ObjectId) \d+,", '"'),
}
ACTIONS = {"`hide`": (b"Geoset {", "Hide in"), "`retime`": (b'Anim "', "twice as long")}
REFERENCE = rb"(?:MaterialID|Parent) "


def places(data, pattern, count=15):
    starts = (len(data) * index // count for index in range(count))
    return sorted({match.end() for start in starts if (match := re.compile(pattern).search(data, start))})


def keystroke(session, name):
    pattern, character = KEYSTROKES[name]
    offsets = places(session.data, pattern) * 3
    return median(seconds for offset in offsets for seconds in session.type_and_undo(offset, character))


def _requests(session, offset):
    at = {"position": session.position(offset)}
    screen = {"start": at["position"], "end": session.position(min(offset + 2000, len(session.data)))}
    return {
        "hover": at,
        "definition": at,
        "completion": at,
        "inlayHint": {"range": screen},
        "documentHighlight": at,
        "references": {**at, "context": {"includeDeclaration": True}},
        "selectionRange": {"positions": [at["position"]]},
        "codeAction": {"range": {"start": at["position"], "end": at["position"]}, "context": {"diagnostics": []}},
        "documentColor": {},
        "documentSymbol": {},
        "foldingRange": {},
        "formatting": {"options": {"tabSize": 4, "insertSpaces": False}},
    }


def requests(session):
    """Each straight after an edit, when nothing of it is cached."""
    times = {}
    for offset in places(session.data, REFERENCE, 7):
        for method, params in _requests(session, offset).items():
            session.type_and_undo(offset, " ")
            times.setdefault(method, []).append(
                session.request(f"textDocument/{method}", textDocument=DOCUMENT, **params)[0]
            )
    return {method: median(found) for method, found in times.items()}


def _request_rows(session, size):
    for method, seconds in requests(session).items():
        is_held = method in ("hover", "definition", "completion", "inlayHint")
        yield f"{method}, {size}", seconds, None, "a keystroke" * is_held


def _action_rows(session, size):
    for name, (heading, title) in ACTIONS.items():
        at = session.position(session.data.index(heading))
        params = {"textDocument": DOCUMENT, "range": {"start": at, "end": at}, "context": {"diagnostics": []}}
        action = next(
            each for each in session.request("textDocument/codeAction", **params)[1] if title in each["title"]
        )
        yield (
            f"the edit of {name}, {size}",
            median(session.request("codeAction/resolve", **action)[0] for _ in range(7)),
            None,
            "",
        )


def _memory(session, size):
    offsets = places(session.data, KEYSTROKES["in a number"][0], 500)
    before = session.megabytes("VmRSS")
    for index in range(5000):
        session.type_and_undo(offsets[index % len(offsets)], "5")
    title = f"server, {size}: peak memory {session.megabytes('VmHWM'):.0f} MB"
    yield title, None, None, f"{100 + 6 * len(session.data) / 1e6:.0f} MB"
    yield f"server, 10,000 edits: memory {before:.0f} MB to {session.megabytes('VmRSS'):.0f} MB", None, None, "flat"


def hd_model():
    """The text of the large real HD model that gives an editor the most findings, or None."""
    texts = [salvage_mdx(path.read_bytes()).text for path in corpus_files("mdx") if path.stat().st_size > 1e6]
    return max([text for text in texts if b"SkinWeights" in text], key=finding_count, default=None)


def finding_count(text):
    return len(Analysis().check(parse(text))[1])


def _hd_rows():
    if text := hd_model():
        (path := SCRATCH / "hd.mdl").write_bytes(text)
        peer = min(peer_seconds("check", [path], rounds=10).values(), default=None)
        model = f"an HD model of {megabytes(path)} with {finding_count(text)} findings"
        with Session(text) as session:
            for name in KEYSTROKES:
                yield f"keystroke {name}, {model}", keystroke(session, name), peer, "20x"
            line = session.position(text.index(b'\nBone "'))["line"]
            session.command("mdl.setVisibleLines", **DOCUMENT, lines=[[line, line + 60]])
            session.request("textDocument/documentColor", textDocument=DOCUMENT)  # Reads past the scroll's diagnostics.
            seconds, kind = max((keystroke(session, kind), kind) for kind in KEYSTROKES)
            yield f"slowest kind of keystroke, the same, with the lines on screen known ({kind})", seconds, peer, "20x"


def run():
    yield from _hd_rows()
    animated = [path for path in real_models(2.5e6) if b"Rotation" in path.read_bytes()]
    path = animated[0] if animated else shape("generated 5 MB")
    peer = min(peer_seconds("check", [path], rounds=10).values())
    with Session(path.read_bytes()) as session:
        yield f"open to diagnostics, {megabytes(path)}", session.open_seconds, peer, ""
        for name in KEYSTROKES:
            yield f"keystroke {name}, {megabytes(path)}", keystroke(session, name), peer, "10x"
        yield from _request_rows(session, megabytes(path))
    small, large = shape("generated 5 MB"), shape("generated 50 MB")
    with Session(small.read_bytes()) as at_5, Session(large.read_bytes()) as session:
        yield f"open to diagnostics, {megabytes(large)}", session.open_seconds, None, ""
        for name in KEYSTROKES:
            title = f"keystroke {name}, {megabytes(large)}, against ours at {megabytes(small)}"
            yield title, keystroke(session, name), keystroke(at_5, name), "0.5x"
        yield from _request_rows(session, megabytes(large))
        yield from _action_rows(at_5, megabytes(small))
        if sys.platform == "linux":
            yield from _memory(session, megabytes(large))
    for name in list(SHAPES)[2:]:
        with Session(shape(name).read_bytes()) as session:
            seconds, kind = max((keystroke(session, kind), kind) for kind in KEYSTROKES)
            yield f"slowest kind of keystroke, {name} ({kind})", seconds, None, ""
