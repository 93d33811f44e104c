"""Operations through `mdl_ls.apply`."""

import re

import pytest

import mdl_ls
from mdl_ls import MdlError, edits, mdl_to_mdx, mdx_to_mdl, ops
from mdl_ls.edits import Change, passes
from mdl_ls.edits.renumber import renumber
from mdl_ls.model import Model
from mdl_ls.ops.engine import Operation
from mdl_ls.ops.engine.registry import operations
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.syntax import parse
from tests import generated
from tests.extra_operations import extra_operations  # noqa: F401
from tests.markup import CASES, TORCH, changed, edited, reports_of
from tests.mdx.builder import chunk, u32
from tests.trees import structure

pytestmark = pytest.mark.usefixtures("extra_operations")


def after(text, *operations):
    return mdl_ls.apply(text.encode(), *operations).decode()


def fixed(text, code):
    model, reports = reports_of(text.encode(), select=("all",))
    [report] = [report for report in reports if report.rule.code == code]
    return edited(text, report.fixes[0].edits, model)


def test_origin_ref_gets_an_attachment_id_from_the_fix_as_from_the_action():
    text = changed(TORCH, "Origin Ref", "Head Ref", '"Stand"', '"Walk"')
    assert 'Attachment "Origin Ref" {\n\tObjectId 3,\n\tAttachmentID 1,\n}' in fixed(text, "missing-origin")
    assert fixed(text, "missing-origin") == after(text, ops.AddNode("Attachment", "Origin Ref"))


def test_a_first_helper_adds_its_count_however_it_came():
    assert "\tNumHelpers 1,\n\tNumBones 2," in after(TORCH, ops.AddNode("Helper"))
    assert "\tNumHelpers 1,\n\tNumBones 2," in fixed(after(TORCH, ops.AddNode("Bone")), "bone-without-vertices")


def test_a_count_of_none_goes_and_a_model_without_counts_gets_none():
    assert after(TORCH, ops.AddNode("Helper", "h"), ops.DeleteNode("h")) == TORCH
    bare = "".join(line for line in TORCH.splitlines(keepends=True) if "\tNum" not in line)
    assert "Num" not in after(bare, ops.AddNode("Helper"), ops.Hide(geoset=0, sequence="Death"))


UNUSED = changed(
    TORCH, "Textures 3 {", "Textures 4 {", "\t}\n}\nMaterials", '\t}\n\tBitmap { Image "x.blp", }\n}\nMaterials'
)
EXAMPLES = [
    ("add-node", {"kind": "light", "parent": "Post"}, "NumLights 1", None),
    ("add-resource", {"kind": "material"}, "Materials 3", None),
    ("add-sequence", {"name": "Walk"}, 'Anim "Walk"', None),
    ("animate", {"value": "flame/speed"}, "Speed 2 {", "static Speed"),
    ("compute-extents", {}, "Anim {", "BoundsRadius 70"),
    ("delete-geometry", {"node": "Pennant"}, 'Bone "Pennant"', "NumGeosets 2"),
    ("delete-geoset", {"geoset": [0, "1"]}, "NumBones 2", "Geoset {"),
    ("delete-geoset-animation", {"geoset_animation": 0}, "NumGeosets 2", "NumGeosetAnims"),
    ("delete-node", {"node": "Pennant", "descendants": True}, "NumGeosets 1", "Pennant"),
    ("delete-sequence", {"sequence": "death"}, "Sequences 1", "3000"),
    ("delete-texture", {"texture": "x.blp"}, "Textures 3", "x.blp"),
    ("hide", {"geoset": 0, "sequence": ["Stand", "Death"]}, "0: 0,\n\t\t3000: 0,", "NumGeosetAnims 1"),
    ("make-static", {"track": "GeosetAnim 0/Alpha"}, "static Alpha 1,", "Alpha 3"),
    ("regroup-faces", {"split": True}, "Faces 3 9", "Faces 1 9"),
    ("remove-unused", {}, "Textures 3", "x.blp"),
    ("rename", {"sequence": 1, "name": "Decay"}, 'Anim "Decay"', "Death"),
    ("retime", {"sequence": "Death", "start": 5000}, "{ 5000, 6000 }", "3000"),
    ("set-interpolation", {"track": "Post/Rotation", "to": "bezier"}, "Bezier", None),
    ("show", {"node": "Flame", "sequence": "Death", "only": True}, "0: 0,\n\t\t3000: 1,", "3000: 0,"),
]


@pytest.mark.parametrize(("command", "given", "present", "absent"), EXAMPLES, ids=[example[0] for example in EXAMPLES])
def test_each_does_the_same_to_text_and_to_binary(command, given, present, absent):
    operation = operations()[command](**given)
    text = after(UNUSED, operation)
    assert present in text and (absent is None or absent not in text)
    assert not [report for report in reports_of(text.encode())[1] if report.severity == "error"]
    if command != "regroup-faces":  # An MDX stores one list, however it was written.
        assert mdl_ls.apply(mdl_to_mdx(UNUSED.encode()), operation) == mdl_to_mdx(text.encode())


def test_the_dialect_goes_there_and_back():
    game = (CASES / "v1100-game-dialect.mdl").read_text()
    fan = after(game, ops.SetDialect("fan"))
    assert "ShaderTypeId" in fan and "<=" not in fan
    assert mdl_to_mdx(after(fan, ops.SetDialect("game")).encode()) == mdl_to_mdx(game.encode())


def test_sorting_puts_sequences_in_order_of_time():
    text = after(TORCH, ops.Retime("Stand", start=9000), ops.SortSequences(), ops.SortNodes())
    assert text.index('"Death"') < text.index('"Stand"')


def test_every_operation_describes_itself():
    for kind in operations().values():
        assert getattr(ops, kind.__name__) is kind and kind.__name__ in dir(ops)
        assert kind.purpose().endswith(".") and all(argument.about.help.endswith(".") for argument in kind.arguments())
        reserved = {"operation", "paths", "output", "dry_run", "diff", *dir(Operation)}
        assert reserved.isdisjoint(kind.__struct_fields__)


@pytest.mark.parametrize(
    ("which", "message"),
    [
        ("Twin", '"Twin" fits more than one node; give #2 or #3'),
        ("0", "0 fits more than one node; give #0 or #5"),
        ("Flam", 'there is no node "Flam"; did you mean "Flame"?'),
        (9, "there is no node 9: the model has 7 nodes (0 to 6)"),
        (-1, "there is no node -1: the model has 7 nodes (0 to 6)"),
    ],
)
def test_a_name_must_fit_exactly_one(which, message):
    text = after(TORCH, ops.AddNode("Helper", "Twin"), ops.AddNode("Helper", "Twin"), ops.AddNode("Attachment", "0"))
    with pytest.raises(MdlError) as refusal:
        after(text, ops.Rename(node=which, name="New"))
    assert str(refusal.value) == message
    assert after(text, ops.Rename(node="#0", name="New")) == text.replace('"Post"', '"New"')


def test_a_source_is_a_path_or_bytes_of_either_format(tmp_path):
    source = mdl_to_mdx(TORCH.replace("Flame", "Glow").encode())
    (path := tmp_path / "glow.mdx").write_bytes(source)
    for given in (source, bytearray(source), mdx_to_mdl(source), path, str(path)):
        operation = ops.Borrow(given, ["glow", 0], "Pennant", [1, 2, 3], 2, "X", True, "n")
        assert after(TORCH, operation) == "// ['Glow', 'Post'] Pennant (1.0, 2.0, 3.0) 2.0 x True n\n" + TORCH


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"source": "missing.mdl"}, "cannot read missing.mdl: there is no such file"),
        ({"source": b"MDLX\0"}, "the source cannot be used"),
        ({"source": b""}, "the source cannot be used: this file is empty"),
        ({"source": 3}, "`source` takes a path"),
        ({"factor": 0}, "leaves nothing"),
        ({"factor": float("nan")}, "`factor` takes a number"),
        ({"offset": (1, 2)}, "three numbers"),
        ({"axis": "w"}, "takes `x`, `y` or `z`, not 'w'"),
        ({"reverse": "no"}, "true or false"),
        ({"node": [1.5]}, "a name or an index"),
        ({"name": "\ud800"}, "takes text"),
    ],
)
def test_a_wrong_argument_is_refused_with_the_reason(given, message):
    with pytest.raises(MdlError, match=message):
        after(TORCH, ops.Borrow(**{"source": TORCH.encode()} | given))


@pytest.mark.parametrize("data", [b"", b"W3do\0\0\0\0", b"MDLX", b"\x89PNG\r\n\x1a\n\0", TORCH.encode()[:900]], ids=len)
def test_what_is_no_sound_model_is_refused(data):
    with pytest.raises(MdlError):
        mdl_ls.apply(data, ops.SortSequences())


def test_exactly_one_alternative_is_needed():
    for given in ({}, {"geoset": 0, "node": 3}):
        with pytest.raises(MdlError, match="exactly one of `geoset`, `node` or"):
            after(TORCH, ops.Hide(sequence=0, **given))


def test_an_mdx_that_needs_no_change_keeps_bytes_that_a_round_trip_would_tidy():
    untidy = mdl_to_mdx(TORCH.encode()) + chunk(b"PREM")
    assert mdl_to_mdx(mdx_to_mdl(untidy)) != untidy
    assert mdl_ls.apply(untidy, ops.SortNodes(), ops.AddNode("Helper", "h"), ops.DeleteNode("h")) == untidy


def test_an_item_goes_only_with_what_it_describes():
    noted = changed(TORCH, 'Attachment "Origin Ref" {', 'Attachment "Origin Ref" {\t// mdx: set=0x80000000')
    private = chunk(b"MDVI", u32(7))
    binary = mdl_to_mdx(noted.encode()) + private
    assert b"set=0x80000000" in mdx_to_mdl(mdl_ls.apply(binary, ops.AddNode("Bone")))
    assert mdl_ls.apply(binary, ops.DeleteNode(2)) == mdl_to_mdx(after(TORCH, ops.DeleteNode(2)).encode()) + private
    careless = ops.Garble('Attachment "Origin Ref" {\t// mdx: set=0x80000000', 'Attachment "Other Ref" {')
    for data in (binary, noted.encode()):
        with pytest.raises(MdlError, match="would drop `set`"):
            mdl_ls.apply(data, careless)


def test_a_result_that_cannot_be_read_is_refused():
    with pytest.raises(MdlError, match="could not be read again"):
        after(TORCH, ops.Garble("NonLooping", "Nonsense"))


@pytest.mark.parametrize("text", [b"", b"}", b" // note"])
def test_a_pass_gives_what_a_parse_would_and_keeps_the_other_blocks_of_a_sound_model(text):
    data = generated.model(vertices=2000)
    changes = [Change(*match.span(), text) for match in re.finditer(rb"\s+Parent \d+,", data)]
    model = Model.of(data)
    after = passes.in_passes(model, lambda _: changes).model
    assert structure(after.tree) == structure(parse(edits.apply(data, changes)))
    assert (after.first(GEOSET) is model.first(GEOSET)) == (text != b"}")


def test_new_whole_numbers_are_not_read_again_unless_the_file_may_pass_its_limit(monkeypatch):
    model, longer = Model.of(TORCH.encode()), ops.Retime(0, 1_000_000)
    with monkeypatch.context() as patch:
        patch.delattr(passes, "spliced")
        assert longer.changes(model)
    for module in ("mdl_ls.syntax.tree", "mdl_ls.ops.engine.operation"):
        monkeypatch.setattr(f"{module}.MAX_FILE_BYTES", len(TORCH))
    with pytest.raises(MdlError, match="larger than the limit"):
        longer.changes(model)


def test_the_only_key_of_a_track_gets_tangents_in_an_mdx_as_in_its_text():
    text = TORCH.encode() + b'Helper "One" { ObjectId 9, Translation 1 { Linear, 0: { 1, 2, 3 }, } }'
    operation = ops.SetInterpolation("One/Translation", "Bezier")
    assert mdl_ls.apply(mdl_ls.mdl_to_mdx(text), operation) == mdl_ls.mdl_to_mdx(mdl_ls.apply(text, operation))


def test_regrouping_says_beforehand_that_lines_are_no_triangles():
    model = Model.of(TORCH.replace("Triangles", "Lines", 1).encode())
    assert "this geoset has `Lines`" in ops.RegroupFaces([0], split=True).why_not(model)


@pytest.mark.parametrize("operation", [ops.AddSequence("Stand"), ops.AddNode("Bone"), ops.ImportPart(TORCH.encode())])
def test_a_lone_heading_is_no_model(operation):
    with pytest.raises(MdlError, match="cannot be read"):
        mdl_ls.apply(b'Bone "a"/*', operation)


@pytest.mark.parametrize("operation", [ops.AddNode("Attachment"), ops.AddNode("Bone"), ops.ImportPart(TORCH.encode())])
def test_a_new_node_pushes_no_bone_with_vertices_out_of_the_first_ids(operation):
    """An idle bone is out of them already, which is only a warning."""
    text = TORCH + 'Bone "Idle" { ObjectId 4, }'
    model = Model.of(text.replace("PivotPoints 4 {", "PivotPoints 5 { { 0, 0, 0 },").encode())
    data = edited(model.tree.to_bytes(), lambda _: renumber(model, Space.NODE, {2: 0, 0: 2}), model).encode()
    assert "error" not in {finding.severity for finding in mdl_ls.check(data)}
    assert "error" not in {finding.severity for finding in mdl_ls.check(mdl_ls.apply(data, operation))}
