import random

import numpy as np
import pytest

from mdl_ls.api.analysis import Analysis
from mdl_ls.model.tables import decoding
from mdl_ls.syntax import Rows, parse
from tests import generated
from tests.corpus import each_file
from tests.markup import CASES, TORCH
from tests.mutations import mutated, random_edit
from tests.trees import findings, structure

SAMPLES = [
    TORCH.encode(),
    TORCH.replace("\n", "\r\n").encode(),
    TORCH.replace("\t", "").replace(",\n", ", ").encode(),
    (CASES / "v1100-game-dialect.mdl").read_bytes(),
    generated.model(vertices=20, tangents=True),
    TORCH.replace(",\n", ", // a, }: b\n").encode(),
]


def all_numbers(tree, decode):
    return np.concatenate([[], *(decode(leaf) for leaf in tree.leaves() if isinstance(leaf, Rows))]).tobytes()


def assert_paths_agree(data):
    quick, by_tokens = parse(data), parse(data, quick=False)
    assert quick.to_bytes() == by_tokens.to_bytes() == data
    assert structure(quick) == structure(by_tokens)
    assert all_numbers(quick, decoding.exact_numbers) == all_numbers(by_tokens, decoding.numbers)
    assert findings(*Analysis().check(quick)) == findings(*Analysis().check(by_tokens))


def assert_edits_match_fresh_parses(rng, data, edits):
    tree, analysis = parse(data), Analysis()
    undo = []
    for _ in range(edits):
        # Undoing keeps the text close to a sound model, where most checks have something to say.
        if undo and rng.random() < 0.45:
            start, end, text = undo.pop()
        else:
            start, end, text = random_edit(rng, data)
            undo.append((start, start + len(text), data[start:end]))
        tree, data = tree.edit(start, end, text), data[:start] + text + data[end:]
        fresh = parse(data)
        assert tree.to_bytes() == data
        assert structure(tree) == structure(fresh)
        assert findings(*analysis.check(tree)) == findings(*Analysis().check(fresh))


@pytest.mark.parametrize("seed", range(20))
def test_bulk_and_token_paths_agree(seed, small_chunks):
    rng = random.Random(seed)
    for _ in range(10):
        assert_paths_agree(mutated(rng, rng.choice(SAMPLES), rng.randint(0, 4)))


@pytest.mark.parametrize(
    "row",
    [
        "{ .5, +1, 1. },",
        "{ 007, -0, 1e-005 },",
        "{ 1e999, 340282346638528859811704183484516925440, -0.0 },",
        "{ 1, 2, }3,",
        "1{ , 2, 3 },",
        "{ 1 2, 3, 4 },",
        "{ 1, 2, 3-4 },",
        "[ 1, 2, 3 ],",
        "{ 1, 2, e },",
        "{ 1, 2, 3 }, // c",
        "{ nan, -1.#IND00, Infinity },",
    ],
)
def test_rows_that_json_reads_differently(row):
    assert_paths_agree(f"PivotPoints 3 {{\n{{ 1, 2, 3 }},\n{row}\n{{ 1, 2, 3 }},\n}}".encode())


@pytest.mark.parametrize("slip", [b" ", b"5", b"e"])
def test_a_slip_anywhere_in_a_key_with_vectors_for_tangents(slip):
    key = b" 5: { 1, 2 }, InTan { 1, 2 }, OutTan { 1, 2 },"
    for at in range(len(key)):
        assert_paths_agree(b"Bone { Scaling 3 {%b } }" % (key + key[:at] + slip + key[at:] + key))


@pytest.mark.parametrize("tangent", ["In Tan 1,", "In5Tan 1,", "5 InTan ,", "InTan1,", "inTan 1,", "// c\nInTan 1,"])
def test_tangents_that_json_reads_differently(tangent):
    assert_paths_agree(f"GeosetAnim {{ Alpha 2 {{ 0: 1, InTan 1, OutTan 1, 5: 1, {tangent} OutTan 1, }} }}".encode())


@pytest.mark.parametrize("seed", range(24))
def test_any_edits_give_the_same_tree_and_findings_as_a_fresh_parse(seed, small_chunks):
    assert_edits_match_fresh_parses(random.Random(seed), SAMPLES[seed % len(SAMPLES)], 40)


def test_closing_a_comment_far_from_its_start():
    data = generated.model(vertices=500).replace(b"Geoset {", b"/* Geoset {", 1)
    end = data.index(b'Bone "')
    assert structure(parse(data).edit(end, end, b"*/")) == structure(parse(data[:end] + b"*/" + data[end:]))


@pytest.mark.parametrize("typed", [b"1", b"{", b'"', b"//", b"}"])
@pytest.mark.parametrize("after", [b"Normals", b"Triangles", b"Rotation"])
def test_a_keystroke_reparses_little(typed, after):
    data = generated.model(geosets=1, vertices=30_000, bones=20, keys=20)
    tree, offset = parse(data), data.index(b", ", data.index(after) + (200 if after == b"Rotation" else 200_000))
    if typed in (b'"', b"//") and after == b"Triangles":
        offset = data.index(b" }", offset) - 100  # These take the rest of the line with them.
    old = set(tree.leaves())
    assert sum(len(leaf.text) for leaf in tree.edit(offset, offset, typed).leaves() if leaf not in old) < 150_000


@each_file("mdl", "fixtures")
def test_real_files_print_back_exactly(path):
    data = path.read_bytes()
    assert parse(data).to_bytes() == data
    if len(data) < 40_000:
        assert_paths_agree(data)


def test_a_report_on_the_whole_model_moves_to_a_header_that_is_pasted_above():
    tree, analysis = parse(b'Version { FormatVersion 800, } PivotPoints 0 { } Model "a" { }'), Analysis()
    analysis.check(tree)
    tree = tree.edit(0, 0, b'Model "b" { } ')
    assert "no-textures" in str(findings(*analysis.check(tree)))
    assert findings(*analysis.check(tree)) == findings(*Analysis().check(parse(tree.to_bytes())))
