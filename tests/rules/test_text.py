import re

import pytest

from tests.markup import CASES, CLEAN, TORCH, changed, check, edited, reports_of

HD = (CASES / "v1100-game-dialect.mdl").read_text()
VERSION = CLEAN[: CLEAN.index("Model")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("static Speed", "«Speed»", "static-misuse: needs `static`"),
        ("static Color", "«Color»", "static-misuse"),
        ("LifeSpan 0.6", "«static» LifeSpan 0.6", "static-misuse: does not belong"),
        ("Alpha 3 {", "«static» Alpha 3 {", "static-misuse: opens a block"),
        ("// A torch", "«\ufeff»// A torch", "byte-order-mark"),
    ],
)
def test_safe_fixes_that_restore_the_text(old, new, expected):
    assert check(changed(TORCH, old, new), expected, fixed=TORCH)[0].fixes[0].safe


def test_static_visibility():
    text = changed(CLEAN, "AttachmentID 0,\n", "AttachmentID 0,\n\t%s\n")
    [report] = check(text % "static «Visibility» 1,", "static-misuse", fixed=CLEAN)
    assert (report.severity, report.fixes[0].safe) == ("warning", False)
    track = "Visibility 2 {\n\t\tDontInterp,\n\t\t100: 0,\n\t\t2000: 0,\n\t}"
    check(text % "static «Visibility» 0,", "static-misuse", fixed=text % track)
    assert check(text % "static «Scaling» { 2, 2, 2 },", "static-misuse")[0].severity == "error"
    check('RibbonEmitter "a" { TextureSlot 0, } Camera "a" { FStop 2, }', among=["static-misuse"])


def test_duplicate_properties():
    check(changed(TORCH, "\tRows 1,\n", "\tRows 1,\n\t«Rows» 2,\n"), "duplicate-property: twice", fixed=TORCH)
    text = changed(TORCH, "\tAlpha 3", "\tstatic Alpha 1,\n\t«Alpha» 3")
    check(text, "duplicate-property: both fixed and animated", fixed=TORCH)
    check(changed(HD, "TextureID 3 <= 3", "«TextureID» 3 <= 2"), "duplicate-property")
    check(changed(TORCH, "ObjectId 1,", "ObjectId 1, DontInherit { Scaling }, DontInherit { Rotation },"))


def test_missing_blocks():
    check(changed(CLEAN, VERSION + "Model", "«Model»"), "missing-block: no `Version`", fixed=CLEAN)
    check(changed(CLEAN, "Version {\n\tFormatVersion 800,", "«Version» {"), "missing-block", fixed=CLEAN)
    header = CLEAN[CLEAN.index("Model") : CLEAN.index("Sequences")]
    check(changed(CLEAN, header, "", "Version", "«Version»"), "missing-block: no `Model`", among=[])
    check(CLEAN + VERSION.replace("Version", "«Version»", 1), "missing-block: only one", fixed=CLEAN)
    check(changed(CLEAN, "Model", "«Modl»"), "unknown-keyword")
    check(changed(CLEAN, "Interval { 100, 1100 },", "", "Anim ", "«Anim» "), "missing-value: no `Interval`")


def test_a_second_list_can_join_the_first():
    last = '\tBitmap {\n\t\tImage "Textures\\Flame4.blp",'
    text = changed(TORCH, "Textures 3", "Textures 2", last, "}\n«Textures» 1 {\n" + last)
    check(text, "missing-block", fixed=TORCH)


@pytest.mark.parametrize(("number", "severity"), [("nan", "warning"), ("-inf", "warning"), ("-1.#IND00", "error")])
def test_non_finite_numbers(number, severity):
    for old, new in (("Gravity 0", "Gravity «%s»"), ("{ -2, 3.5, 0 }", "{ -2, 3.5, «%s» }")):
        assert check(changed(TORCH, old, new % number), "non-finite-number", fixed=TORCH)[0].severity == severity


def test_words_that_only_look_like_such_numbers():
    check(changed(TORCH, "{ -2, 3.5, 0 },", "{ -2, 3.5, 0 }, // nan #1", '"Torch"', '"inf"'))


@pytest.mark.parametrize(
    "template",
    [
        'Model "a" { BlendTime %s, }',
        'Sequences { Anim "a" { Interval { 0, %s }, } }',
        'EventObject "a" { EventTrack { 1, %s, } }',
        "GeosetAnim { Alpha { Linear, 0: 1, %s: 1, } }",
    ],
)
def test_integer_range(template):
    check(template % "«4294967296»", "integer-range", among=[])
    check(template % "4294967295", among=["integer-range"])


@pytest.mark.parametrize("time", ["3e38", "-2147483649", "4294967296"])
def test_a_huge_time_is_one_finding_wherever_it_is(time):
    check(f"GeosetAnim {{ Alpha {{ Linear, 0: 1, «{time}»: 1, 5: 1, }} }}", "integer-range", among=["key-order"])


@pytest.mark.parametrize(("old", "limit"), [('"Torch" {', 79), ('"Textures\\Flame4.blp",', 259)])
def test_string_lengths_count_bytes(old, limit):
    ending = old[old.rindex('"') + 1 :]
    check(changed(TORCH, old, f'"{"a" * (limit - 4)}.blp"{ending}'))
    check(changed(TORCH, old, f'«"é{"a" * (limit - 5)}.blp"»{ending}'), "string-too-long")


def test_names_in_other_scripts_are_reported_only_on_request():
    check(changed(TORCH, '"Torch"', '"火炬"'), among=["string-not-portable"])
    check(changed(TORCH, '"Torch"', '«"火炬"»'), "string-not-portable", select=("string-not-portable",))
    text = 'ParticleEmitterPopcorn "a" { AnimVisibilityGuide "a,\nb", }'
    check(text, among=["string-not-portable"], select=("all",))


@pytest.mark.parametrize(
    ("new", "fixed"),
    [
        ("Rows 1, «/*» why */", "Rows 1, // why"),
        ("«/*» a\n\t   b */ Rows 1,", "// a\n\t   // b\n Rows 1,"),
        ("Rows «/*» why */1,", "Rows // why\n1,"),
    ],
)
def test_block_comments(new, fixed):
    check(changed(TORCH, "Rows 1,", new), "block-comment", fixed=changed(TORCH, "Rows 1,", fixed))


def test_what_is_no_block_comment():
    check(changed(TORCH, '"Torch"', '"a /* b */"', "Rows 1,", "Rows 1, // /* c */"))


def test_comments_in_data():
    row = "\t\t{ 20, 0, 0 },"
    text = changed(CLEAN, row, "\t\t«// a»\n\t\t// b\n" + row)
    check(text, "comment-in-data: (and 1 more line)", fixed=changed(CLEAN, "Geoset {", "// a\n// b\nGeoset {"))
    check(text, "comment-in-data", fix="Delete", fixed=CLEAN)
    check(changed(CLEAN, row, row + " // a", "\tNormals", "\t// b\n\tNormals"), among=["comment-in-data"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("GeosetAnim {|\tGeosetId 1,\n}\n", "«GeosetAnim {»|\tGeosetId 1,\n"),
        ("\t\tLayer {|TextureID 0,\n\t\t}", "\t\t«Layer {»|TextureID 0,"),
        ("\tGeosetId 1,\n}\n", "\tGeosetId 1,\n}\n«}»\n"),
        ('Bone "Post" {', '«Bone "Post"»'),
        ('Bone "Post" {', 'Bone «"Post {»'),
        ('"Textures\\Flame4.blp",', '«"Textures\\Flame4.blp,»'),
        ("{ -2, 3.5, 0 },", "«{» -2, 3.5, 0,"),
        ("{ -2, 3.5, 0 },", "{ -2, 3.5 «0» },"),
        ("BlendTime 150,", "BlendTime 150«;»"),
        ("BlendTime 150,", "BlendTime 150,«,»"),
    ],
)
def test_the_repair_of_a_syntax_error(old, new):
    pairs = [part for pair in zip(old.split("|"), new.split("|"), strict=True) for part in pair]
    assert not check(changed(TORCH, *pairs), "syntax-error", fixed=TORCH)[0].fixes[0].safe


def test_the_repair_puts_back_any_deleted_brace_or_quote():
    """But for the `}` of `SegmentColor`, which leaves a comma that looks like the fault."""
    for match in re.finditer(r'[{}"]', TORCH):
        line = TORCH[TORCH.rfind("\n", 0, match.start()) : match.end() + 1]
        if "//" not in line and line != "\n\t},":
            text = TORCH[: match.start()] + TORCH[match.end() :]
            model, reports = reports_of(text.encode())
            [report] = [report for report in reports if report.severity == "error"]
            assert edited(text, report.fixes[0].edits, model).replace(" ", "").split() == TORCH.replace(" ", "").split()


def test_notes_outside_any_block_become_comments():
    check(TORCH + "«my notes»\nmore, notes\n", "syntax-error", fixed=TORCH + "// my notes\n// more, notes\n")
