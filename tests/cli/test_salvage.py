"""A damaged MDX on the command line."""

import json

import pytest

from mdl_ls import mdl_to_mdx, mdx_to_mdl, salvage_mdx
from tests.markup import CLEAN
from tests.mdx.builder import CUT_SHAPE, chunk

SOUND = mdl_to_mdx(CLEAN.encode())
DAMAGED = SOUND + CUT_SHAPE
TEXT, (LOSS,) = salvage_mdx(DAMAGED)


@pytest.fixture(autouse=True)
def damaged_file_stays(write):
    path = write("a.mdx", DAMAGED)
    yield
    assert path.read_bytes() == DAMAGED


def test_view_prints_the_rest_and_fails(run):
    result = run("view", "a.mdx")
    assert (result.exit_code, result.stdout_bytes, LOSS in result.stderr) == (2, TEXT, True)
    for_diff = run("view", "--for-diff", "a.mdx")
    assert (for_diff.exit_code, for_diff.stdout_bytes.startswith(TEXT)) == (0, True)


def test_check_gives_the_damage_and_then_the_faults_of_the_rest_and_fixes_none(run, write):
    faulty = CLEAN.replace("static TextureID 0", "static TextureID 7").replace(
        "ObjectId 1,", "ObjectId 1, Scaling { Linear, }"
    )
    data = mdl_to_mdx(faulty.encode()) + CUT_SHAPE
    path = write("b.mdx", data)
    damage, *rest = json.loads(run("check", "b.mdx", "--fix", "--output-format", "json").stdout)
    assert (damage["code"], damage["offset"]) == ("damaged-mdx", len(data) - 8)
    assert [(finding["code"], finding["fixable"]) for finding in rest] == [
        ("bad-texture-id", False),
        ("empty-track", False),
    ]
    assert run("view", "b.mdx").stdout.splitlines()[rest[0]["line"] - 1].strip() == "static TextureID 7,"
    assert path.read_bytes() == data


@pytest.mark.parametrize("command", [("convert", "a.mdx"), ("edit", "sort-nodes", "a.mdx")])
def test_other_commands_refuse_and_say_how(run, tmp_path, command):
    result = run(*command)
    assert (result.exit_code, "convert --salvage" in result.stderr) == (2, True)
    assert not (tmp_path / "a.mdl").exists()


def test_the_option_is_not_suggested_where_it_would_fail(run, write):
    write("b.mdx", DAMAGED[:10])
    assert "--salvage" not in run("convert", "b.mdx").stderr
    assert run("convert", "b.mdx", "--salvage").exit_code == 2


@pytest.mark.parametrize(
    ("out", "made", "data"), [([], "a.mdl", TEXT), (["new.MDX"], "new.MDX", SOUND + chunk(b"CLID"))], ids=["mdl", "mdx"]
)
def test_salvage_writes_a_new_file_and_says_what_is_lost(run, tmp_path, out, made, data):
    result = run("convert", "a.mdx", *out, "--salvage")
    assert (result.exit_code, LOSS in result.stderr, (tmp_path / made).read_bytes()) == (0, True, data)


def test_an_edit_of_the_salvaged_text_does_not_replace_the_damaged_file(run, write):
    write("a.mdl", TEXT)
    result = run("edit", "scale", "a.mdl", "--factor", "2", "--output", "a.mdx", "--force")
    assert (result.exit_code, "save under a new name" in result.stderr) == (2, True)


def test_salvage_takes_a_folder_with_sound_files_too(run, write, tmp_path):
    write("b.mdx", SOUND)
    assert run("convert", ".", "text", "--to", "mdl", "--salvage").exit_code == 0
    assert [(tmp_path / "text" / name).read_bytes() for name in ("a.mdl", "b.mdl")] == [TEXT, mdx_to_mdl(SOUND)]


@pytest.mark.parametrize("arguments", [("a.mdx", "a.mdx"), ("a.mdx", "--to", "mdx"), ("a.mdl",)])
def test_not_even_force_puts_the_salvage_over_the_damaged_file(run, write, arguments):
    write("a.mdl", TEXT)
    assert run("convert", *arguments, "--salvage", "--force").exit_code == 2


def test_a_new_export_replaces_a_damaged_file(run, write):
    write("b.mdl", CLEAN.encode())
    path = write("b.mdx", DAMAGED)
    assert (run("convert", "b.mdl", "--force").exit_code, path.read_bytes()) == (0, SOUND)
