"""Paths get a new start, and nothing else changes."""

import re

import pytest

import mdl_ls
from mdl_ls import MdlError, ops
from tests.edits.combining import faults, real_files, text_of, usable_model

MODEL = rb"""Version { FormatVersion 1000, }
Model "Old\Hut" { }
Textures 4 {
	Bitmap { Image "old/Wall.blp", }	// old\Wall
	Bitmap { Image "", ReplaceableId 1, }
	Bitmap { Image "Textures\Old\Roof.blp", }
	Bitmap {
		Image "Old\%C4%25.blp",	// mdx: escaped
	}
}
Attachment "Old\Link" { ObjectId 0, Path "OLD\Smoke.mdl", }
ParticleEmitter "Chips" { ObjectId 1, Particle { Path "Old\Chip.mdl", } }
ParticleEmitterPopcorn "Dust" { ObjectId 2, Path "Old/Dust.pkfx", AnimVisibilityGuide "Old\=on", }
FaceFX "Face" { Path "Old\Face.facefx", }
"""


@pytest.mark.parametrize("old", ["Old\\", "oLD/"])
def test_only_the_starts_of_paths_change(old):
    expected = re.sub(rb'(?i)(Image|Path) "old[\\/]', rb'\1 "New\\1\\', MODEL)
    assert mdl_ls.apply(MODEL, ops.Repath(old, "New\\1\\")) == expected
    assert mdl_ls.apply(mdl_ls.mdl_to_mdx(MODEL), ops.Repath(old, "New\\1\\")) == mdl_ls.mdl_to_mdx(expected)


def test_an_escaped_path_goes_by_its_bytes():
    stored = mdl_ls.mdl_to_mdx(mdl_ls.apply(MODEL, ops.Repath("Old\\", "100%41\\")))
    assert b"100%41\\\xc4%.blp\0" in stored
    assert b"100%41\\Wall.blp\0" in stored
    assert b'"Old\\%C4%25.blp"' in mdl_ls.apply(MODEL, ops.Repath("Old\\%C4", "x"))


def test_a_path_that_no_longer_needs_escapes_loses_them():
    assert b'Image "x%.blp",\n' in mdl_ls.apply(MODEL.replace(b"%C4", b"%22"), ops.Repath('old/"', "x"))


def test_any_script_matches_in_any_case():
    data = MODEL.replace(b"old/Wall", "Стены/Wall".encode())
    assert b'Image "Wall.blp"' in mdl_ls.apply(data, ops.Repath("СТЕНЫ\\", ""))


def test_a_path_may_just_fit():
    assert b"x" * 248 + b"Face.facefx\0" in mdl_ls.mdl_to_mdx(mdl_ls.apply(MODEL, ops.Repath("Old\\", "x" * 248)))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Old\\", "x" * 249, 'FaceFX "Face" would take 260 bytes'),
        ("Old\\", "я" * 126, "texture 0 would take 260 bytes"),
        ("Old\\Wall.blp", "", "would be empty"),
        ("Old\\", 'a"', "cannot hold"),
    ],
)
def test_refusals(old, new, reason):
    with pytest.raises(MdlError, match=reason):
        mdl_ls.apply(MODEL, ops.Repath(old, new))


@pytest.mark.parametrize("path", real_files(every=12), ids=lambda path: path.name)
def test_a_folder_put_before_real_paths_can_be_taken_off_again(path):
    if not usable_model(data := path.read_bytes()):
        pytest.skip("not a sound model with sequences")
    moved = mdl_ls.apply(data, ops.Repath("", "Mine\\"))
    assert not re.search(rb'(?m)^\s*(Image|Path) "(?!Mine\\|")', text_of(moved))
    assert faults(moved) <= faults(data)
    assert text_of(mdl_ls.apply(moved, ops.Repath("mine/", ""))) == text_of(data)
