"""A safe fix changes nothing that a model shows, and an action only what its title names."""

import re
from random import Random

import pytest

from mdl_ls import MdlError, edits, format_mdl
from mdl_ls.model import Model, spaces
from mdl_ls.model.views.hierarchy import obstacle_to_renumbering
from mdl_ls.schema import NODE_KINDS
from mdl_ls.schema.nodes import BONE, HELPER
from mdl_ls.server.features.code_actions import actions_at
from mdl_ls.syntax import Statement
from tests.corpus import each_file, seeds
from tests.edits.untidy import untidy
from tests.markup import reports_of
from tests.shown import difference, shown
from tests.snapshots import document_of


def applied(data, model, fix):
    return edits.apply(data, fix.changes(model))


@pytest.mark.parametrize("with_gap", [False, True])
@pytest.mark.parametrize("seed", seeds(10))
def test_safe_fixes_and_formatting_change_nothing(seed, with_gap):
    data = untidy(seed, with_gap)
    before = shown(data)
    model, reports = reports_of(data, select=("all",))
    fixes = {report.rule.code: fix for report in reports for fix in report.fixes if fix.safe}
    for code, fix in fixes.items():
        assert not difference(before, shown(applied(data, model, fix))), code
    assert not difference(before, shown(format_mdl(data)))


def _is_event(aspect):
    return aspect.part.startswith("SND")


def _nothing(*_):
    return False


def _only(*whats):
    return lambda aspect, _: aspect.what in whats


def _of_the_part(aspect, named):
    return aspect.part == named["part"]


def _in_the_sequence(aspect, named):
    return aspect.sequence == named["sequence"]


def _of_the_block(aspect, named):
    """A node moves its descendants and their vertices, and a material or a geoset animation is seen on others."""
    if named["block"].kind in NODE_KINDS:
        return aspect.what == "pose" or (aspect.what, aspect.part) == ("look", named["block"].label)
    return aspect.what == "look"


def _hidden(aspect, named):
    return (
        aspect.what == "look"
        and aspect.part == named["hidden"]
        and ("only" in named or _in_the_sequence(aspect, named))
    )


_ANY = _only("sequence", "pose", "look", "mesh", "extent", "parent", "pivot", "attachment id", "hidden")
_STORED = _only("hidden")
"""What describes a block goes with it, and a tint that is switched off outlives its keys."""

# For each title: which aspects may go, come and change. An action that is not here fails the test.
PROMISES = {
    r"Fix all .*`(key-outside-sequence|(redundant|duplicate)-key|empty-track)`": (_nothing, _STORED, _nothing),
    r"Fix all .*`(unused-resource|(list-)?count-mismatch|bad-texture-id)`": (_nothing,) * 3,
    r"Fix all .*`(missing-opening-key|quaternion-length)`": (_nothing, _nothing, _only("pose", "look")),
    r"Delete (unused |everything unused|texture|material|global sequence)": (_nothing, _nothing, _nothing),
    r"Delete (the track|the comment|\d+ (redundant|repeated) key)|Move the comment": (_nothing, _STORED, _nothing),
    r"Delete \d+ unplayed key": (_nothing, _STORED, _nothing),
    r"Use \w+ \d+.*, and delete|Sort the nodes|Write |Change the count|Apply all safe|Ignore |Add `(Tex|Mat)": (
        _nothing,
    )
    * 3,
    r"Make (it a|these \d+) |Add a (texture|material|global sequence)|Animate ": (_nothing,) * 3,
    r"Compute |Add the missing `Anim`": (_nothing, _nothing, _only("extent")),
    r"Add (a bone|a helper|the attachment|\"Origin)": (_nothing, _ANY, _nothing),
    r"Add a (sequence|portrait)": (
        _nothing,
        lambda aspect, _: aspect.sequence or aspect.what == "extent",
        _only("extent"),
    ),
    r'Delete sequence "(?P<sequence>[^"]+)"': (
        lambda aspect, named: _in_the_sequence(aspect, named) or aspect.part == named["sequence"] or _is_event(aspect),
        _STORED,
        _only("extent"),
    ),
    r'Make sequence "(?P<sequence>[^"]+)"': (_nothing, _nothing, _in_the_sequence),
    r'(Hide|Show)( (?P<only>only))? in "(?P<sequence>[^"]+)"': (_nothing, _nothing, _hidden),
    r"Delete geoset animation": (_STORED, _nothing, lambda aspect, named: _hidden(aspect, named | {"only": ""})),
    r"Delete (?P<part>geoset \d)": (
        lambda aspect, named: _of_the_part(aspect, named) or _STORED(aspect, named),
        _nothing,
        _nothing,
    ),
    r'Delete \w+ "(?P<part>[^"]+)"$': (
        lambda aspect, named: _of_the_part(aspect, named) or _STORED(aspect, named),
        _nothing,
        _only("parent", "hidden"),
    ),
    r"Delete .*(descendant|geometry)": (
        _ANY,
        _nothing,
        lambda aspect, _: aspect.what == "hidden" or (aspect.what in ("pose", "mesh") and "geoset" in aspect.part),
    ),
    r"Hide it in|Remove the (track|fixed)": (_nothing, _nothing, _of_the_block),
    r"Change the interpolation|Replace \d+ key|Repeat the first key|Scale the rotations": (
        _nothing,
        _nothing,
        _of_the_block,
    ),
}


def _offered(snapshot):
    """Each action at each heading, statement and finding, with the top-level block that it is offered in."""
    model = snapshot.model
    places = {report.span for report in snapshot.reports}
    for segment in model.tree.segments:
        places |= {segment.span(leaf) for leaf in segment.leaves if isinstance(leaf, Statement)}
    blocks = {root.segment: root.children[0] for root in model.roots if root.children}
    for span in sorted(places, key=model.tree.range):
        start = model.tree.range(span)[0]
        for action in actions_at(snapshot, start, start):
            if not (action.disabled or action.command):
                yield action, blocks.get(span.segment)


def _part_shown_by(block):
    if block is None or block.name is not None:
        return block and block.label
    index = block.integer("GeosetId") if block.field.name == "GeosetAnim" else None
    return f"geoset {block.integer('SelectionGroup') if block.field.name == 'Geoset' else index}"


@pytest.mark.parametrize("seed", seeds(8))
def test_each_action_changes_only_what_it_names(seed):
    data = untidy(seed)
    before, by_kind = shown(data, 9), {}
    for action, block in _offered(document_of(data.decode()).snapshot()):
        kind = re.sub(r'"[^"]*"|\(.*\)|[\d.,-]+', "", action.title), block and block.kind
        by_kind.setdefault(kind, []).append((action, block))
    assert len(by_kind) > 40
    random = Random(seed)
    for action, block in random.sample([random.choice(alike) for alike in by_kind.values()], 40):
        pattern = next((pattern for pattern in PROMISES if re.match(pattern, action.title)), None)
        assert pattern, f"say what may change under the title {action.title!r}"
        named = {name: text for name, text in re.match(pattern, action.title).groupdict().items() if text}
        named |= {"block": block, "hidden": _part_shown_by(block)}
        try:
            after = shown(edits.apply(data, action.changes()), 9)
        except MdlError as refusal:
            assert "to stay apart" in str(refusal), action.title
            continue
        for aspects, may in zip(difference(before, after), PROMISES[pattern], strict=True):
            assert not [aspect for aspect in aspects if not may(aspect, named)], action.title


def assert_a_pasted_node_takes_nothing(data, keyword, after, id_, model):
    end = model.tree.range(after.span())[1]
    pasted = data[:end] + b'\n%b "Pasted" { ObjectId %d, }' % (keyword, id_) + data[end:]
    model, reports = reports_of(pasted)
    [report] = [report for report in reports if report.rule.code == "duplicate-object-id"]
    [fix] = [fix for fix in report.fixes if '"Pasted"' in fix.title]
    gone, new, changed = difference(shown(data, 1), shown(applied(pasted, model, fix), 1))
    assert not gone | changed - {aspect for aspect in changed if aspect.what == "spare pivots"}
    assert {aspect.part for aspect in new} == {"Pasted"}


@pytest.mark.parametrize("seed", seeds(12))
def test_a_pasted_node_never_takes_anothers_children_or_vertices(seed):
    data, random = untidy(seed), Random(seed)
    model = Model.of(data)
    position = random.randrange(12)
    id_ = random.choice([position, position + 1, random.randrange(16)])
    after = model.blocks(*NODE_KINDS)[position]
    assert_a_pasted_node_takes_nothing(data, random.choice([b"Bone", b"Helper"]), after, id_, model)


@each_file("mdl")
def test_a_bone_pasted_into_a_real_model_leaves_the_first_helper_its_children(path):
    data = path.read_bytes()
    model = Model.of(data)
    if not (model.blocks(BONE) and model.blocks(HELPER)) or obstacle_to_renumbering(model) or len(data) > 500_000:
        pytest.skip("not a sound, small model with bones and helpers")
    id_ = model[spaces.written_ids][model.blocks(*NODE_KINDS).index(model.blocks(HELPER)[0])]
    assert_a_pasted_node_takes_nothing(data, b"Bone", model.blocks(BONE)[-1], id_, model)


@pytest.mark.parametrize("text", ['model "Lamp" {\n\tBlendTime 150,\n}', "Model", "// Nothing yet.\n"])
def test_a_file_without_a_model_has_no_operation_to_choose(text):
    snapshot = document_of(text).snapshot()
    offered = [action for at in range(len(text) + 1) for action in actions_at(snapshot, at, at, ["refactor"])]
    assert [action.title for action in offered if not action.disabled] == []
