import pytest

from mdl_ls import MdlError
from mdl_ls.ops.retime import retime
from tests.markup import edited


def model(intervals, keys):
    sequences = " ".join(f'Anim "{n}" {{ Interval {{ {a}, {b} }}, }}' for n, (a, b) in enumerate(intervals))
    return f"Sequences {{ {sequences} }} GeosetAnim {{ Alpha {keys.count(':')} {{ Linear, {keys} }} }}"


def retimed(text, *arguments):
    return " ".join(edited(text, lambda model: retime(model, *arguments).edits).split())


@pytest.mark.parametrize(
    ("intervals", "keys", "wanted", "new_intervals", "new_keys"),
    [
        pytest.param(
            [(0, 10), (30, 40)], "0: 1., 5: 2, 30: 3,", (0, 0, 20),
            [(0, 20), (30, 40)], "0: 1., 10: 2, 30: 3,", id="room",
        ),
        pytest.param(
            [(0, 10), (15, 20), (90, 99)], "10: 1, 15: 2, 90: 3,", (0, 0, 20),
            [(0, 20), (25, 30), (90, 99)], "20: 1, 25: 2, 90: 3,", id="only what is overlapped moves",
        ),
        pytest.param(
            [(0, 100)], "0: 1, 1: 2, 99: 3, 100: 4,", (0, 0, 10), [(0, 10)], "0: 1, 1: 2, 9: 3, 10: 4,", id="collisions"
        ),
        pytest.param(
            [(0, 10), (10, 20)], "10: 1, 20: 2,", (0, 0, 5), [(0, 5), (10, 20)], "5: 1, 10: 1, 20: 2,", id="shared key"
        ),
        pytest.param(
            [(0, 10), (0, 10)], "5: 1,", (0, 0, 20), [(0, 20), (21, 31)], "10: 1, 26: 1,", id="shared interval"
        ),
        pytest.param(
            [(0, 10)], "10: 1, 15: 2, 21: 3,", (0, 0, 20), [(0, 20)], "20: 1, 21: 3, 22: 2,", id="unplayed keys"
        ),
        pytest.param(
            [(0, 10), (20, 30)], "0: 1, 20: 2,", (0, 50, 60), [(50, 60), (20, 30)], "20: 2, 50: 1,", id="past another"
        ),
        pytest.param(
            [(0, 10), (10, 110)], "11: 1,", (1, 10, 20), [(0, 10), (10, 20)], "11: 1,", id="not into a neighbour"
        ),
        pytest.param([(5, 5)], "5: 1,", (0, 5, 50), [(5, 50)], "5: 1,", id="no length"),
        pytest.param([(0, 10)], "GlobalSeqId 0, 5: 1,", (0, 0, 20), [(0, 20)], "GlobalSeqId 0, 5: 1,", id="global"),
    ],
)  # fmt: skip
def test_keys_follow_their_sequence(intervals, keys, wanted, new_intervals, new_keys):
    assert retimed(model(intervals, keys), *wanted) == model(new_intervals, new_keys)


@pytest.mark.parametrize(
    ("wanted", "reason"),
    [
        ((1, 20, 21), "`Alpha` of geoset animation 0 has 3 keys in this sequence, which need at least 2 ms"),
        ((1, 10, 30), 'would overlap the earlier sequence "0", which ends at 10'),
        ((1, 30, 30), "end after it starts"),
        ((0, -1, 5), "start at 0 or later"),
        ((0, 0, 2**31 - 5), "would run past"),
        ((0, 0, 10**30), "would run past"),
        ((2, 0, 5), "there is no sequence 2"),
        ((-1, 0, 5), "there is no sequence -1"),
    ],
)
def test_refusals(wanted, reason):
    with pytest.raises(MdlError, match=reason):
        retimed(model([(0, 10), (20, 30)], "20: 1, 25: 2, 30: 3,"), *wanted)
