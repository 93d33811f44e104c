import pytest

import mdl_ls
from mdl_ls.schema import FIELDS, KINDS
from tests.markup import CASES, CLEAN, TORCH, changed, check, reports_of
from tests.rules.test_global_sequences import nested

GAME = (CASES / "v1100-game-dialect.mdl").read_text()
FAN = changed(
    GAME.replace("0, 0, 0, 0, 255, 0, 0, 0,", "{ 0, 0, 0, 0, 255, 0, 0, 0 },"),
    *('Shader "Shader_HD_DefaultUnit"', "ShaderTypeId 1", "TextureID 0 <= 0", "TextureID 0"),
    *("TextureID 1 <= 1", "NormalTextureID 1", "TextureID 2 <= 2", "ORMTextureID 2"),
    *("TextureID 3 <= 3", "EmissiveTextureID 3", "TextureID 4 <= 4", "TeamColorTextureID 4"),
    *("TextureID 5 <= 5", "ReflectionsTextureID 5"),
)


def test_version_numbers():
    check(changed(CLEAN, "800", "«801»"), "unknown-version")
    check(changed(CLEAN, "800", "«900»"), "version-900", fixed=changed(CLEAN, "800", "1000"))
    check(changed(CLEAN, "800", "1800"))


@pytest.mark.parametrize("field", [field for field in FIELDS if field.since > 800], ids=str)
def test_every_newer_field_of_the_schema(field):
    values = {"": ",", "i": " 7,", "s": ' "a",', "{f3}": " { 0.5, 0, 0 },"}
    value = next((text for shape, text in values.items() if shape in field.shapes), None)
    name = ' "a"' * bool(field.kind and "s" in field.kind.heading_shapes)
    text = "static " * field.wants_static + f"«{field.name}»" + (value or name + " { }")
    text = "Version { FormatVersion %d, } " + nested(next(kind for kind in KINDS if field in kind.members), text)
    check(text % (field.since - 100), f"needs-newer-version: needs version {field.since}", among=[])
    check(text.replace("«", "").replace("»", "") % field.since, among=["needs-newer-version"])


def test_a_lowered_version_is_one_finding():
    text = changed(GAME, "1100", "800")
    [finding] = [finding for finding in mdl_ls.check(text.encode()) if finding.severity in ("error", "warning")]
    assert (finding.code, finding.severity) == ("needs-newer-version", "error")
    check(changed(text, "TextureID 1", "«TextureID» 1"), "needs-newer-version: `SkinWeights`", fixed=GAME)


def test_newer_fields_that_hold_nothing_are_a_warning():
    text = changed(CLEAN, "SelectionGroup 0,\n", 'SelectionGroup 0,\n\t«LevelOfDetail» 0,\n\tName "",\n')
    assert check(text, "needs-newer-version", fixed=CLEAN)[0].severity == "warning"


def test_a_chosen_dialect():
    for dialect, own, other, word in (("game", GAME, FAN, "ShaderTypeId"), ("fan", FAN, GAME, "Shader")):
        check(own, among=["dialect-mismatch"])
        check(own, among=["dialect-mismatch"], dialect=dialect)
        fixed = own.replace(" <= 0", "")
        [report] = check(changed(other, f"{word} ", f"«{word}» "), "dialect-mismatch", dialect=dialect, fixed=fixed)
        assert (report.severity, report.fixes[0].safe) == ("warning", True)


def test_mixed_dialects():
    text = changed(GAME, "TextureID 1 <= 1", "«NormalTextureID» 1")
    [report] = check(text, "dialect-mismatch", fix="game", fixed=GAME)
    assert (report.severity, any(fix.safe for fix in report.fixes)) == ("info", False)


def test_what_has_no_other_spelling_is_left_alone():
    track = "NormalTextureID 1 { DontInterp, 100: 1, }"
    check(changed(GAME, "static TextureID 1 <= 1,", track), among=["dialect-mismatch"], dialect="game")
    text = changed(CLEAN, "Layer {", "%s, Layer {")
    check(text % "SortPrimsFarZ", among=["dialect-mismatch"], dialect="fan")
    check(text % "«SortPrimitives»", "dialect-mismatch", dialect="game", fixed=text % "SortPrimsFarZ")


def test_animation_file():
    text = changed(CLEAN, "150,\n", "150,\n\tAnimationFile %s,\n")
    check(text % '«"a.mdl"»', "animation-file-set", fixed=CLEAN)
    check(text % '""', among=["animation-file-set"])


def test_legacy_limits_are_off_unless_asked_for():
    text, code = changed(TORCH, "static Gravity 0,", "%s 1 { Linear, 0: 1, }"), "legacy-editor-limit"
    check(text % "Gravity", among=[code])
    check(text % "«Gravity»", code, select=(code,))
    check(TORCH, among=[code], select=(code,))


def test_the_hive_preset_follows_that_checker_where_it_differs():
    def found(text, code):
        hive = [report for report in check_all(text, preset="hive") if report.rule.code == code]
        return [str(report.severity) for report in hive], [r for r in check_all(text) if r.rule.code == code]

    assert found(GAME, "unknown-version") == (["info"], [])
    assert found(GAME, "skin-and-groups") == (["info"], [])
    assert found(changed(CLEAN, "Origin Ref", "origin ref"), "missing-origin") == (["info"], [])
    assert found(changed(CLEAN, "\tObjectId 0,\n", ""), "self-parent") == (["error"], [])
    assert found('Bone "a" { } Bone "b" { }', "bone-without-vertices") == (["info", "info"], [])
    swapped = changed(CLEAN, "ObjectId 1", "ObjectId  0", "ObjectId 0", "ObjectId 1", "{ 0 },", "{ 1 },")
    assert found(swapped, "bound-to-non-bone") == (["warning"], [])


def check_all(text, **settings):
    return reports_of(text.encode(), **settings)[1]
