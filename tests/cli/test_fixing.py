"""`check --fix`, its preview, and the fixes that have to be asked for."""

import json

import pytest

from mdl_ls import check, mdl_to_mdx, mdx_to_mdl
from mdl_ls.api import fixing
from mdl_ls.api.analysis import Analysis
from mdl_ls.rules import RULES
from mdl_ls.syntax import parse
from tests.corpus import THOROUGH, each_file
from tests.markup import CLEAN, changed
from tests.shown import difference, shown
from tests.wasteful import WASTEFUL, with_tracks

UNSAFE = ("--fix", "--unsafe-fixes", "--select")
EMPTY_TRACK = with_tracks("\tScaling 0 {\n\t\tLinear,\n\t}\n")


def test_fix_names_its_files_and_leaves_what_the_game_does_not_mind(run, write):
    faulty, wasteful = write("a.mdl", EMPTY_TRACK), write("b.mdx", data := mdl_to_mdx(WASTEFUL.encode()))
    assert run("check", ".", "--fix").stderr == "Fixed a.mdl: empty-track\nFixed 1 of 2 files, leaving 2 hints.\n"
    assert (faulty.read_text(), wasteful.read_bytes()) == (CLEAN, data)
    assert run("check", ".", "--fix", "--select", "all").stderr.startswith("Fixed 0 of 2")
    named = run("check", ".", "--fix", "--select", "redundant-key,key-outside-sequence")
    assert named.stderr == "Fixed b.mdx: redundant-key\nFixed 1 of 2 files, leaving 1 hint.\n"


@pytest.mark.parametrize("name", ["a.mdl", "a.mdx"])
def test_diff_shows_the_change_and_writes_nothing(run, write, name):
    data = mdl_to_mdx(EMPTY_TRACK.encode()) if name == "a.mdx" else EMPTY_TRACK.encode()
    path = write(name, data)
    result = run("check", name, "--diff")
    changes = [line for line in result.stdout.splitlines() if line[0] in "+-"]
    assert changes == [f"--- {name}", f"+++ {name}", "-\tScaling 0 {", "-\t\tLinear,", "-\t}"]
    assert (result.exit_code, path.read_bytes()) == (1, data)
    assert result.stderr.startswith(f"Would fix {name}: empty-track\n")
    run("check", name, "--fix")
    again = run("check", name, "--fix", "--diff")
    assert (again.exit_code, again.stdout) == (0, "")


@pytest.mark.parametrize(
    "flags",
    [UNSAFE[:2], (*UNSAFE, "all"), (*UNSAFE, "default"), ("--unsafe-fixes", "--select", "key-outside-sequence")],
)
def test_unsafe_fixes_need_a_code(run, write, flags):
    path = write("a.mdl", WASTEFUL)
    assert (run("check", ".", *flags).exit_code, path.read_text()) == (2, WASTEFUL)


def test_only_the_named_code_gets_unsafe_fixes(run):
    fixed = run("check", "-", *UNSAFE, "default,redundant-key", input=WASTEFUL).stdout_bytes
    assert [finding.code for finding in check(fixed)] == ["key-outside-sequence"]


def test_a_choice_is_left_to_the_user(run, write):
    clash = "\tScaling 2 {\n\t\tLinear,\n\t\t100: { 1, 1, 1 },\n\t\t100: { 2, 2, 2 },\n\t}\n"
    repeat = "\tTranslation 2 {\n\t\tLinear,\n\t\t100: { 0, 0, 0 },\n\t\t100: { 0, 0, 0 },\n\t}\n"
    path = write("a.mdl", with_tracks(clash + repeat))
    result = run("check", ".", *UNSAFE, "duplicate-key")
    assert clash + "\tTranslation 1 {" in path.read_text()
    assert "= choose in the editor: Keep the earlier" in result.stdout
    assert "For 1 there is a choice of fixes" in result.stderr


def with_textures(images, used):
    """Each of `used` on a layer of the one material."""
    bitmaps = "".join(f'\tBitmap {{\n\t\tImage "{image}.blp",\n\t}}\n' for image in images)
    layers = "".join(f"\t\tLayer {{\n\t\t\tFilterMode Blend,\n\t\t\tstatic TextureID {n},\n\t\t}}\n" for n in used)
    text = changed(CLEAN, "Textures 1 {\n", f"Textures {len(images) + 1} {{\n{bitmaps}")
    return changed(
        text, "TextureID 0", f"TextureID {len(images)}", "\tMaterial {\n", "\tMaterial {\n" + layers
    ).encode()


@pytest.mark.parametrize(
    ("code", "data"),
    [
        ("unused-resource", with_textures(range(450), range(0, 450, 30))),
        ("duplicate-resource", with_textures([n % 7 for n in range(220)], range(220))),
    ],
    ids=["unused", "copies"],
)
def test_fixes_that_renumber_are_all_made_in_one_pass(monkeypatch, code, data):
    readings, spliced = [], fixing.spliced
    monkeypatch.setattr(fixing, "spliced", lambda *given: readings.append(given) or spliced(*given))
    fixed = fixing.fix_all(parse(data), Analysis(exhaustive=True), fixing.of_kind(RULES[code])).data
    assert len(readings) == 1
    assert code not in [finding.code for finding in check(fixed)]
    assert not difference(shown(data), shown(fixed))


def test_what_a_comment_says_to_ignore_stays(run):
    data = with_textures(range(3), []).replace(b"Bitmap {", b"Bitmap { // mdl-ls: ignore[unused-resource]", 1)
    assert run("check", "-", *UNSAFE, "unused-resource", input=data).stdout.count("Bitmap") == 2


@each_file("mdx")
def test_real_models_show_the_same_without_their_unplayed_keys(run, write, path):
    data = path.read_bytes()
    if len(data) > 100_000 and not THOROUGH:
        pytest.skip("a large file")
    copy, select = write("a.mdx", data), ("a.mdx", "--select", "key-outside-sequence")
    findings = json.loads(run("check", *select, "--output-format", "json").stdout)
    if not findings:
        pytest.skip("no unplayed keys")
    run("check", *select, "--fix", "--unsafe-fixes")
    assert len(data) - len(copy.read_bytes()) >= findings[0]["wastedBytes"]  # An empty chunk goes too.
    assert not difference(shown(mdx_to_mdl(data), 100), shown(mdx_to_mdl(copy.read_bytes()), 100))
