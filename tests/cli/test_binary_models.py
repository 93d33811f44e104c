import json
import re

from mdl_ls import mdl_to_mdx, mdx_to_mdl
from tests.markup import CASES, CLEAN
from tests.mdx.builder import chunk, u32

MDX = mdl_to_mdx(CLEAN.encode())
FAULTY = mdl_to_mdx(CLEAN.replace("static TextureID 0", "static TextureID 7").encode())
MARKDOWN = "# Title\n\n<Chart />\n"


def test_convert_there_and_back(run, write, tmp_path):
    path = write("Модель.MDX", MDX)
    assert run("convert", path.name).exit_code == 0
    assert (tmp_path / "Модель.mdl").read_bytes() == run("view", path.name).stdout_bytes == mdx_to_mdl(MDX)
    assert run("convert", "Модель.mdl", path.name).exit_code == 2
    assert (run("convert", "Модель.mdl", path.name, "--force").exit_code, path.read_bytes()) == (0, MDX)
    assert run("convert", "-", input=run("view", "-", input=MDX).stdout_bytes).stdout_bytes == MDX


def test_a_refusal_names_the_lines_and_leaves_the_file(run, write):
    write("a.mdl", (CASES / "unclosed-bone.mdl").read_bytes())
    path = write("a.mdx", MDX)
    result = run("convert", "a.mdl", "--force")
    assert (result.exit_code, path.read_bytes()) == (2, MDX)
    assert "a.mdl: line 90, column 1: `Bone` has no closing `}` [syntax-error]" in result.stderr


def test_folders_pass_over_markdown(run, write, tmp_path):
    write("map/units/a.mdx", MDX)
    page = write("map/docs/page.mdx", MARKDOWN)
    for command in (("check", "map"), ("convert", "map", "text", "--to", "mdl")):
        result = run(*command)
        assert (result.exit_code, "page" in result.output) == (0, False)
    assert [path.name for path in (tmp_path / "text").rglob("*.mdl")] == ["a.mdl"]
    assert "does not start with `MDLX`" in run("check", "map/docs/page.mdx").stdout
    assert run("convert", "text/units/a.mdl", "map/docs/page.mdx", "--force").exit_code == 2
    assert page.read_text() == MARKDOWN


def test_findings_name_the_block_and_the_line_of_the_view(run, write):
    write("a.mdx", FAULTY)
    (finding,) = json.loads(run("check", "a.mdx", "--select", "bad-texture-id", "--output-format", "json").stdout)
    assert finding["block"] == "Material 0"
    assert run("view", "a.mdx").stdout.splitlines()[finding["line"] - 1].strip() == "static TextureID 7,"
    assert "in Material 0: `TextureID` is 7" in run("check", "a.mdx").stdout
    annotation = run("check", "a.mdx", "--select", "bad-texture-id", "--output-format", "github").stdout
    assert f"file=a.mdx::in Material 0, line {finding['line']} of the text view" in annotation


def test_damage_is_a_finding_and_is_never_passed_as_sound(run, write):
    path = write("a.mdx", MDX[:-5])
    result = run("check", ".", "--fix", "--output-format", "json")
    (finding,) = json.loads(result.stdout)
    assert (result.exit_code, finding["code"], finding["offset"]) == (1, "damaged-mdx", MDX.index(b"PIVT"))
    for command in (("check", "a.mdx", "--select", "bad-parent"), ("view", "a.mdx"), ("convert", "a.mdx")):
        result = run(*command)
        assert (result.exit_code, "PIVT chunk" in result.stderr) == (2, True)
    assert path.read_bytes() == MDX[:-5]


def test_fix_writes_only_what_was_fixed_and_loses_nothing(run, write):
    private = chunk(b"MDVI", u32(7))
    untidy = write("untidy.mdx", MDX + chunk(b"PREM") + private)
    assert run("check", "untidy.mdx", "--fix").exit_code == 0
    assert untidy.read_bytes() == MDX + chunk(b"PREM") + private

    sound = re.sub(r'Bone "(.*)" \{', r'Bone "%BB%F0" { // mdx: escaped set=0x80000000', CLEAN)
    path = write(
        "a.mdx", mdl_to_mdx(sound.replace("ObjectId 1,", "ObjectId 1, Scaling { Linear, }").encode()) + private
    )
    assert "Fixed a.mdx: empty-track" in run("check", "a.mdx", "--fix").stderr
    assert path.read_bytes() == mdl_to_mdx(sound.encode()) + private


def test_the_view_follows_the_dialect_setting(run, write):
    write("a.mdx", mdl_to_mdx((CASES / "v1100-game-dialect.mdl").read_bytes()))
    assert "static TextureID 1 <= 1," in run("view", "a.mdx").stdout
    write("mdl-ls.toml", 'dialect = "fan"')
    assert "static NormalTextureID 1," in run("view", "a.mdx").stdout
    assert "dialect-mismatch" not in run("check", "a.mdx").stdout
