"""`bad-texture-file`."""

import json
import subprocess
import sys

import pytest

from tests.mapdata.builder import info, write_files, write_map
from tests.textures.builder import gradient, jpeg_blp
from tests.textures.samples import MODEL, WOOD

FLAT = jpeg_blp(gradient(), count=1, flag=0)


def findings(run, *arguments):
    found = json.loads(run("check", "--output-format", "json", *arguments).stdout)
    return [each for each in found if each["code"] == "bad-texture-file"]


@pytest.mark.parametrize("others", [{}, {"war3map.w3i": info()}], ids=["alone", "in a map"])
@pytest.mark.parametrize(
    ("texture", "severity", "words"),
    [(WOOD[:200], "error", "cannot be decoded: it is cut short"), (FLAT, "warning", "has no mipmaps")],
    ids=["cut", "flat"],
)
def test_a_flaw_is_reported_once_at_the_path(run, tmp_path, others, texture, severity, words):
    write_files(tmp_path, others | {"torch.mdl": MODEL.encode(), "skins\\wood.BLP": texture})
    [finding] = findings(run, ".")
    assert finding["severity"] == severity
    assert finding["message"].startswith(f'"Skins\\Wood.blp" {words}')
    assert "Wood.blp" in MODEL.splitlines()[finding["line"] - 1]
    assert not findings(run, ".", "--ignore", "bad-texture-file")


def test_a_sound_texture_is_checked_without_pillow(tmp_path):
    write_map(tmp_path, {"torch.mdl": MODEL.encode(), "Skins\\Wood.blp": WOOD})
    command = [sys.executable, "-X", "importtime", "-m", "mdl_ls", "check", tmp_path / "torch.mdl"]
    result = subprocess.run(command, capture_output=True, check=True, text=True)
    assert ("mdl_ls.textures" in result.stderr, " PIL" in result.stderr) == (True, False)
