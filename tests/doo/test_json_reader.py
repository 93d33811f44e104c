import json
import re

import pytest

from doo_support import DooError, dumps, from_json, loads, to_json
from tests.doo.samples import as_doo, as_json, case, doodads


def refusal(text):
    with pytest.raises(DooError) as caught:
        from_json(text)
    assert str(caught.value).isascii() and str(caught.value).isprintable() and len(str(caught.value)) < 400
    return str(caught.value)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),  # what `>` writes in Windows PowerShell
        lambda text: text.replace("\n", "\r\n").rstrip(),
        lambda text: json.dumps(json.loads(text), sort_keys=True, indent="\t"),
        lambda text: text.replace(".0,", ",").replace('"life": 100', '"life": 1e2'),
        lambda text: text.replace("fixed height", "моя заметка").replace("{", '{"$schema": "x.json",', 1).encode(),
    ],
)
def test_json_as_people_save_it_gives_the_same_file(resave):
    data = case("v8-drops-and-special")
    assert dumps(from_json(resave(to_json(loads(data))))) == data


def test_minus_zero_keeps_its_sign_without_a_decimal_point():
    assert "[-0.0, 0.0, 0.0]" in to_json(from_json('{"doodads": [{"type": "LTlt", "position": [-0, 0, 0]}]}'))


def test_omitted_fields_get_defaults():
    assert as_json(doodads({})) == json.loads("""{
        "formatVersion": 1, "version": 8, "subversion": 11, "hasSkins": true, "specialDoodads": [],
        "doodads": [{"type": "LTlt", "variation": 0, "position": [0, 0, 0], "angle": 270, "scale": [1, 1, 1],
                     "flags": 2, "life": 100, "id": 0}]}""")
    unit = as_json(as_doo({"units": [{"type": "ngol"}]}))["units"][0]
    assert (unit["hitPoints"], unit["gold"], unit["random"]) == (-1, 12500, {"mode": 0, "level": 1, "itemClass": 0})


def test_changing_the_type_changes_the_look():
    document = as_json(case("v8-skin"))
    document["doodads"][0]["type"] = "ATtr"
    assert as_doo(document)[52:56] == b"ATtr"


@pytest.mark.parametrize(
    ("given", "ids"),
    [([None, 7, None, 3], [8, 7, 9, 3]), ([2**31 - 1, 0, None], [2**31 - 1, 0, 1]), ([-5, None], [-5, 0])],
)
def test_added_records_get_fresh_ids(given, ids):
    data = doodads(*({} if number is None else {"id": number} for number in given))
    assert [record["id"] for record in as_json(data)["doodads"]] == ids


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ('"life": 256', ".life must be a whole number from 0 to 255, not 256"),
        ('"life": true', ".life must be a whole number from 0 to 255, not true"),
        ('"life": 1.5', ".life must be a whole number from 0 to 255, not 1.5"),
        ('"life": "9"', '.life must be a whole number from 0 to 255, not "9"'),
        ('"life": null', ".life must be a whole number from 0 to 255, not null"),
        pytest.param('"variation": ' + "9" * 5000, ".variation must be a whole number", id="5000 digits"),
        ('"position": [1, 2]', ".position must be a list of 3 numbers, not a list of 2"),
        ('"position": [1, "2", 3]', '.position[1] must be a number, not "2"'),
        ('"position": [1, 2, false]', ".position[2] must be a number, not false"),
        ('"position": [1, 2, "0x3f800000"]', ".position[2] must be a number"),
        ('"scale": [1, 1, 1e39]', ".scale[2] is too large for a 32-bit float"),
        ('"angle": NaN', '.angle is not finite; if that is meant, write "NaN"'),
        ('"angle": 1e999', ".angle is not finite"),
        ('"skin": "LTl"', ".skin must be an id of four characters"),
        ('"skin": "LTl\\ud800"', '.skin must be an id in Latin letters and digits, not "LTl\\ud800"'),
        ('"skin": "L\u0422lt"', ".skin must be an id in Latin letters and digits"),
        ('"postion": 1', ' has the unknown key "postion"; did you mean "position"?'),
        ('"\\u001b[2J": 1', ' has the unknown key "\\u001b[2J"; the keys are angle, flags'),
        ('"life": 1, "life": 2', ' has the key "life" twice'),
        ('"roll": 0', ".roll cannot be stored in this file: it is only in version 13 and later"),
        ('"itemSets": [{}]', ".itemSets[0] must be a list, not an object"),
        ('"itemSets": [[], [{"item": "ratf"}, {"chance": 5}]]', ".itemSets[1][1].item is missing"),
    ],
)
def test_a_wrong_field_is_refused_with_its_record(members, message):
    first = '{"type": "LTlt", "itemSets": [[{"item": "ratf"}]]}'
    found = refusal(f'{{"doodads": [{first}, {{"type": "ATtr", "id": 41, {members}}}]}}')
    assert found.startswith("doodads[1]" + message)
    assert found.endswith('(in the record with type "ATtr" and id 41)')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Not valid JSON at line 1, column 1"),
        ('{"doodads": [ // trees\n]}', "line 1, column 15: Remove this comment"),
        ('{"doodads": [\n{"type": "LTlt"},\n]}', "line [23], column .*comma"),
        (b'{"note": "\xe9"}', "Not valid UTF-8 at byte 10"),
        pytest.param("[" * 200_000, "nested too deeply", id="deep"),
        (None, "Expected JSON text"),
        ("[]", 'must be an object with "doodads" or "units"'),
        ("{}", 'must have either "doodads" or "units"'),
        ('{"doodads": [], "units": []}', 'must have either "doodads" or "units"'),
        ('{"doodads": [], "doodads": []}', 'has the key "doodads" twice'),
        ('{"doodad": []}', 'did you mean "doodads"'),
        ('{"doodads": {}}', "^doodads must be a list"),
        ('{"doodads": [7]}', r"^doodads\[0\] must be an object, not 7"),
        ('{"doodads": [{}]}', r"^doodads\[0\].type is missing"),
        ('{"doodads": [], "incomplete": null}', "never written back"),
        ('{"formatVersion": 2, "novelty": 1}', "formatVersion 2, but this release reads only 1"),
        ('{"formatVersion": "1", "doodads": []}', '^formatVersion must be the number 1, not "1"'),
        ('{"version": "8", "doodads": []}', '^version must be 6, 7, 8, 13 or, for units, 9, not "8"'),
        ('{"doodads": [], "version": 9}', "^version must be 6, 7, 8, 13 or, for units, 9, not 9"),
        ('{"doodads": [], "version": 7, "hasSkins": true}', "^hasSkins must be false in version 7"),
        ('{"doodads": [], "hasSkins": 1}', "^hasSkins must be true or false"),
        ('{"doodads": [], "subversion": []}', "^subversion must be a whole number"),
        ('{"doodads": [], "trailingBytes": "abc"}', "^trailingBytes must be pairs of hex digits"),
        ('{"doodads": [{"type": "LTlt", "skin": "ATtr"}], "hasSkins": false}', "skin .* where hasSkins is true"),
        ('{"units": [], "specialDoodads": []}', "^specialDoodads cannot be stored"),
        ('{"units": [{"type": "uDNR", "random": {"mode": 3}}]}', r"^units\[0\].random.mode must be one of -1, 0"),
        ('{"units": [{"type": "uDNR", "random": {"group": 3}}]}', "random.group .* only for mode 1"),
        ('{"units": [{"type": "uDNR", "random": {"level": 8388608}}]}', "random.level .* to 8388607"),
    ],
)
def test_a_wrong_document_is_refused(text, message):
    assert re.search(message, refusal(text))
