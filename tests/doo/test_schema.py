import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from doo_support import DooError, json_schema, salvage, to_json
from tests.doo.samples import VARIANTS, as_doo, as_json, case, files, quick

VALIDATOR = Draft7Validator(json_schema())


def test_the_schema_is_valid_and_describes_every_key():
    Draft7Validator.check_schema(json.loads(json.dumps(json_schema())))

    def properties(node):
        if isinstance(node, dict):
            yield from node.get("properties", {}).items()
            node = list(node.values())
        for child in node if isinstance(node, list) else []:
            yield from properties(child)

    found = list(properties(json_schema()))
    assert {"doodads", "chance", "damping", "itemClass"} <= {name for name, _ in found}
    assert [name for name, schema in found if not schema.get("description")] == []


@quick(40)
@given(st.sampled_from(VARIANTS).flatmap(files))
def test_what_we_write_is_valid(data):
    VALIDATOR.validate(as_json(data))


@pytest.mark.parametrize("data", [case("v7")[:70], case("v7") + b"\xff"], ids=["cut", "padded"])
def test_damaged_files_and_diffs_are_valid(data):
    VALIDATOR.validate(json.loads(to_json(salvage(data), for_diff=True)))


@pytest.mark.parametrize(
    "document",
    [
        {},
        {"doodads": [{}]},
        {"doodads": [{"type": "LTl"}]},
        {"doodads": [{"type": "LTlt", "life": 256}]},
        {"doodads": [{"type": "LTlt", "angle": "nan"}]},
        {"doodads": [{"type": "LTlt", "owner": 0}]},
        {"units": [{"type": "uDNR", "random": {"mode": 1, "level": 1}}]},
        {"units": [], "specialDoodads": []},
    ],
)
def test_the_schema_and_the_reader_refuse_alike(document):
    assert not VALIDATOR.is_valid(document)
    with pytest.raises(DooError):
        as_doo(document)
