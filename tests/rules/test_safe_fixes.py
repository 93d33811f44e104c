"""After all safe fixes, every reference means what it meant, and there is nothing left for a second run."""

import random
import re
from collections import Counter
from contextlib import suppress
from itertools import groupby

import pytest

from mdl_ls import check
from mdl_ls.api.analysis import Analysis
from mdl_ls.api.binary_models import encode
from mdl_ls.api.fixing import fix_all
from mdl_ls.errors import MdlError
from mdl_ls.model import Model, spaces
from mdl_ls.model.refs.references import references_under
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.tables import Table
from mdl_ls.schema import NODE_KINDS, Space, geometry
from mdl_ls.syntax import parse, tokenize
from tests.corpus import each_file
from tests.edits.tangled import tangled
from tests.markup import TORCH, reports_of
from tests.mutations import mutated
from tests.shown import difference, shown

POSITIONAL = [space for space in spaces.HOMES if space is not Space.NODE]


def meaning(data):
    """Nodes are known by their kind and name. No safe fix moves anything else, so its index stands for it."""
    model = Model.of(data)
    nodes, ids = model.blocks(*NODE_KINDS), model[spaces.node_ids]
    names = {id_: (node.kind.name, node.name) for node, id_ in reversed(list(zip(nodes, ids, strict=True)))}
    table = model.first(geometry.PIVOT_POINTS)
    pivots = dict(enumerate(map(repr, Table(table).values.tolist()))) if table else {}

    def indices(block):
        """A key that only repeats its neighbours may go."""
        named = [(s.value, int(n)) for s in POSITIONAL for found in references_under(block, s) for n in found.indices]
        return [reference for reference, _ in groupby(named)]

    def vertices(geoset):
        if skin := geoset.child("SkinWeights"):
            rows = Table(skin).values.tolist()
            return [[(names.get(row[n]), repr(row[n + 4])) for n in range(4) if row[n + 4]] for row in rows]
        return [[names.get(id_) for id_ in found.indices] for found in references_under(geoset, Space.NODE)]

    others = [block for root in model.roots for block in root.children if block.kind not in NODE_KINDS]
    return {
        "nodes": sorted(repr((node.name, names.get(node.integer("Parent")), indices(node))) for node in nodes),
        "pivots": {repr((node.name, pivots[id_])) for node, id_ in zip(nodes, ids, strict=True) if id_ in pivots},
        "vertices": [vertices(geoset) for geoset in model.blocks(geometry.GEOSET)],
        "others": [indices(block) for block in others],
        "sizes": [model[spaces.SIZES[space]] for space in spaces.HOMES],
        "comments": Counter(token.text.strip() for token in tokenize(data) if token.text.startswith(b"//")),
    }


def can_be_shown(data):
    """A loop of parents has no pose."""
    with suppress(MdlError):
        return len(data) < 500_000 and encode(data) and not any(f.code == "parent-cycle" for f in check(data))
    return False


def unnumbered(part):
    return re.sub(r" #\d+$", "", part)


def comparable(data, original):
    """What a model shows, less what a safe fix may rightly change in the original."""
    model, aspects = Model.of(original), shown(data, 3)
    names = Counter(unnumbered(aspect.part) for aspect in aspects if aspect.what == "parent")
    table = model.first(geometry.PIVOT_POINTS)
    # A node that had no pivot may get a spare one.
    lacks_pivot = table and any(id_ >= table.row_count for id_ in model[spaces.node_ids])
    return {
        aspect: value
        for aspect, value in aspects.items()
        if not (lacks_pivot and aspect.what in ("pivot", "spare pivots", "pose"))
        # Namesakes are told apart by their order, which sorting changes.
        and names[unnumbered(aspect.part)] < 2
    }


def fixed_soundly(data):
    fixed = fix_all(parse(data), Analysis()).data
    assert fix_all(parse(fixed), Analysis()).data == fixed
    if fixed != data and Model.of(data)[is_sound]:
        before, after = meaning(data), meaning(fixed)
        assert before.pop("pivots") <= after.pop("pivots")  # A node that had none may get a spare one.
        assert not before.pop("comments") - after.pop("comments")
        assert after == before
        if can_be_shown(data):
            assert not difference(comparable(data, data), comparable(fixed, data))
    return fixed


def with_shuffled_ids(data, rng):
    """Other ids for the same blocks, sometimes with a gap. What the references then mean is beside the point."""
    ids = [*rng.sample(range(15), 15), rng.choice([15, 15, 17])]
    data = re.sub(rb"ObjectId (\d+)", lambda match: b"ObjectId %d" % ids[int(match[1])], data)
    return data.replace(b"PivotPoints 16 {", b"PivotPoints 16 {" + b" { 7, 7, 7 }," * (ids[-1] - 15))


def test_an_id_that_is_given_twice_is_renumbered_as_one():
    data = b'Version { FormatVersion 800, } Model "a" { } Helper "a" { ObjectId 3, ObjectId 3, }'
    assert re.findall(rb"ObjectId (\d+)", fixed_soundly(data)) == [b"0"]


@pytest.mark.parametrize("seed", range(24))
def test_models_with_shuffled_ids(seed):
    data = with_shuffled_ids(tangled(seed), random.Random(seed))
    ids = Model.of(data)[spaces.node_ids]
    # Closing a gap would drop the pivots of the missing ids.
    assert Model.of(fixed_soundly(data))[spaces.node_ids] == (ids if 17 in ids else tuple(range(16)))


@pytest.mark.parametrize("seed", range(30))
def test_mutated_models(seed, caplog):
    """Every offered fix must also give its edits, or refuse in words."""
    rng = random.Random(seed)
    for base in (TORCH.encode(), TORCH.encode(), tangled(seed)):
        data = mutated(rng, base, rng.randint(1, 3))
        fixed_soundly(data)
        model, reports = reports_of(data, select=("all",))
        for report in reports:
            spans = [related.span(model) for related in report.related]
            assert all(model.tree.range(span)[1] <= len(data) for span in spans if span)
            for fix in report.fixes:
                with suppress(MdlError):
                    fix.changes(model)
    assert not caplog.records


@each_file("mdl")
def test_real_models(path):
    fixed_soundly(path.read_bytes())
