import json
import tracemalloc

import pytest

from doo_support import CHECKS, DooError, check, dumps, from_json, loads, salvage, to_json
from tests.corpus import each_file
from tests.doo.samples import CASES, VARIANTS, as_doo, as_json, case, doodads, i32, patch


def findings(data, *severities):
    return [(problem.code, problem.offset) for problem in check(data) if problem.severity in severities]


@pytest.mark.parametrize(
    ("data", "code", "message"),
    [
        (b"", "doo-signature", "at byte 0, but the file is empty"),
        (b"\x1b[2J", "doo-signature", r'starts with "\u001b[2J"'),
        (b"HM3W" + bytes(600), "doo-signature", "This is a whole map"),
        ("W3do", "doo-signature", "not str"),
        (b"W3do" + i32(12, 11, 0), "doo-version", "Unknown version 12 at byte 4"),
        (patch(case("v8-skin"), 4, i32(9)), "doo-version", "Unknown version 9"),
        (b"W3do\x08", "doo-truncated", "ends at byte 5, inside its header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_with_nothing_to_show(data, code, message):
    (problem,) = check(data)
    assert (problem.code, problem.severity) == (code, "error")
    assert message in problem.message
    for read in (loads, salvage):
        with pytest.raises(DooError) as caught:
            read(data)
        assert str(caught.value) == problem.message


@pytest.mark.parametrize(
    ("damage", "kept", "offset", "place"),
    [
        (lambda data: data[:80], 1, 78, "doodads[1].position: the file ends too early (read 1 of the 3 announced"),
        (lambda data: data[:-1], 3, 218, "specialDoodads[0].position"),
        (lambda data: patch(data, 12, i32(-1)), 0, 12, "doodads: the count is negative (-1)"),
        (lambda data: patch(data, 12, i32(2**31 - 1)), 3, 226, "doodads[3].scale: the file ends"),
        (lambda data: patch(data, 116, i32(2**31 - 1)), 1, 116, "doodads[1].itemSets: a count of 2,147,483,647"),
        (lambda data: patch(data, 120, i32(-2)), 1, 120, "doodads[1].itemSets[0]: the count is negative"),
        (lambda data: patch(data, 206, i32(2**31 - 1)), 3, 226, "specialDoodads[1].type"),
    ],
)
def test_damage_is_located_and_the_records_before_it_are_shown(damage, kept, offset, place):
    whole = case("v8-drops-and-special")
    data = damage(whole)
    with pytest.raises(DooError) as caught:
        loads(data)
    assert place in str(caught.value)
    ((code, found),) = findings(data, "error")
    assert code == "doo-truncated"
    assert found == offset
    assert f"at byte {offset}," in str(caught.value)

    tracemalloc.start()
    placements = salvage(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
    shown = json.loads(to_json(placements))
    assert shown["incomplete"] == placements.incomplete == str(caught.value)
    assert shown["doodads"] == as_json(whole)["doodads"][:kept]
    with pytest.raises(DooError, match="never written"):
        dumps(placements)
    with pytest.raises(DooError, match="never written"):
        from_json(to_json(placements))


def test_an_unknown_random_mode_is_damage():
    with pytest.raises(DooError, match=r"byte 111, in units\[0\].random: the mode is 3"):
        loads(patch(case("units-not-doodads"), 111, i32(3)))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_a_file_cut_anywhere_is_an_error(path):
    data = path.read_bytes()
    assert [size for size in range(len(data)) if not findings(data[:size], "error")] == []


def test_a_file_with_skins_that_lost_four_bytes_is_not_taken_for_one_without():
    assert findings(doodads({"itemTable": 0})[:-4], "error") == [("doo-truncated", 74)]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_damage_and_extra_bytes_do_not_hide_the_variant(variant):
    header = {"version": variant.version, "subversion": variant.subversion, "hasSkins": variant.has_skins}
    for count in (1, 2, 30):
        data = as_doo({variant.contents: [{"type": "Hpal"}] * count, **header})
        for extra in (b"\n", bytes(3), bytes(100), b"protected by someone"):
            placements = loads(data + extra)
            assert (placements.variant, placements.trailing_bytes) == (variant, extra)
        if count > 1:
            assert salvage(data[:-9]).variant == variant


@each_file("doo", "units")
def test_real_files_keep_their_variant_when_cut_or_padded(path):
    data = path.read_bytes()
    whole = loads(data)
    padded = loads(data + b"\r\n")
    assert (padded.variant, padded.trailing_bytes) == (whole.variant, b"\r\n")
    if len(whole.records) > 3:
        cut = salvage(data[: len(data) // 2 + 1])
        assert (cut.variant, bool(cut.incomplete)) == (whole.variant, True)


def test_trailing_bytes_are_reported_and_kept():
    data = case("v7") + b"\0\xff!"
    assert findings(data, "error", "warning") == [("doo-trailing-bytes", len(data) - 3)]
    assert check(data)[0].message.startswith("3 bytes after the end")
    assert as_json(data)["trailingBytes"] == "00ff21"
    assert as_doo(as_json(data)) == data


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("v7", []),
        ("v13", []),
        ("v8-skin", [("doo-layout", "with skin ids")]),
        ("v8-no-skin", [("doo-layout", "without skin ids")]),
        ("units-not-doodads", [("doo-is-units", "units"), ("doo-layout", "with skin ids")]),
    ],
)
def test_the_variant_is_reported(name, expected):
    for problem, (code, words) in zip(check(case(name)), expected, strict=True):
        assert (problem.code, problem.severity) == (code, CHECKS[code].severity)
        assert words in problem.message


def test_each_kind_of_odd_value_is_reported_once_at_its_first_field():
    def drops(*chances):
        return [{"item": "ratf", "chance": chance} for chance in chances]

    data = doodads(
        {"id": 1, "itemSets": [drops(100), drops(60, 40)]},
        {"id": 2, "position": [0, 0, "NaN"], "itemSets": [[], drops(2**31 - 1, 1)]},
        {"id": 1, "position": ["Infinity", 0, 0]},
    )
    position, chances, repeated = (problem for problem in check(data) if problem.code == "doo-odd-value")
    assert position.message.startswith("doodads[1].position holds NaN") and "1 more record" in position.message
    assert chances.message.startswith("doodads[1].itemSets has a set") and "more record" not in chances.message
    assert repeated.message.startswith("doodads[2].id repeats")
    assert (position.offset, chances.offset, repeated.offset) == (110, 148, 230)


def test_a_non_finite_number_in_a_light_is_reported():
    (problem,) = check(doodads({"lights": [{}]}, {"lights": [{}, {"damping": "NaN"}]}, version=13))
    assert problem.message.startswith("doodads[1].lights holds NaN")
