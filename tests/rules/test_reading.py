import re

import pytest

import mdl_ls
from mdl_ls.syntax import tree
from tests.markup import CLEAN, TORCH, changed, check


def test_sound_models_have_no_findings():
    assert mdl_ls.check(CLEAN.encode()) == mdl_ls.check(TORCH.encode()) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tGeosetId 1,\n}\nBone", "\tGeosetId 1,\n}\n«}»\nBone", "this `}` closes nothing"),
        ('Bone "Post" {', '«Bone "Post"»', "`Bone` has no opening `{`"),
        ('Bone "Post" {', 'Bone «"Post {»', 'this string has no closing `"`'),
        (
            "\t\tLayer {\n\t\t\tFilterMode None,\n\t\t\tstatic TextureID 0,\n\t\t}",
            "\t\t«Layer {»\n\t\t\tstatic TextureID 0,",
            "`Layer`",
        ),
        ("\tVertices 4 {", "\t«Vertices 4»", "`Vertices` has no opening `{`"),
        ("{ -2, 3.5, 0 },", "«{» -2, 3.5, 0,", "this `{` has no closing `}`"),
        ("{ -2, 3.5, 0 },", "-2, 3.5, 0 «}»,", "these numbers have no opening `{`"),
        ("{ -2, 3.5, 0 },", "{ -2, «3.5.1», 0 },", "`3.5.1` is not a number"),
        ("{ -2, 3.5, 0 },", "{ -2, 3.5 «0» },", "a comma is missing before `0`"),
        ("3000: 1,", "3000«:»,", "this key has no value"),
        ("BlendTime 150,", "BlendTime 150«;»", "unexpected `;`"),
        ("BlendTime 150,", "BlendTime 150,«,»", "unexpected `,`"),
        ("BlendTime 150,", "BlendTime 150, «/* why»", "no closing `*/`"),
        ("Geoset {", "Geoset {«{»", "unexpected `{`"),
        ("Geoset {", "«my notes: 1 + 2»\nmore, notes\nGeoset {", "outside any block"),
    ],
)
def test_one_mistake_gives_one_message(old, new, message):
    check(changed(TORCH, old, new), f"syntax-error: {message}")


@pytest.mark.parametrize("character", '{}"')
def test_deleting_any_brace_or_quote_gives_one_error_near_it(character):
    for match in re.finditer(re.escape(character), TORCH):
        line = TORCH.count("\n", 0, match.start()) + 1
        if "//" not in TORCH.splitlines()[line - 1]:
            text = TORCH[: match.start()] + TORCH[match.end() :]
            serious = [f for f in mdl_ls.check(text.encode()) if f.severity in ("error", "warning")]
            assert len(serious) == 1, (line, serious)
            indent = re.match("\t*", TORCH.splitlines()[line - 1])[0]
            opener = max(n for n, text in enumerate(TORCH.splitlines()[:line], 1) if re.match(indent + "[^\t}]", text))
            assert serious[0].line in (line, opener), (line, serious)


def test_any_truncation_gives_one_error():
    for end in range(TORCH.index("Version") + 9, len(TORCH), 7):
        text = TORCH[:end]
        if text.count("{") > text.count("}"):
            serious = [f.code for f in mdl_ls.check(text.encode()) if f.severity in ("error", "warning")]
            assert serious == ["syntax-error"], text[-40:]


def test_checking_goes_on_after_an_unclosed_block():
    text = changed(TORCH, "GeosetAnim {", "«GeosetAnim {»", "GeosetId 1,\n}", "GeosetId 1,", "SeqId 0", "SeqId «4»")
    check(text, "syntax-error: `GeosetAnim` has no closing `}`", "bad-global-seq-id")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("BlendTime 150,", "BlendTime «150»"),
        ("TwoSided,", "«TwoSided»"),
        ("FilterMode None,", "FilterMode «None»"),
        ("{ -2, 3.5, 0 },", "{ -2, 3.5, 0 «}»"),
        ("GlobalSeqId 0,", "GlobalSeqId «0»"),
        ("\t\t0: 1,", "\t\t0: «1»"),
        ("Parent 0,\t//", "Parent «0»\t//"),
    ],
)
def test_missing_comma(old, new):
    check(changed(TORCH, old, new), "missing-comma", fixed=TORCH)


def test_missing_commas_in_a_table_are_one_finding():
    text = changed(TORCH, "\t\t0,\n\t\t0,\n\t\t0,", "\t\t«0»\n\t\t0\n\t\t0")
    check(text, "missing-comma: (and 2 more places)", fixed=TORCH)


def test_the_last_number_of_a_long_list_needs_no_comma():
    check("Geoset { Faces 1 18 { Triangles { { " + "0, " * 17 + "0 }, } } }", among=["count-mismatch"])


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        (b"", "not-warcraft-mdl", "empty"),
        (b" \r\n", "not-warcraft-mdl", "empty"),
        (b"Dear diary,\n", "not-warcraft-mdl", "no block"),
        (b"IDST0\0\0\0", "not-warcraft-mdl", "Source"),
        (b"IDPO\6\0\0\0", "not-warcraft-mdl", "Quake"),
        (b'Model {\n  Name "plant"\n  Version 7.6\n}', "not-warcraft-mdl", "Simulink"),
        (b"/* a */\nmdl 1.6;\nimport df::*;", "not-warcraft-mdl", "NVIDIA"),
        (bytes(range(256)), "not-warcraft-mdl", "binary"),
        (b"MDLXVERS\4\0\0\0", "binary-mdx-as-mdl", "MDX"),
        *((CLEAN.encode(codec), "wrong-encoding", "UTF-16") for codec in ("utf-16", "utf-16-le", "utf-16-be")),
        (CLEAN.encode("utf-32"), "wrong-encoding", "UTF-32"),
        (b"Version {" + b"{" * 100_000, "input-limit", "syntax errors"),
        (b"Version {" + b"A {" * 1000, "syntax-error", "nested deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_get_one_message(data, code, words):
    [finding] = mdl_ls.check(data)
    assert (finding.code, words in finding.message) == (code, True)
    with pytest.raises(mdl_ls.MdlError, match=words):
        mdl_ls.format_mdl(data)


def test_limits_of_size(monkeypatch):
    monkeypatch.setattr(tree, "MAX_ITEMS", 50)
    assert [finding.code for finding in mdl_ls.check(CLEAN.encode())] == ["input-limit"]
    monkeypatch.setattr(tree, "MAX_FILE_BYTES", 50)
    assert "larger than the limit" in mdl_ls.check(CLEAN.encode())[0].message


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("Torch", "Факел").encode("cp1251"),
        lambda text: text.replace("Torch", "火炬").encode("gbk"),
    ],
)
def test_files_as_people_save_them(save):
    text = changed(TORCH, "GlobalSeqId 0", "GlobalSeqId 1")
    assert [f for f in mdl_ls.check(save(text)) if f.severity == "error"] == mdl_ls.check(text.encode())[-1:]
