"""`bad-texture-file`."""

import json
from pathlib import Path

import pytest

from tests.loaded import run_for_modules
from tests.mapdata.builder import info, write_files, write_map
from tests.maps.archives import packed_map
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


@pytest.mark.parametrize("is_packed", [False, True], ids=["folder", "packed"])
def test_the_other_textures_of_a_map_are_reported_under_their_own_names(run, tmp_path, is_packed):
    files = {"torch.mdl": MODEL, "Skins\\Wood.blp": b"", "Flat.blp": FLAT, "Icons\\Cut.blp": WOOD[:200], "Old.blp": b""}
    write_files(tmp_path, {"mdl-ls.toml": 'exclude = ["Old.blp"]'})
    write_files(tmp_path, {"a.w3x": packed_map(files)}) if is_packed else write_map(tmp_path / "a.w3x", files)
    icon, on_model = sorted(findings(run, "a.w3x"), key=lambda each: each["path"])
    assert (Path(icon["path"]), Path(on_model["path"])) == (Path("a.w3x/Icons/Cut.blp"), Path("a.w3x/torch.mdl"))
    assert "Icons/Cut.blp" in run("check", "a.w3x").stdout.replace("\\", "/")
    assert icon["message"].startswith("this texture cannot be decoded: it is cut short")


def test_past_the_limit_only_textures_in_use_are_opened(run, tmp_path, monkeypatch):
    monkeypatch.setattr("mdl_ls.api.assets.other_textures.MOST_UNUSED", 1)
    files = {f"Icons\\{name}.blp": b"" for name in "abc"}
    write_map(tmp_path, files | {"war3map.j": r'call Show("Icons\\c.blp")'})
    assert [Path(each["path"]).name for each in findings(run, ".")] == ["a.blp", "c.blp"]


def test_the_files_of_the_game_are_not_reported(run, tmp_path):
    write_files(tmp_path, {"models\\torch.mdl": MODEL, "data\\Skins\\Wood.blp": FLAT})
    assert not findings(run, "models", "--game-data", "data")
    write_files(tmp_path, {"mdl-ls.toml": 'texture-roots = ["data"]'})
    assert findings(run, "models")


def test_a_sound_texture_is_checked_without_pillow(tmp_path):
    write_map(tmp_path, {"torch.mdl": MODEL.encode(), "Skins\\Wood.blp": WOOD})
    _, modules = run_for_modules("check", tmp_path / "torch.mdl", check=True)
    assert ("mdl_ls.textures" in modules, "PIL" in modules) == (True, False)
