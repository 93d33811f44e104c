import json
import random

import numpy as np
import pytest

import doo_support
from mdl_ls.hosting.differences import shared_ends
from mdl_ls.hosting.dots import Dots
from tests.corpus import ROOT, each_file, seeds
from tests.markup import unmarked

SAMPLE = doo_support.to_json(doo_support.loads((ROOT / "examples" / "war3map.doo").read_bytes())).encode()


def seen(text):
    return Dots().of(text).records[["type", "x", "y"]].tolist()


@pytest.mark.parametrize(
    ("old", "new", "shared"),
    [(b"", b"ab", (0, 0)), (b"aa", b"aaa", (2, 0)), (b"abcd", b"aXd", (1, 1)), (b"ab", b"ab", (2, 0))],
)
def test_shared_ends_never_overlap(old, new, shared):
    assert shared_ends(old, new) == shared_ends(new, old) == shared


@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"separators": (",", ":"), "sort_keys": True}])
def test_the_layout_does_not_matter(layout):
    assert seen(json.dumps(json.loads(SAMPLE), **layout).encode()) == seen(SAMPLE)
    assert seen(SAMPLE)[3:] == [("LRrk", -320, 96), ("LTcr", 0, 256), ("YCu2", 34, 33)]


@pytest.mark.parametrize(
    "broken",
    [
        '{"type": "nfoo", "position": [1, , 0]},',
        '{"type": "nfoo", "position": [1, 2, 0]',
        '{"type": "nfoo, "position": [1, 2, 0]},',
        '{"type": "nfoo", "position": [1e300, 2, 0]},',
        '{"type": "nfoo", "position": [1], "random": {"mode": 2, "choices": [{"type": "hpea", "chance": 5}]}},',
        '{"type": "nfoo" "random": {"mode": 2, "choices": [{"type": "hpea", "chance": 5}]}},',
    ],
)
def test_a_half_typed_record_takes_no_other_with_it(broken):
    text = f'{{"units": [\n{{"type": "a}}{{a"}},\n{broken}\n{{"position": [3, 4, "0x7fc00000"], "type": "last"}}\n]}}'
    assert seen(text.encode()) == [("a}{a", 0, 0), ("last", 3, 4)]


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ('[$0\n {"type": "aaaa"},\n {"type": "bbbb"}]', None),
        ('[\n$0 {"type": "aaaa"},\n {"type": "bbbb"}]', 0),
        ('[\n {"type": "aaaa"},$0\n {"type": "bbbb"}]', 0),
        ('[\n {"type": "aaaa"}, $0{"type": "bbbb"}]', 1),
        ('[\n {"type": "aaaa"},\n {\n$0\n"type": "bbbb"}\n]', 1),
        ('[\n {"type": "aaaa"}\n$0]', None),
        ("[$0]", None),
    ],
)
def test_the_record_at_the_cursor(text, index):
    data, [(cursor, _)] = unmarked(text)
    assert Dots().of(data).at(cursor) == index


@pytest.mark.parametrize("seed", seeds(20))
def test_reading_only_what_changed_gives_the_same(seed):
    rng, dots = random.Random(seed), Dots().of(SAMPLE)
    for _ in range(30):
        start = rng.randrange(SAMPLE.index(b"[") + 1, len(SAMPLE))
        typed = rng.choice([b"", b"7", b"{", b"}", b'"', b"\n", SAMPLE.splitlines(keepends=True)[4]])
        for text in (SAMPLE[:start] + typed + SAMPLE[start + rng.choice([0, 1, 200]) :], SAMPLE):
            dots = dots.of(text)
            assert dots.records.tolist() == Dots().of(text).records.tolist()


@each_file("doo", "units")
def test_real_files_have_a_dot_for_each_record(path):
    placements = doo_support.salvage(path.read_bytes())
    records = Dots().of(doo_support.to_json(placements).encode()).records
    assert records["in_tiles"].sum() == len(placements.special_doodads)
    ordinary = records[~records["in_tiles"]]
    assert np.array_equal(np.column_stack([ordinary["x"], ordinary["y"]]), placements.records["position"][:, :2])
