"""Small files for the tests. The generator spells the format out by itself, so that it checks the layouts."""

import json
import struct

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from doo_support import Variant, dumps, from_json, loads, to_json
from tests.corpus import ROOT

CASES = sorted((ROOT / "tests" / "cases").glob("*.doo"))
EXAMPLE = ROOT / "examples" / "war3map.doo"

VARIANTS = [
    Variant(contents, *form)
    for contents in ("doodads", "units")
    for form in [
        (6, 7, False),
        (7, 7, False),
        (7, 9, False),
        (7, 10, False),
        (8, 11, False),
        (8, 11, True),
        (8, 9, True),
        (13, 11, True),
        (13, 9, True),
    ]
] + [Variant("units", 9, 11, True)]


def quick(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


def case(name):
    return (ROOT / "tests" / "cases" / f"{name}.doo").read_bytes()


def as_json(data):
    def refuse(constant):
        raise AssertionError(f"{constant} is not strict JSON")

    return json.loads(to_json(loads(data)), parse_constant=refuse)


def as_doo(document):
    return dumps(from_json(json.dumps(document)))


def doodads(*records, **header):
    """A file of trees with these fields."""
    return as_doo({"doodads": [{"type": "LTlt"} | record for record in records], **header})


def patch(data, offset, new):
    return data[:offset] + new + data[offset + len(new) :]


def i32(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


def raw(size):
    return st.binary(min_size=size, max_size=size)


def joined(*parts):
    return st.tuples(*(part for part in parts if part is not None)).map(b"".join)


def listed(item, least=0):
    return st.lists(item, min_size=least, max_size=3).map(lambda items: i32(len(items)) + b"".join(items))


def files(variant):
    """Files with one to three records, in which every field holds arbitrary bits."""

    def when(condition, part):
        return part if condition else None

    version, subversion = variant.version, variant.subversion
    ids = st.sampled_from([b"LTlt", b"YiI2", b'"\\%s', b"null", b"\0\0\0\0"]) | raw(4)
    floats = st.sampled_from([0x80000000, 0x7FC00000, 0xFFC00000, 0x7F800001, 0xFF800000, 1, 0x7F7FFFFF])
    floats = floats.map(struct.Struct("<I").pack) | raw(4)
    pairs = listed(joined(ids, raw(4)))
    start = joined(ids, raw(4), *[floats] * 7, when(variant.has_skins, ids), when(version == 13, raw(4)), raw(1))
    end = joined(raw(4), when(version == 13, joined(floats, floats, listed(joined(raw(12), *[floats] * 6)))))
    header = st.just(b"W3do" + i32(version, subversion))
    if variant.contents == "doodads":
        middle = joined(
            when(version >= 7, raw(1)), when(version >= 8, joined(raw(4), listed(pairs))), when(version == 13, raw(4))
        )
        return joined(header, listed(joined(start, middle, end), 1), st.just(i32(0)) | raw(4), listed(raw(16)))
    random = st.one_of(
        st.just(i32(-1)),
        st.just(i32(0, 1)),
        joined(st.just(i32(0)), raw(4)),
        joined(st.just(i32(1)), raw(8)),
        joined(st.just(i32(2)), pairs),
    )
    middle = joined(
        raw(14),
        when(subversion >= 11, raw(4)),
        listed(pairs),
        raw(4),
        floats,
        raw(4),
        when(subversion >= 10, raw(12)),
        listed(joined(raw(4), ids)),
        listed(joined(ids, raw(8))),
        joined(random, raw(8)) if subversion >= 9 else pairs,
    )
    return joined(header, listed(joined(start, middle, end), 1))
