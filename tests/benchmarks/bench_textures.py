"""Hover, links and completion in a map of 5,000 files, and what looking at textures adds to a check."""

import subprocess
import sys
from statistics import median

import attrs
import numpy as np
from lsprotocol import types

from tests.benchmarks.measure import SCRATCH, best_seconds, megabytes, shape
from tests.benchmarks.stdio_client import Session
from tests.corpus import CORPUS
from tests.lsp import CAPABILITIES
from tests.mapdata.builder import write_map
from tests.maps.models import model
from tests.textures.builder import dxt_dds, gradient, jpeg_blp

RENDERING = attrs.evolve(
    CAPABILITIES, general=types.GeneralClientCapabilities(markdown=types.MarkdownClientCapabilities("marked"))
)


def _grainy(side):
    return gradient(side, side) ^ np.random.default_rng(0).integers(0, 16, (side, side, 4), np.uint8)


def _request(session, method, offset):
    """Each straight after an edit to the textures, when nothing of them is cached. The first loads Pillow."""
    times = []
    for _ in range(9):
        session.type_and_undo(offset, "x")
        at = {"textDocument": session.document, "position": session.position(offset)}
        seconds, result = session.request(f"textDocument/{method}", **at)
        assert result
        times.append(seconds)
    return median(times)


def _editor_rows(root):
    small, large = model("Skins\\Wood.blp"), shape("generated 5 MB")
    bitmap = b'Textures 1 { Bitmap { Image "Skins\\Wood.blp", } }\n'
    for data, size in (small, "a small model"), (large.read_bytes() + bitmap, megabytes(large)):
        with Session(data, (root / "model.mdl").as_uri(), RENDERING) as session:
            path = data.index(b"Skins\\Wood") + 1
            yield f"hover with a 512 px BLP, {size}", _request(session, "hover", path), None, ""
            yield f"links, {size}", _request(session, "documentLink", path), None, "a keystroke"
            yield f"completion of a path, {size}", _request(session, "completion", path), None, ""
    with Session(data := model("Skins\\Stone.dds"), (root / "model.mdl").as_uri(), RENDERING) as session:
        yield "hover with a 2,048 px DDS", _request(session, "hover", data.index(b"Stone")), None, ""


def _check_row(title, folder):
    def check(*options):
        subprocess.run([sys.executable, "-m", "mdl_ls", "check", *options, folder], capture_output=True, check=False)

    turns = [(best_seconds(check), best_seconds(check, "--ignore", "bad-texture-file")) for _ in range(3)]
    return f"check {title}, against ours without `bad-texture-file`", *map(min, zip(*turns, strict=True)), "0.75x"


def run():
    root, icon = SCRATCH / "textured map", jpeg_blp(_grainy(64))
    files = {"Skins\\Wood.blp": jpeg_blp(_grainy(512)), "Skins\\Stone.dds": dxt_dds(_grainy(2048))}
    files |= {f"Skins\\{number // 100}\\Skin{number}.blp": icon for number in range(4000)}
    files |= {f"Units\\Unit{number}.mdl": model(f"Skins\\{number // 100}\\Skin{number}.blp") for number in range(1000)}
    write_map(root, files)
    yield from _editor_rows(root)
    yield _check_row("a map of 1,000 small models and 4,000 textures", root)
    if (CORPUS / "textured").is_dir():
        yield _check_row("real models with their textures", CORPUS / "textured")
