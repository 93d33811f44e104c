import pytest

from doo_support import loads, script_notice
from tests.doo.samples import case, doodads

TREE, GATE = {"id": 1}, {"id": 2, "flags": 4, "position": [0, 0, "NaN"]}


def notice(old, new):
    return script_notice(loads(doodads(*old)), loads(doodads(*new)))


@pytest.mark.parametrize("new", [[TREE, GATE], [GATE, TREE], [GATE], [TREE | {"life": 5}, GATE], [TREE, GATE, {}]])
def test_changes_to_other_doodads_need_no_notice(new):
    assert notice([TREE, GATE], new) is None


@pytest.mark.parametrize(
    ("new", "number"),
    [
        ([TREE, GATE | {"angle": 0}], 2),
        ([TREE, GATE | {"itemSets": [[]]}], 2),
        ([TREE, GATE | {"flags": 6}], 2),
        ([TREE], 2),
        ([TREE | {"flags": 0}, GATE], 1),
        ([TREE, GATE, {"flags": 0}], 3),
    ],
)
def test_a_scripted_doodad_that_is_changed_removed_or_added_is_named(new, number):
    message = notice([TREE, GATE], new)
    assert f"1 doodad that the map script creates (id {number})" in message
    assert "until the script is regenerated" in message


def test_a_long_list_of_ids_is_cut_short():
    assert "40 doodads that the map script creates (ids 0, 1, 2, 3, 4, ...)" in notice([{"flags": 0}] * 40, [])


def test_units_get_no_notice():
    old, new = loads(case("units-not-doodads")), loads(case("units-not-doodads"))
    new.records["flags"] = 0
    assert script_notice(old, new) is None
