import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doo_support import DooError, Variant, check, dumps, from_json, loads, to_json
from tests.corpus import each_file
from tests.doo.samples import CASES, EXAMPLE, VARIANTS, as_doo, as_json, case, doodads, files, i32, patch, quick


def through_json(data):
    return dumps(from_json(to_json(loads(data))))


@each_file("doo", "units")
def test_real_files_come_back_byte_for_byte_and_raise_no_alarm(path):
    data = path.read_bytes()
    assert through_json(data) == data
    assert loads(data).variant.contents == {"doo": "doodads", "units": "units"}[path.parent.name]
    assert {problem.severity for problem in check(data)} <= {"info"}


@pytest.mark.parametrize("path", [*CASES, EXAMPLE], ids=lambda path: path.name)
def test_our_files_come_back_byte_for_byte(path):
    assert through_json(path.read_bytes()) == path.read_bytes()


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@quick(15)
@given(st.data())
def test_generated_files_come_back_byte_for_byte(variant, source):
    data = source.draw(files(variant))
    # Arbitrary bits can fit version 8 both with and without skins; the byte after the first scale then decides.
    if variant.version not in (8, 9) or variant.has_skins == (data[52] > 0xF):
        assert loads(data).variant == variant
    assert from_json(to_json(loads(data))) == loads(data)
    assert through_json(data) == data
    assert as_doo(as_json(data)) == data  # through another program's JSON library


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("v7", Variant("doodads", 7, 9, False)),
        ("v8-no-skin", Variant("doodads", 8, 11, False)),
        ("v8-skin", Variant("doodads", 8, 11, True)),
        ("v13", Variant("doodads", 13, 11, True)),
        ("units-not-doodads", Variant("units", 8, 11, True)),
    ],
)
def test_the_bytes_alone_tell_the_variant(name, variant):
    assert loads(case(name)).variant == variant


def test_a_skin_of_zero_bytes_is_still_a_skin():
    assert as_json(doodads({"skin": "\0\0\0\0", "itemTable": 0}))["doodads"][0]["skin"] == "\0\0\0\0"


def test_flags_that_look_like_a_letter_are_still_flags():
    assert as_json(doodads({"flags": ord("L")}, hasSkins=False))["doodads"][0]["flags"] == ord("L")


@pytest.mark.parametrize(
    ("rest", "key"), [(b"", "units"), (i32(0, 0), "doodads"), (i32(0, 1) + b"YCu2" + i32(0, 1, 2), "doodads")]
)
def test_with_no_records_the_length_tells_units_from_doodads(rest, key):
    data = b"W3do" + i32(8, 11, 0) + rest
    assert as_json(data)[key] == []
    assert "hasSkins is a guess" in as_json(data)["note"]
    assert through_json(data) == data


def test_random_float_bits_survive_as_positions_and_angles():
    placements = loads(case("v8-skin"))
    records = placements.records[:1].repeat(10_000)
    bits = np.random.default_rng(1).integers(0, 2**32, (len(records), 4), np.uint32)
    bits[0] = 0x15AE43FD  # 7.038531e-26, which goes astray if it is rounded to a float64 and then again
    records["position"], records["angle"] = bits[:, :3].view("<f4"), bits[:, 3].view("<f4")
    data = dumps(replace(placements, records=records))
    assert data[24:40] == bits[0].tobytes()
    assert through_json(data) == data


def test_moving_a_doodad_changes_only_its_position_bytes():
    data = case("v8-drops-and-special")
    document = as_json(data)
    document["doodads"][1]["position"][0] = 1000.5
    assert as_doo(document) == patch(data, 16 + 54 + 8, np.float32(1000.5).tobytes())


def test_records_can_be_changed_from_python():
    placements = loads(case("v8-drops-and-special"))
    placements.records = placements.records[placements.records["id"] != 0]
    placements.records["position"][:, 0] += 128
    moved = json.loads(to_json(loads(dumps(placements))))["doodads"]
    assert [(record["position"][0], "itemSets" in record) for record in moved] == [(320, True), (448, False)]
    assert placements != loads(case("v8-drops-and-special"))


@pytest.mark.parametrize("write", [dumps, to_json])
@pytest.mark.parametrize(
    "change",
    [
        {"variant": Variant("doodads", 8, 11, False)},
        {"variant": Variant("doodads", 10, 11, True)},
        {"records": []},
        {"special_version": 2**31},
    ],
)
def test_placements_that_fit_no_file_are_refused(write, change):
    with pytest.raises(DooError):
        write(replace(loads(case("v8-skin")), **change))


@pytest.mark.parametrize("cell", [[], b"", i32(1), i32(0, 0)])
def test_a_list_field_that_is_not_its_bytes_is_refused(cell):
    placements = loads(case("v8-skin"))
    placements.records["itemSets"][0] = cell
    with pytest.raises(DooError, match="itemSets"):
        dumps(placements)
