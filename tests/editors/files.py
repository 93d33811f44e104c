"""The files that the editors are given, and waiting for what happens to them."""

import json
import os
import time

import doo_support
from tests.corpus import ROOT

TOOLS = ROOT / "build" / "tools"
NODE = TOOLS / "node" / "bin" / "node"
TORCH = (ROOT / "examples" / "torch.mdl").read_bytes()
MISTAKES = (ROOT / "examples" / "torch-with-mistakes.mdl").read_bytes()
TREES = (ROOT / "tests" / "cases" / "v8-skin.doo").read_bytes()
CYRILLIC = TORCH.replace(b'"Torch"', '"Факел"'.encode("cp1251"))
MARKDOWN = b"import Chart from './chart'\n\n# Notes\n"

PATIENCE = float(os.environ.get("EDITOR_PATIENCE", 90))
"""Seconds. Only a failing test waits this long."""


def until(condition, pause=time.sleep):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        pause(0.02)
    return value


def until_holds(path, expected):
    try:
        until(lambda: path.exists() and path.read_bytes() == expected)
    except AssertionError:
        assert path.read_bytes() == expected


def replaced(data, old, new):
    """With the first `old` replaced, which must be there."""
    assert old in data
    return data.replace(old, new, 1)


def place_of(text, marked, tab_size=1):
    """The line and column, from 1, of the `|` in a piece of the text."""
    text = text if isinstance(text, str) else text.decode()
    before = text[: text.index(marked.replace("|", "")) + marked.index("|")]
    return before.count("\n") + 1, len(before.rpartition("\n")[2].expandtabs(tab_size)) + 1


def as_json(placements):
    return doo_support.to_json(doo_support.loads(placements))


def with_life(life):
    """`TREES`, with this life for the first doodad."""
    content = json.loads(as_json(TREES))
    content["doodads"][0]["life"] = life
    data = doo_support.dumps(doo_support.from_json(json.dumps(content)))
    assert sum(old != new for old, new in zip(TREES, data, strict=True)) == 1
    return data


UNTIDY = replaced(TORCH, b"\tLifeSpan 0.6,", b"    LifeSpan   0.6,")
BAD_ID = replaced(TORCH, b"GlobalSeqId 0", b"GlobalSeqId 7")
