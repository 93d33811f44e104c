import json
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from mdl_ls import MdlError, check, format_mdl, mdl_to_mdx, mdx_to_mdl, salvage_mdx
from mdl_ls.api.checking import check_data
from mdl_ls.api.fixing import every_safe_fix
from mdl_ls.api.formats import Format
from mdl_ls.model.mdx_text.mdx_comments import all_items
from mdl_ls.syntax import parse
from tests.corpus import CORPUS, ROOT, corpus_files, each_file, needs_corpus
from tests.markup import CASES
from tests.mdx.fuzz import assert_only_allowed_changes
from tests.mdx.values import same, values_of

DAMAGED = {"LibertyMiddleless.mdx": "LITE chunk is followed by `KLAI` at byte 15080"}
REFUSED = {
    "other-game.mdl": "not-warcraft-mdl",
    "unclosed-bone.mdl": "syntax-error",
    "ShadowCast_01.mdl": "syntax-error",
    "ShockwaveParticles.mdl": "`Visibility` only as a track",
    "redridge_humantwostory_set4.mdl": "82 bytes",
}
ABOUT_SPELLING = {
    *("syntax-error", "missing-comma", "unknown-keyword", "keyword-case", "value-shape", "missing-value"),
    *("count-mismatch", "list-count-mismatch", "model-count-mismatch", "static-misuse", "duplicate-property"),
    *("dialect-mismatch", "needs-newer-version", "stale-parent-comment", "comment-in-data", "tangent-mismatch"),
    *("incomplete-extents", "ribbon-without-material", "missing-interpolation", "integer-range"),
}
IMPLIED = re.compile(r"\.(ObjectId|AttachmentID|TextureID)$")
"""What the text may leave out, and MDX has to store."""


def _name(path):
    return path.name.rpartition("__")[2]


@each_file("mdx")
def test_a_real_mdx_comes_back(path):
    data = path.read_bytes()
    if _name(path) in DAMAGED:
        with pytest.raises(MdlError, match=DAMAGED[_name(path)]):
            mdx_to_mdl(data)
        # Its two wrong sizes are mended, and its empty chunk goes, as in any round trip.
        pairs = zip(mdl_to_mdx(salvage_mdx(data).text), data.replace(b"PREM\0\0\0\0", b""), strict=True)
        assert sum(new != old for new, old in pairs) == 2
        return
    text = mdx_to_mdl(data)
    assert text.decode().encode() == format_mdl(text)
    assert_only_allowed_changes(data, mdl_to_mdx(text))
    assert {finding.code for finding in check(text)} & ABOUT_SPELLING == set()


@each_file("mdx")
def test_fixing_a_real_mdx_settles_and_keeps_its_comments(path):
    data = path.read_bytes()
    checked = check_data(data, Format.MDX, fix=every_safe_fix) if len(data) < 200_000 else pytest.skip("a large file")
    assert (checked.data != data) == bool(checked.fixed)
    if checked.fixed:
        old, new = (Counter(item[:2] for item in all_items(parse(mdx_to_mdl(each)))) for each in (data, checked.data))
        assert old <= new
        assert not check_data(checked.data, Format.MDX, fix=every_safe_fix).fixed


@pytest.mark.parametrize("path", [*sorted(CASES.glob("*.mdl")), *corpus_files("mdl")], ids=lambda path: path.name)
def test_a_text_model_keeps_its_values(path):
    text = path.read_bytes()
    if _name(path) in REFUSED:
        with pytest.raises(MdlError, match=f"line .*{REFUSED[_name(path)]}"):
            mdl_to_mdx(text)
        return
    before, after = values_of(text), values_of(mdx_to_mdl(mdl_to_mdx(text)))
    assert [place for place in before if not same(before[place], after.get(place))] == []
    assert [place for place in after if place not in before and not IMPLIED.search(place)] == []


TWINS_DIFFER = {
    # These look like their converters' faults: a camera's two tracks swapped, flags and links dropped, colour keys
    # reversed, and names in another code page.
    "Orc_Exp": r"Camera 0/(Target 0/)?Translation 0 rows",
    "456": r"Materials.*\.(ConstantColor|FullResolution|SortPrimsFarZ|TVertexAnimId)|TextureAnims.*Linear",
    "File00001202_98f1fm0": r".* name|GeosetAnim \d+/Color 0 rows",
    # These twins differ in ways that no conversion explains: one of the two was edited.
    "BlueUnsummon": "ParticleEmitter2 .*",
    "WeaponBow": r"EventObject \d+ name|Geoset .*(Extent|Radius|rows)|Textures.*Image",
    "SacrificeCastAnimTall_05": r"RibbonEmitter \d+.Alpha.*",
    "AoeIndicator_02": r".*TwoSided|PivotPoints.*|RibbonEmitter.*(Height.*|LifeSpan)",
    "SacrificeCastAnim_18": r"GlobalSequences.*|.*GlobalSeqId",
    "HpBarConsole": "(GeosetAnim|Model|Textures) .*",
    "JD-CHIB123": "(Bone|Geoset|GeosetAnim|Helper|ParticleEmitter2|PivotPoints|TextureAnims) .*",
    "TunableShield": r"GlobalSequences.*|.*GlobalSeqId",
    "TunableKaelSpheres": r"GlobalSequences.*|.*GlobalSeqId|Helper.*Translation 0 rows",
    "PackHorse": "(?!Version|Model|Sequences|Camera).*",
}


def _pairs():
    table = CORPUS / "PAIRS.tsv"
    rows = [line.split("\t") for line in table.read_text().splitlines()[1:]] if table.is_file() else []
    return rows or [pytest.param(None, None, marks=needs_corpus)]


@pytest.mark.parametrize(("text", "binary"), _pairs())
def test_twins_made_by_other_converters(text, binary):
    ours = values_of(mdx_to_mdl(mdl_to_mdx((CORPUS / text).read_bytes())))
    theirs = values_of(mdx_to_mdl((CORPUS / binary).read_bytes()))
    known = re.compile(TWINS_DIFFER.get(_name(Path(text)).removesuffix(".mdl"), "$"))
    places = [place for place in ours.keys() | theirs.keys() if not known.fullmatch(place)]
    assert len(places) > 10
    assert [place for place in places if not same(ours.get(place), theirs.get(place), 1e-5)] == []


@pytest.mark.skipif(
    not shutil.which("node") or not (ROOT / "tests/benchmarks/node_modules/mdx-m3-viewer").is_dir(),
    reason="mdx-m3-viewer is not installed; `make peers` installs it",
)
@pytest.mark.parametrize("are_real", [False, pytest.param(True, marks=needs_corpus)], ids=["cases", "corpus"])
def test_the_peer_sees_one_model_in_our_mdx_and_our_mdl(tmp_path, are_real):
    paths = corpus_files("mdl", "mdx") if are_real else CASES.glob("*.mdl")
    arguments, excused = [], {}
    for path in paths:
        if _name(path) in REFUSED | DAMAGED or path.stat().st_size > 600_000:
            continue
        data = mdl_to_mdx(path.read_bytes() if path.suffix == ".mdl" else mdx_to_mdl(path.read_bytes()))
        text = mdx_to_mdl(data)
        # The peer alone expects the fields of version 1000 in a layer of version 900.
        if int.from_bytes(data[12:16], "little") in (800, 1000):
            for suffix, content in ((".mdx", data), (".mdl", text)):
                arguments.append(tmp_path / (path.name + suffix))
                arguments[-1].write_bytes(content)
            # It cannot see into comments, and its text reader joins a geoset's index lists into one.
            reasons = {rb"escaped": "name", rb"(set|clear)=": "flags", rb"chunk=": "unknownChunks"}
            reasons |= {rb"Faces (?!1 )": "faceGroups|faceTypeGroups", rb"GeosetId None": "geosetId"}
            excused[str(arguments[-2])] = "|".join(place for sign, place in reasons.items() if re.search(sign, text))
    result = subprocess.run(["node", Path(__file__).with_name("peer.cjs"), *arguments], check=True, capture_output=True)
    found = json.loads(result.stdout)
    assert found
    assert found.keys() == excused.keys()
    assert [
        (name, place) for name in found for place in found[name] if not re.search(rf"\.({excused[name]})$", place)
    ] == []
