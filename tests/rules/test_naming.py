"""Messages and titles name what they are about, and no two quick fixes in a menu read the same."""

import pytest

from mdl_ls import mdx
from mdl_ls.api.analysis import Analysis
from mdl_ls.rules.animation import key_timing
from mdl_ls.server.features.code_actions import actions_at
from mdl_ls.syntax import parse
from tests.corpus import THOROUGH, corpus_cases
from tests.markup import CASES, CLEAN, changed, reports_of
from tests.snapshots import actions, after_action, document_of

LATE = changed(CLEAN, "GeosetAnimId None,", "Scaling 2 { Linear, 500: { 1, 1, 1 }, 900: { 2, 2, 2 }, }")


def titles(text):
    return [action.title for action in actions(text, "quickfix")]


def test_a_new_name_shows_without_checking_the_keys_again(monkeypatch):
    analysis, tree = Analysis(), parse(LATE.encode())
    [report] = analysis.check(tree)[1]
    assert report.message.startswith('for Bone "Pole", sequence "Stand" starts at 100')
    monkeypatch.delattr(key_timing, "late_starts")
    at = LATE.index('Stand"') + len("Stand")
    [report] = analysis.check(tree.edit(at, at, b" Ready"))[1]
    assert 'sequence "Stand Ready" starts' in report.message


def test_a_name_that_reads_like_a_mention_stays():
    [report] = reports_of(changed(LATE, "Pole", "sequence 0").encode())[1]
    assert report.message.startswith('for Bone "sequence 0", sequence "Stand"')


@pytest.mark.parametrize(
    ("old", "new", "noun", "name"),
    [
        ("TextureID 0", "TextureID $07", "texture", "Banner.blp"),
        ("MaterialID 0", "MaterialID $07", "material", "Banner.blp"),
    ],
)
def test_a_dangling_reference_can_use_what_there_is_or_add_one(old, new, noun, name):
    text = changed(CLEAN, old, new)
    assert titles(text)[:2] == [f"Use {noun} 0 ({name})", f"Add a {noun}"]
    added = after_action(text, f"Add a {noun}")
    assert old.replace("0", "1") in added
    assert {report.rule.code for report in reports_of(added.encode())[1]} <= {"unused-resource", "duplicate-resource"}


def test_a_missing_global_sequence_can_be_added():
    added = after_action(changed(LATE, "Linear, 500", "Linear, GlobalSeqId $03, 0"), "Add a global sequence")
    assert "GlobalSeqId 0," in added and reports_of(added.encode())[1] == []


def test_fixes_with_one_title_say_where_and_one_comment_ignores_both():
    offered = titles(
        changed(CLEAN, "GeosetId 0,\n\tGeosetAnimId None,", "Scaling 0 { Linear, } Rotation 0 { $0Linear, }")
    )
    assert [title for title in offered if not title.startswith("Fix all")] == [
        "Delete the track (at `Rotation`)",
        "Delete the track (at `Scaling`)",
        "Ignore `empty-track` here",
    ]


def test_a_fix_that_findings_share_is_offered_once():
    text = changed(
        CLEAN, "Textures 1 {", 'Textures 3 { $0Bitmap { Image "a.blp", } Bitmap { Image "b.blp", }', "ID 0", "ID 2"
    )
    offered = titles(text)
    assert offered.count("Delete everything unused") == 1
    assert {"Delete unused texture 0 (a.blp)", "Delete unused texture 1 (b.blp)"} <= set(offered)


def _some(paths):
    return paths if THOROUGH else [path for path in paths if path.stat().st_size < 30_000]


@pytest.mark.parametrize(
    "path",
    [*sorted(CASES.glob("*.mdl")), *corpus_cases("fixtures", "mdl", "mdx", choose=_some)],
    ids=lambda path: path.name,
)
def test_no_menu_has_a_title_twice(path):
    data = path.read_bytes()
    if data.startswith(b"MDLX"):
        try:
            data = mdx.decode(data)
        except mdx.Damage:
            pytest.skip("a damaged model has no findings with fixes")
    snapshot = document_of(data.decode("latin-1")).snapshot()
    tree = snapshot.model.tree
    for start, end in [(0, tree.size), *(tree.range(report.span) for report in snapshot.reports)]:
        offered = [action.title for action in actions_at(snapshot, start, end, ["quickfix"])]
        assert len(set(offered)) == len(offered), offered
