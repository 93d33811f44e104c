import re

import pytest

import mdl_ls
from tests.markup import CLEAN, TORCH, changed, check, reports_of
from tests.snapshots import actions, after_action

POST = TORCH[TORCH.index('Bone "Post"') : TORCH.index('Bone "Pennant"')]
PENNANT = TORCH[TORCH.index('Bone "Pennant"') : TORCH.index('Attachment "')]


def skeleton(*nodes, pivots, more=""):
    """Each pivot is given by its x."""
    rows = "".join(f" {{ {x}, 0, 0 }}," for x in pivots)
    return "\n".join([*nodes, f"PivotPoints {len(pivots)} {{{rows} }}", more])


def bone(name, id_, more="", kind="Bone"):
    return f'{kind} "{name}" {{ ObjectId {id_},{more} }}'


def helper(name, id_, more=""):
    return bone(name, id_, more, "Helper")


def extra_node(text):
    return changed(CLEAN, "PivotPoints 2 {", "PivotPoints 3 {\n\t{ 0, 0, 0 },") + text


def is_safe(reports):
    return any(fix.safe for fix in reports[0].fixes)


def test_a_pasted_bone_gets_an_id_among_the_bones_and_a_copy_of_the_pivot():
    text = skeleton(bone("a", 0), helper("h", 1, " Parent 0,"), bone("b", "«0»", " Parent 1,"), pivots=[5, 6])
    [report] = check(text, "duplicate-object-id: id 0 is taken", among=["self-parent", "parent-cycle"])
    fixed = skeleton(bone("a", 0), bone("b", 1, " Parent 2,"), helper("h", 2, " Parent 0,"), pivots=[5, 5, 6])
    assert not is_safe([report])
    check(text, "duplicate-object-id", among=[], fixed=fixed.replace(" { 6, 0, 0 }, }", "\n\t{ 6, 0, 0 },\n}"))


def test_a_mistyped_id_gets_its_own_number_back_and_nothing_else_is_reported():
    check(changed(TORCH, "ObjectId 0", "ObjectId «1»"), "duplicate-object-id", among=["bad-parent"], fixed=TORCH)
    check(changed(TORCH, "ObjectId 1", "ObjectId «0»"), "duplicate-object-id", fixed=TORCH)


def test_both_fixes_are_offered_by_name_where_the_text_cannot_tell_which_node_is_new():
    text = skeleton(bone("a", 0), bone("b", "«1»"), helper("h", 1), helper("child", 2, " Parent 1,"), pivots=[5, 6, 7])
    [report] = check(text, 'duplicate-object-id: id 1 is taken by Helper "h"', among=[])
    titles = ['Give Bone "b" its own id and pivot', 'Give Helper "h" its own id and pivot']
    assert [fix.title for fix in report.fixes] == titles


@pytest.mark.parametrize("clue", [' Parent 1, // "h"\n', " Parent 1,"])
def test_a_comment_or_a_node_that_would_be_its_own_parent_tells_which_is_new(clue):
    new = bone("b", "«1»", "" if "//" in clue else clue)
    text = skeleton(bone("a", 0), new, helper("h", 1), helper("child", 2, clue), pivots=[5, 6, 7])
    [report] = check(text, "duplicate-object-id", among=[])
    assert [fix.title for fix in report.fixes] == ['Give Bone "b" its own id and pivot']


def test_settling_one_doubtful_id_leaves_the_other_shared():
    text = skeleton(bone("a", 0), bone("b", "$00"), helper("g", 1), helper("h", 1), pivots=[5, 6])
    after = after_action(text, 'Give Bone "b"')
    assert re.findall(r'"(\w)" \{ ObjectId (\d)', after) == [("a", "0"), ("b", "1"), ("g", "2"), ("h", "2")]


def test_a_new_id_keeps_the_bind_pose_of_the_camera_last():
    def poses(*xs):
        return "BindPose { Matrices { " + " ".join("{ " + f"{x}, " * 11 + "0 }," for x in xs) + " } }"

    text = skeleton(bone("a", 0), bone("b", 0), pivots=[5], more='Camera "c" { }\n' + poses(1, 9))
    fixed = after_action(text.replace('"b"', '$0"b"'), "own id")
    assert fixed.split("BindPose")[1].split() == poses(1, 1, 9).split()[1:]


@pytest.mark.parametrize(
    ("ids", "pivots", "kept", "safe"),
    [
        ((0, "«2»", 3), [5, 6, 7, 8], [5, 7, 8], False),
        ((0, 1, "«2147483647»"), [5, 6, 7], [5, 6, 7], True),
        ((0, "«2»", 3), [5, 7, 8], [5, 7, 8], False),
        (("«-1»", 0, 1), [5, 7, 8], [5, 7, 8], False),
    ],
)
def test_closing_a_gap_is_safe_where_every_pivot_stays_with_its_node(ids, pivots, kept, safe):
    def text(ids, pivots):
        return skeleton(*(bone(name, id_) for name, id_ in zip("abc", ids, strict=True)), pivots=pivots)

    reports = check(text(ids, pivots), "object-id-gap", among=["pivot-count"], fixed=text(range(3), kept))
    assert is_safe(reports) is safe


@pytest.mark.parametrize("table", ["PivotPoints 3 {\n%s}", "BindPose {\n\tMatrices 3 {\n%s}\n}"])
def test_closing_a_gap_keeps_the_comment_of_the_row_that_goes(table):
    rest = ", 0" * (2 if "Pivot" in table else 11)
    rows = "".join(f"\t{{ {x}{rest} }},\t// row {x}\n" for x in (5, 6, 7))
    text = "\n".join([bone("a", 0), bone("b", 2), table % rows])
    fixed = after_action(text.replace("ObjectId 2", "ObjectId $02"), "Close the gap")
    lines = [line.strip() for line in fixed.splitlines() if "//" in line or rest in line]
    assert lines == [f"{{ 5{rest} }},\t// row 5", "// row 6", f"{{ 7{rest} }},\t// row 7"]


def test_closing_a_gap_is_not_safe_while_something_names_the_missing_node():
    text = skeleton(bone("a", 0, " Parent 1,"), bone("b", 2), pivots=[5, 6, 7])
    [report] = [report for report in reports_of(text.encode())[1] if report.rule.code == "object-id-gap"]
    assert not is_safe([report])
    fixed = after_action(text.replace('"b"', '$0"b"'), "Close the gap")
    assert fixed == skeleton(bone("a", 0, " Parent 2,"), bone("b", 1), pivots=[5, 7])


def test_a_node_without_an_id_takes_its_position():
    check(changed(TORCH, "\tObjectId 0,\n", "", "\tObjectId 2,\n", ""), among=["object-id-gap", "object-id-order"])


def test_nothing_follows_from_ids_while_a_block_of_unknown_syntax_may_have_one():
    text = skeleton(bone("a", 0), bone("s", 1, kind="SoundEmitter"), helper("h", 2), pivots=[5, 6, 7])
    check(text, among=["object-id-gap", "pivot-count"])


def test_an_empty_skin_does_not_change_how_groups_are_renumbered():
    geoset = "Geoset { SkinWeights 0 { } VertexGroup { 1, } Groups { Matrices { %d }, Matrices { %d }, } }"
    text = skeleton(helper("h", 0), bone("b", "«1»"), pivots=[5, 6], more=geoset % (0, 1))
    fixed = skeleton(bone("b", 0), helper("h", 1), pivots=[6, 5], more=geoset % (1, 0))
    check(text, "bone-id-after-other-node", among=[], fixed=fixed)


def test_a_bone_after_another_node():
    geoset = "Geoset { VertexGroup { 0, } Groups { Matrices { %d }, } }"
    text = skeleton(helper("h", 0), bone("b", "«1»", " Parent 0,"), pivots=[5, 6], more=geoset % 1)
    fixed = skeleton(bone("b", 0, " Parent 1,"), helper("h", 1), pivots=[6, 5], more=geoset % 0)
    reports = check(text, "bone-id-after-other-node", among=["object-id-order"], fixed=fixed)
    assert (reports[0].severity, is_safe(reports)) == ("error", True)
    assert check(text.replace(geoset % 1, ""), "bone-id-after-other-node", among=[])[0].severity == "warning"
    assert not is_safe(check(text.replace(" { 6, 0, 0 },", ""), "bone-id-after-other-node", among=[]))


def test_sorting_is_not_safe_where_a_skin_has_two_readings():
    geoset = "Geoset { SkinWeights { 1, 0, 0, 0, 255, 0, 0, 0, } Groups { Matrices { 1 }, Matrices { 0 }, } }"
    text = skeleton(helper("h", 0), bone("b", "«1»"), pivots=[5, 6], more=geoset)
    assert not is_safe(check(text, "bone-id-after-other-node", among=[]))


def test_blocks_out_of_order_move_with_their_comments():
    post, pennant = "// about the post\n" + POST, PENNANT.rstrip() + " // sways\n"
    text = changed(TORCH, POST + PENNANT, pennant + post.replace("ObjectId 0", "ObjectId «0»"))
    assert is_safe(check(text, "object-id-order: after id 1", fixed=changed(TORCH, POST + PENNANT, post + pennant)))


def test_a_moved_comment_does_not_swallow_the_next_block():
    text = f"{bone('b', 1)} {helper('h', 2)}\n{bone('a', '«0»')} // c"
    check(text, "object-id-order", among=[], fixed=f"{bone('a', 0)} // c\n {bone('b', 1)}\n{helper('h', 2)}")


def test_kinds_out_of_order_and_attachments_keep_their_own_numbers():
    text = skeleton(bone("Head Ref", "«0»", kind="Attachment"), helper("h", 1), pivots=[5, 6])
    fixed = skeleton(helper("h", 0), bone("Head Ref", 1, kind="Attachment"), pivots=[6, 5])
    check(text, "object-id-order: lower id than some `Helper`", among=[], fixed=fixed)
    fixed = after_action('$0Attachment "b" { ObjectId 1, }\nAttachment "a" { ObjectId 0, }', "Sort the nodes and")
    assert " ".join(fixed.split()).startswith('Attachment "a" { ObjectId 0, AttachmentID 1, }')


def test_the_action_that_sorts_nodes():
    assert after_action("$0" + changed(TORCH, POST + PENNANT, PENNANT + POST), "Sort the nodes and") == TORCH
    for text, reason in (
        (TORCH, "already in order"),
        (changed(TORCH, "ObjectId 1", "ObjectId 0"), "no repeat"),
        (changed(TORCH, "Parent", "Parnet"), "cannot be read"),
    ):
        assert reason in actions(text, "source.sortNodes.mdl")[0].disabled


def test_pivot_count():
    short = changed(CLEAN, "PivotPoints 2 {\n\t{ 0, 0, 0 },", "«PivotPoints» 1 {")
    assert check(short, "pivot-count: 2 nodes but 1 pivot", fixed=CLEAN)[0].severity == "error"
    check(CLEAN[: CLEAN.index("PivotPoints")].replace("Bone ", "«Bone» "), "pivot-count: no `PivotPoints`", fixed=CLEAN)
    spare = extra_node("").replace("PivotPoints", "«PivotPoints»")
    assert check(spare, "pivot-count", fixed=CLEAN)[0].severity == "hint"
    check(changed(CLEAN, "PivotPoints", "«PivotPoint»"), "unknown-keyword")


@pytest.mark.parametrize(("matrices", "cameras", "fires"), [(1, 0, 0), (2, 0, 0), (3, 2, 0), (3, 0, 1), (1, 2, 1)])
def test_bind_pose_count(matrices, cameras, fires):
    rows = ("{ " + "0, " * 11 + "0 },") * matrices
    text = bone("a", 0) + 'Camera "c" { }' * cameras + ("«BindPose»" if fires else "BindPose")
    check(text + f" {{ Matrices {{ {rows} }} }}", *["bind-pose-count"] * fires, among=["bind-pose-count"])


def test_children_of_one_missing_node_are_one_finding():
    text = changed(TORCH, "Parent 0", "Parent «9»", "Parent 0", "Parent 9")
    check(text, "bad-parent: (and 1 more place)", fixed=TORCH.replace('\tParent 0,\t// "Post"\n', ""))
    check(changed(TORCH, "ObjectId 0,", "ObjectId 0, Parent 2,", "ObjectId 2,", "ObjectId 2, Parent -1,"))


def test_loops_of_parents():
    check(changed(TORCH, "ObjectId 0,\n", "ObjectId 0,\n\tParent «0»,\n"), "self-parent", fixed=TORCH)
    check(changed(TORCH, "ObjectId 0,\n", "ObjectId 0,\n\tParent «3»,\n"), "parent-cycle: 2 nodes", fixed=TORCH)


def test_a_very_long_loop():
    text = "".join(helper("h", id_, f" Parent {(id_ + 1) % 5000},") for id_ in range(5000))
    [finding] = [finding for finding in mdl_ls.check(text.encode()) if "parent" in finding.code]
    assert "5,000 nodes" in finding.message


def test_stale_parent_comments():
    check(changed(TORCH, '// "Post"', '// "«Pole»"'), 'stale-parent-comment: is called "Post"', fixed=TORCH)
    text = changed(TORCH, 'Parent 0,\t// "Post"', 'Parent 2,\t// "«Post»"')
    check(text, "stale-parent-comment", fix="Change `Parent` to 0", fixed=TORCH)
    [report] = check(changed(TORCH, '// "Post"', '// "«Pennant»"'), "stale-parent-comment")
    assert len(report.fixes) == 1
    check(changed(TORCH, '// "Post"', "// sways with it"), among=["stale-parent-comment"])


def test_a_bone_without_vertices_can_become_a_helper_and_back():
    idle = changed(TORCH, "Matrices { 0 }", "Matrices { 1 }")
    check(idle.replace('Bone "Post"', '«Bone» "Post"'), "bone-without-vertices")
    text = after_action(idle.replace('Bone "Post"', '$0Bone "Post"'), "`Helper`")
    assert 'Helper "Post" {\n\tObjectId 1,\n\tRotation' in text and "NumBones 1" in text
    assert mdl_ls.check(text.encode()) == []
    check(changed(text, "Matrices { 0 }", "Matrices { «1» }"), 'bound-to-non-bone: Helper "Post"')
    check(bone("a", 0), among=["bone-without-vertices"])


def test_a_bone_that_is_always_skipped():
    track = TORCH[TORCH.index("Alpha 3 {") : TORCH.index("static Color")]
    code, link = "bone-hidden-by-geoset-anim", "GeosetAnimId 0"
    check(changed(TORCH, track, "static Alpha 0,", link, "GeosetAnimId «0»"), code, among=[])
    check(changed(TORCH, track, "static Alpha 0.09,"), among=[code])
    check(changed(TORCH, track, "static Alpha 0,", "1,\n\t" + link, "Multiple, " + link), among=[code])


def test_only_a_unit_needs_an_origin():
    text = changed(TORCH, "Origin Ref", "Head Ref")
    check(text, among=["missing-origin"])
    check(changed(TORCH, "Stand", "Walk", "Origin Ref", "origin ref "), among=["missing-origin"])
    check(changed(text, "Stand", "Walk", "Model", "«Model»"), "missing-origin")
    fixed = after_action(changed(text, "Stand", "Stand Walk", "Model", "$0Model"), "Origin Ref")
    assert 'Attachment "Origin Ref" {\n\tObjectId 3,' in fixed and '"Flame" {\n\tObjectId 4,' in fixed
    assert mdl_ls.check(fixed.encode()) == []


def test_attachment_names_and_ids():
    check(changed(TORCH, '"Origin Ref"', '«"Orign Ref"»'), "attachment-name", fixed=TORCH)
    check('Attachment "Head - Ref 2" { } Attachment "BirthLink" { Path "a.mdx", }', among=["attachment-name"])
    text = 'Attachment "a" { AttachmentID 0, } Attachment "b" { } Attachment "c" { AttachmentID %s, }'
    check(text % "«0»", "duplicate-attachment-id", among=[], fixed=text % 2)
    check(text % 5, among=["duplicate-attachment-id"])


@pytest.mark.parametrize(
    ("code", "template", "wrong", "right"),
    [
        ("model-path-extension", 'Attachment "a" { Path %s, }', '«"a.blp"»', '"A.MDX"'),
        ("model-path-extension", 'ParticleEmitter "a" { Particle { Path %s, } }', '«""»', '"a.mdl"'),
        ("model-path-extension", 'ParticleEmitter "a" { %s, }', 'Path «"a.tga"»', 'EmitterUsesTGA, Path "a.tga"'),
        ("face-fx-path", 'FaceFX "a" { Path %s, }', '«"a.fx"»', '"a.facefx_ingame"'),
        ("event-name", "EventObject %s { }", '«"Sound1"»', '"SPLTHBS1"'),
        ("event-name", "EventObject %s { }", '«"SNDDFOO"»', '"sndxDFOO"'),
        ("collision-shape", 'CollisionShape "a" { Box, %s }', "«Vertices» { }", "Vertices { {0,0,0}, {1,1,1}, }"),
        ("collision-shape", 'CollisionShape "a" { Sphere, Vertices { {0,0,0}, } BoundsRadius %s, }', "«0»", "9"),
    ],
)
def test_nodes_that_cannot_do_their_job(code, template, wrong, right):
    check(template % wrong, code, among=[])
    check(template % right, among=[code])


def test_an_event_that_never_fires():
    event = 'EventObject "SNDxDFOO" {\n\tObjectId 2,\n\t%s\n}\n'
    check(extra_node(event % "«EventTrack» 0 { }"), "empty-event-track", fixed=CLEAN)
    check(extra_node((event % "").replace("EventObject", "«EventObject»")), "empty-event-track")
    check(extra_node(event % "EventTrack 1 { 100, }"))
