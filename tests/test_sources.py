"""Files are found as the game finds them, at a cost that follows the model, and only in the given places."""

import os

import pytest

from mdl_ls.api.analysis import Analysis
from mdl_ls.api.settings import Settings
from mdl_ls.api.sources.folder import Folder, forget_listings
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import game_path
from mdl_ls.syntax import parse

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs links, and names that differ in case")


def put(path, data=b""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def make_old(*folders):
    for folder in folders:
        os.utime(folder, (1e9, 1e9))


def has(root, written):
    return Folder(root).has(game_path(written))


def model(image):
    return parse(b'Model "a" { }\nTextures 1 { Bitmap { Image "%b", } }\n' % image)


def typed(tree, after, text):
    offset = tree.to_bytes().index(after) + len(after)
    return tree.edit(offset, offset, text)


def is_missing(analysis, tree):
    return any(report.rule.code == "texture-not-found" for report in analysis.check(tree)[1])


@pytest.fixture
def root(tmp_path):
    put(tmp_path / "root" / "Art" / "Skin.BLP", b"skin")
    return tmp_path / "root"


@pytest.fixture
def analysis(root, tmp_path):
    return Analysis(Settings(texture_roots=(str(root),)), tmp_path / "models" / "a.mdl")


@pytest.fixture
def listed(monkeypatch):
    """The name of each folder that gets listed."""
    names, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: names.append(folder.name) or listdir(folder))
    return names


def test_a_file_is_read_in_any_case_and_with_either_slash(root):
    for written in (r"art\skin.blp", "./ART//Skin.blp"):
        assert Folder(root).read(game_path(written)) == b"skin"
    for written in ("", "art", r"art\other.blp", r"art\skin.blp\more"):
        with pytest.raises(MdlError):
            Folder(root).read(game_path(written))


def test_no_path_leads_outside(root, tmp_path):
    put(outside := tmp_path / "outside.blp")
    for written in (r"..\outside.blp", r"art\..\..\outside.blp", str(outside), f"\\\\?\\{outside}", "a\0b"):
        assert not has(root, written)
        with pytest.raises(MdlError, match="no such file"):
            Folder(root).read(game_path(written))


@needs_posix
def test_what_a_link_leads_to_is_found_but_read_only_inside(root, tmp_path):
    put(tmp_path / "outside" / "a.blp")
    (root / "out").symlink_to(tmp_path / "outside")
    (root / "in").symlink_to(root / "Art")
    assert has(root, "out/a.blp")
    assert Folder(root).read(("in", "skin.blp")) == b"skin"
    with pytest.raises(MdlError, match="outside"):
        Folder(root).read(("out", "a.blp"))


@needs_posix
def test_loops_of_links_end(root):
    (root / "again").symlink_to(".")
    (root / "AGAIN").symlink_to(".")
    (root / "self").symlink_to("self")
    assert has(root, "again/" * 35 + "art/skin.blp")
    assert not has(root, "again/" * 5000 + "other.blp")
    assert not has(root, "self/skin.blp")


@needs_posix
def test_folders_that_differ_in_case_are_one(root):
    put(root / "ART" / "other.blp")
    assert has(root, "art/skin.blp")
    assert has(root, "art/other.blp")


def test_only_the_folders_on_a_path_are_listed_and_only_once(root, analysis, listed):
    put(root / "Other" / "Deep" / "a.blp")
    make_old(root, root / "Art")
    tree = model(rb"art\ski.blp")
    assert is_missing(analysis, tree)
    assert not is_missing(analysis, typed(tree, b"ski", b"n"))
    assert [name for name in listed if name in ("root", "Art", "Other", "Deep")] == ["root", "Art"]


def test_a_new_file_is_seen_when_the_textures_change(root, analysis):
    make_old(root, root / "Art")
    tree = model(rb"art\new.blp")
    assert is_missing(analysis, tree)
    put(root / "Art" / "new.dds")
    assert is_missing(analysis, tree := typed(tree, b'Model "a', b"b"))
    assert not is_missing(analysis, typed(tree, b"Bitmap {", b" "))


def test_looking_again_keeps_the_other_findings_and_trusts_no_folder_time(root, analysis):
    make_old(root, root / "Art")
    tree = model(rb"art\new.blp")
    before = analysis.check(tree)[1]
    put(root / "Art" / "new.blp")
    make_old(root / "Art")
    forget_listings()
    analysis.look_again()
    after = analysis.check(tree)[1]
    assert after
    assert [report.rule.code for report in before if report not in after] == ["texture-not-found"]
