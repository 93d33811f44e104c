import json
import math
import struct

import pytest

from doo_support import DooError, from_json, loads, to_json
from tests.doo.samples import as_doo, as_json, case, doodads, i32, patch

X, ANGLE = 24, 36  # offsets in the first record

TEXT = """\
{
  "formatVersion": 1, "version": 8, "subversion": 11, "hasSkins": true,
  "doodads": [
    {"type": "LTlt", "variation": 3, "position": [128.0, -64.0, 0.0], "angle": 270.0, "scale": [1.0, 1.0, 1.0], \
"flags": 2, "life": 100, "id": 7},
    {"type": "LTcr", "skin": "LTbr", "variation": 0, "position": [0.0, -0.0, "NaN"], "angle": 90.0, \
"scale": [1.0, 1.0, 1.0], "flags": 4, "life": 100, "itemSets": [[{"item": "YiI2", "chance": 60, \
"note": "random permanent item, level 2"}]], "id": 8, "note": "created by the map script; fixed height"}
  ],
  "specialDoodads": [
    {"type": "YCu2", "variation": 0, "position": [34, 33]}
  ]
}
"""


def test_the_form_that_users_store():
    assert to_json(from_json(TEXT)) == TEXT


@pytest.mark.parametrize(
    ("bits", "shown"),
    [
        (0x3DCCCCCD, "0.1"),
        (0x3F800001, "1.0000001"),
        (0x80000000, "-0.0"),
        (0x00000001, "1e-45"),
        (0x7FC00000, '"NaN"'),
        (0x7F800000, '"Infinity"'),
        (0xFF800000, '"-Infinity"'),
        (0xFFC00000, '"0xffc00000"'),
        (0x7F800001, '"0x7f800001"'),
    ],
)
def test_floats_are_the_shortest_text_that_keeps_their_bits(bits, shown):
    assert f'"position": [{shown}, ' in to_json(loads(patch(case("v7"), X, struct.pack("<I", bits))))


@pytest.mark.parametrize(
    ("radians", "degrees"), [(4.712389, 270), (-1.5707964, -90), (1, 57.29578), (2.5 * math.pi, 450)]
)
def test_angles_are_degrees(radians, degrees):
    assert as_json(patch(case("v7"), ANGLE, struct.pack("<f", radians)))["doodads"][0]["angle"] == degrees


def test_a_typed_angle_is_shown_as_typed():
    angles = [hundredths / 100 for hundredths in range(0, 36000, 7)]
    shown = as_json(doodads(*({"angle": angle} for angle in angles)))["doodads"]
    assert [record["angle"] for record in shown] == angles


def test_odd_bytes_in_an_id_are_escaped():
    assert r'"type": "\u001b\u00ff\"\u0000"' in to_json(loads(patch(case("v7"), 16, b'\x1b\xff"\0')))


@pytest.mark.parametrize(
    ("flags", "note"),
    [
        (2, None),
        (0, "created by the map script"),
        (7, "outside the playable area; fixed height"),
        (0x8A, "uses model axes; unknown bits 0x80"),
    ],
)
def test_flags_are_the_raw_byte_with_a_note(flags, note):
    record = as_json(doodads({"flags": flags}))["doodads"][0]
    assert (record["flags"], record.get("note")) == (flags, note)


@pytest.mark.parametrize(
    ("item", "note"),
    [("YjI0", "random charged item, level 0"), ("YYI/", "random item of any class, any level"), ("YzI1", None)],
)
def test_random_items_have_a_note(item, note):
    assert as_json(doodads({"itemSets": [[{"item": item}]]}))["doodads"][0]["itemSets"][0][0].get("note") == note


def test_values_that_other_tools_lose_are_shown_as_stored():
    first, second, _ = as_json(case("v8-drops-and-special"))["doodads"]
    assert (first["itemTable"], second["life"]) == (0, 0)
    assert second["itemSets"] == [[{"item": "phea", "chance": 30}, {"item": "phea", "chance": 20}], []]


def test_each_field_of_a_version_13_unit_comes_from_its_own_bytes():
    data = b"".join(
        [
            b"W3do" + i32(13, 11, 1) + b"Hpal" + struct.pack("<i7f", 1, 2, 3, 4, 0, 5, 6, 7) + b"Hmkg" + i32(8),
            struct.pack("<BHI", 3, 24, 1) + i32(50, 60, 9, 0, 700) + struct.pack("<f", -2) + i32(10, 11, 12, 13),
            i32(1, 5) + b"ratf" + i32(1) + b"AHhb" + i32(1, 3) + i32(0) + b"\xff\xff\xff\x04" + i32(14, 15, 16),
            struct.pack("<2f3i4B6f", 3.1415927, 1.5707964, 1, 17, 1, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27),
        ]
    )
    assert as_json(data)["units"] == json.loads("""[{
        "type": "Hpal", "skin": "Hmkg", "variation": 1, "position": [2, 3, 4], "angle": 0, "scale": [5, 6, 7],
        "groupId": 8, "flags": 3, "owner": 24, "uprooted": 1, "hitPoints": 50, "mana": 60, "itemTable": 9,
        "gold": 700, "targetAcquisition": -2, "heroLevel": 10, "strength": 11, "agility": 12, "intelligence": 13,
        "inventory": [{"slot": 5, "item": "ratf"}], "abilities": [{"ability": "AHhb", "autocast": 1, "level": 3}],
        "random": {"mode": 0, "level": -1, "itemClass": 4}, "playerColour": 14, "waygate": 15, "id": 16,
        "roll": 180, "pitch": 90,
        "lights": [{"index": 17, "castsShadows": 1, "colour": [18, 19, 20, 21], "intensity": 22, "shadowStart": 23,
                    "shadowEnd": 24, "quadraticFalloff": 25, "linearFalloff": 26, "damping": 27}]
    }]""")
    assert as_doo(as_json(data)) == data


def test_for_diff_hides_order_and_ids_and_is_never_written_back():
    def for_diff(*places):
        return to_json(loads(doodads(*({"position": [x, 0, 0]} for x in places))), for_diff=True)

    assert for_diff(1, 2, 3) == for_diff(3, 1, 2) != for_diff(1, 2, 4)
    assert len(json.loads(for_diff(1, 1))["doodads"]) == 2
    with pytest.raises(DooError, match="incomplete"):
        from_json(for_diff(1))
