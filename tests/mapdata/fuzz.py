"""Damaged map data for the fuzzer, and what must hold of it."""

import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import mdl_ls
from mdl_ls.api.assets.placed_types import type_names
from mdl_ls.mapdata.imports import read_imports
from mdl_ls.mapdata.info import read_info
from mdl_ls.mapdata.objects import DOODAD, UNIT, read_objects
from mdl_ls.mapdata.strings import read_strings
from tests.doo.test_fuzz import mutate
from tests.mapdata import builder

_OBJECTS = {
    "hfoo": {"umdl": "a.mdl", "uhpm": 5, "ushb": "a"},
    "D000:LRrk": {
        "dnam": "TRIGSTR_1",
        "unam": "|cff00ff00A|r",
        "dfil": "x\\Rock",
        "atat": "a.mdl, .mdl,b",
        "usca": 1.5,
    },
}
_NAMES = ("war3map.w3u", "war3map.w3d", "war3map.imp", "war3map.wts", "war3map.w3i", "war3map.j", "a.slk", "a.pkb")


@cache
def _samples():
    return [
        *(builder.objects(suffix, _OBJECTS, version) for suffix in (".w3u", ".w3d") for version in (1, 2, 3)),
        builder.imports("a.mdx", "x\\Rock0.mdx"),
        builder.strings({1: "One", 2: "a.mdl"}),
        *(builder.info(version, (1, 32), "Load.mdx") for version in (25, 31, 39)),
    ]


def damaged_map_data(rng):
    data = rng.choice(_samples())
    for _ in range(rng.choice([1, 1, 2])):
        data = mutate(data, rng)
    return data


def assert_readers_hold(data, _rng):
    for kind in (UNIT, DOODAD):
        with suppress(mdl_ls.MdlError):
            for each in read_objects(data, kind):
                assert all(data[text.offset :].startswith(text.value + b"\0") for text in each.texts)
    for read in (read_info, lambda data: list(read_strings(data)), lambda data: list(read_imports(data))):
        try:
            read(data)
        except mdl_ls.MdlError as error:
            assert 0 <= error.offset <= len(data)


def assert_map_is_checked(data, _rng):
    """With these bytes as each file that is read."""
    with TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always", UserWarning)
        files = dict.fromkeys(_NAMES, data) | {"war3map.doo": builder.placements("D000"), "spare.blp": b""}
        root = builder.write_map(Path(folder), files)
        findings = mdl_ls.check_path(root)
        assert all(finding.message.isprintable() for finding in findings)
        assert "unused-import" in [finding.code for finding in findings]
        [spare] = [asset for asset in mdl_ls.assets(root) if asset.path == "spare.blp"]
        assert spare.unused != any("known to be unused" in str(notice.message) for notice in notices)
        assert type_names(root / "war3map.doo")
