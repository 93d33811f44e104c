"""Two people's changes to one placement file."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

from doo_support import DooError, dumps, from_json, loads, merge, to_json
from tests.corpus import corpus_cases


def tree(x, id_, **fields):
    return {"type": "LTlt", "position": [x, 0, 0], "id": id_} | fields


def gate(x, id_, **fields):
    return tree(x, id_, type="LTg1", flags=0) | fields


def file(*doodads, **header):
    return from_json(json.dumps({"doodads": doodads} | header))


def shown(placements):
    return to_json(placements, for_diff=True)


def ids(placements):
    return dict(zip(placements.records["position"][:, 0].tolist(), placements.records["id"].tolist(), strict=True))


A, B, C = tree(0, 0), tree(1000, 1), tree(2000, 2)


def test_changes_to_different_records_are_joined_whatever_the_order_and_ids():
    ours = file(C | {"id": 0}, A | {"id": 1, "life": 5}, B | {"id": 2}, tree(5000, 3))
    theirs = file(tree(6000, 0, type="ATtr"), A | {"id": 2}, B | {"id": 1, "angle": 90})
    merged = merge(file(A, B, C), ours, theirs)
    expected = file(A | {"life": 5}, B | {"angle": 90}, tree(5000, 0), tree(6000, 0, type="ATtr"))
    assert (shown(merged.placements), merged.conflicts) == (shown(expected), [])
    assert ids(merged.placements) == {0: 1, 1000: 2, 5000: 3, 6000: 0}


def test_what_both_did_alike_counts_once():
    ours = file(A | {"life": 5}, C, tree(5000, 3), tree(7000, 4))
    theirs = file(A | {"life": 5}, C, tree(6000, 3), tree(5000, 4))
    merged = merge(file(A, B, C), ours, theirs)
    assert (ids(merged.placements), merged.conflicts) == ({0: 0, 2000: 2, 5000: 3, 7000: 4, 6000: 5}, [])


@pytest.mark.parametrize("reshuffled", [False, True])
@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        ({"life": 5}, {"life": 6}, "we set life to 5, and they set life to 6"),
        ({"life": 5}, None, "we set life to 5, and they deleted it"),
        (None, {"position": [9000, 0, 0]}, "we deleted it, and they set position to [9000.0, 0.0, 0.0]"),
        ({"position": [-9000, 0, 0]}, {"position": [9000, 0, 0]}, "we set position to [-9000.0, 0.0, 0.0], and they"),
        ({"position": [-50, 0, 0], "angle": 1}, {"position": [50, 0, 0], "angle": 2}, "angle to 2.0"),
        ({"type": "ATtr"}, {"type": "BTtw"}, 'they set type to "BTtw"'),
    ],
)
def test_both_changed_one_record(ours, theirs, said, reshuffled):
    def side(change, *more):
        records = [*([A | change] if change else []), B, C, *more]
        return file(*(record | {"id": record["id"] + 10 * reshuffled} for record in records))

    extra = tree(5000, 3, type="ZPsh")
    for prefer, expected in ("ours", ours), ("theirs", theirs):
        merged = merge(file(A, B, C), side(ours), side(theirs, extra), prefer)
        [conflict] = merged.conflicts
        assert conflict.startswith('"LTlt" at 0, 0 (id 0): ')
        assert said in conflict
        assert shown(merged.placements) == shown(side(expected, extra))


def test_identical_records_are_counted():
    base = file(A, A | {"id": 1}, A | {"id": 2})
    assert len(merge(base, file(A, A | {"id": 1}), file(A | {"id": 1}, A | {"id": 2})).placements.records) == 1


def test_what_the_script_creates_keeps_its_id():
    merged = merge(file(A), file(A, tree(1000, 1)), file(A, gate(2000, 1)))
    assert (ids(merged.placements), merged.conflicts, merged.notices) == ({0: 0, 1000: 2, 2000: 1}, [], [])
    # They named a tree in a trigger, while our editor reshuffled.
    merged = merge(file(A, B), file(A | {"id": 1}, B | {"id": 0}), file(A | {"flags": 0}, B))
    assert ids(merged.placements) == {0: 0, 1000: 2}


def test_two_that_the_script_creates_cannot_share_an_id():
    merged = merge(file(A), file(A, gate(1000, 1)), file(A, gate(2000, 1)), "theirs")
    assert "the script creates both" in merged.conflicts[0]
    assert ids(merged.placements) == {0: 0, 1000: 2, 2000: 1}
    assert "now has id 2" in merged.notices[0]


def test_a_unit_that_gets_a_new_id_is_named():
    base, ours, theirs = (from_json(json.dumps({"units": units})) for units in ([A], [A, B], [A, C | {"id": 1}]))
    assert merge(base, ours, theirs).notices == [
        '"LTlt" at 2000, 0 (id 1) now has id 2; a trigger that names it must follow'
    ]
    with pytest.raises(DooError, match="holds units"):
        merge(base, ours, file(A))


def test_special_doodads_are_merged():
    def cliffs(*tiles):
        return file(specialDoodads=[{"type": "YCu2", "position": [tile, 0]} for tile in tiles])

    assert merge(cliffs(1, 2), cliffs(1, 2, 3), cliffs(2)).placements == cliffs(2, 3)
    merged = merge(cliffs(1, 2), cliffs(2, 3), cliffs(2, 4))
    assert (merged.placements, merged.conflicts) == (cliffs(2, 3, 4), [])


@pytest.mark.parametrize("old", [{"version": 7}, {"version": 8, "hasSkins": False}])
def test_the_result_has_the_version_of_a_newer_editor(old):
    skinned = B | {"skin": "ATtr"}
    merged = merge(file(A, B, **old), file(A | {"life": 5}, B, **old), file(A, skinned))
    assert (merged.placements, merged.conflicts) == (file(A | {"life": 5}, skinned), [])


def test_an_older_editor_never_drops_what_it_cannot_store():
    with pytest.raises(DooError, match="older editor"):
        merge(file(A, B), file(A, B | {"skin": "ATtr"}), file(A, B, C, hasSkins=False))


def test_each_side_made_the_file():
    assert ids(merge(None, file(A, B), file(A, C | {"id": 1})).placements) == {0: 0, 1000: 1, 2000: 2}


def edited(placements, turned, deleted, copied):
    records = placements.records.copy()
    records["variation"][turned] += 100
    copies = records[copied]
    copies["position"][:, :2] += 0.5
    copies["flags"] |= 2
    copies["id"] = records["id"].max() + 1 + np.arange(len(copies))
    return replace(placements, records=np.concatenate([np.delete(records, deleted), copies]))


def reshuffled(placements, rng):
    records = placements.records[rng.sample(range(len(placements.records)), len(placements.records))]
    free = np.flatnonzero(records["flags"] & 2)
    records["id"][free] = np.sort(records["id"][free])
    return replace(placements, records=records)


def with_many_records(paths):
    return [path for path in paths if path.stat().st_size > 4000]


@pytest.mark.parametrize("path", corpus_cases("doo", "units", choose=with_many_records), ids=lambda path: path.name)
def test_real_files_merge_to_the_sum_of_their_changes(path):
    rng, base = random.Random(path.name), loads(path.read_bytes())
    base.records = base.records[:1500]
    _, first, uses = np.unique(base.records["position"][:, :2], axis=0, return_index=True, return_counts=True)
    single = first[uses == 1].tolist()
    chosen = rng.sample(single, min(len(single), 30))
    ours, theirs = (chosen[0::6], chosen[1::6], chosen[2::6]), (chosen[3::6], chosen[4::6], chosen[5::6])
    sides = (reshuffled(edited(base, *side), rng) for side in (ours, theirs))
    merged = merge(base, *sides)
    expected = edited(base, *(mine + yours for mine, yours in zip(ours, theirs, strict=True)))
    assert (shown(loads(dumps(merged.placements))), merged.conflicts) == (shown(expected), [])
    if len(set(base.records["id"].tolist())) == len(base.records):
        assert len(set(merged.placements.records["id"].tolist())) == len(expected.records)
