"""An MDX is checked without printing its rows. Nobody may be able to tell."""

import random
import re
from dataclasses import astuple

import pytest
from msgspec import structs

from mdl_ls import mdl_to_mdx, mdx
from mdl_ls.api.checking import check_data, check_text
from mdl_ls.api.formats import Format
from mdl_ls.api.settings import DEFAULTS
from mdl_ls.model import Model
from mdl_ls.rules import Checker
from mdl_ls.syntax import parse
from mdl_ls.syntax.leaves import Rows, Unprinted
from tests import generated
from tests.corpus import each_file, seeds
from tests.markup import TORCH
from tests.mdx.builder import VERSIONS, Everything
from tests.mdx.fuzz import damaged

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MESH = generated.model(geosets=2, vertices=60, bones=4, keys=5).decode()


def unprinted_in(tree):
    return [leaf for leaf in tree.leaves() if isinstance(leaf, Unprinted)]


def statements_in(tree):
    return [(type(leaf), structs.astuple(leaf)) for leaf in tree.leaves() if not isinstance(leaf, Rows)]


def findings_as_for_the_view(data):
    text, tree = mdx.decode(data), mdx.unprinted_tree(data)
    assert tree.to_bytes() == text
    assert statements_in(tree) == statements_in(parse(text))
    assert all(len(rows.text) <= rows.room and rows.text.count(b"\n") == rows.line_ends for rows in unprinted_in(tree))
    settings = DEFAULTS.with_flags(("all",), (), None)
    found = check_data(data, Format.MDX, settings, detailed=True).findings
    expected = check_text(text, settings.for_mdx(), None, None, detailed=True, name_blocks=True).findings
    assert list(map(astuple, found)) == list(map(astuple, expected))
    return found


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("seed", seeds(2))
def test_every_field(version, seed):
    assert findings_as_for_the_view(Everything(random.Random(version + seed), version, animated=0.5).data)


@each_file("mdx")
def test_real_files(path):
    if not mdx.salvage(data := path.read_bytes()).losses:
        findings_as_for_the_view(data)


@pytest.mark.parametrize(
    ("faces", "code"),
    [
        ("999, " + "1, " * 28 + "2", "face-index"),
        ("1, " * 20 + "999, " + "1, " * 8 + "2", "face-index"),
        ("1, " * 29 + "999", "face-index"),
        ("1, " * 30 + "2", "face-count"),
    ],
)
def test_a_place_in_a_long_list(faces, code):
    before, _, rest = MESH.partition("Triangles {")
    text = f"{before}Triangles {{ {{ {faces} }}{rest.partition('}')[2]}"
    assert code in [finding.code for finding in findings_as_for_the_view(mdl_to_mdx(text.encode()))]


def test_a_table_with_a_nan_is_printed():
    text = re.sub(r"(PivotPoints \d+ {\s+{ )[^,]+", r"\1nan", TORCH)
    assert "non-finite-number" in [finding.code for finding in findings_as_for_the_view(mdl_to_mdx(text.encode()))]


@pytest.mark.parametrize("seed", seeds(10))
def test_the_leaves_of_any_bytes_are_those_that_the_parser_would_make(seed):
    chance = random.Random(seed)
    sound = Everything(chance, chance.choice(VERSIONS), animated=0.2).data
    trees = [mdx.unprinted_tree(damaged(chance, sound)) for _ in range(40)]
    assert any(trees)
    for tree in filter(None, trees):
        assert statements_in(tree) == statements_in(parse(tree.to_bytes()))


def test_no_rule_reads_the_text_of_a_sound_mesh():
    tree = mdx.unprinted_tree(mdl_to_mdx(MESH.encode()))
    Checker().check(Model(tree))
    tables = [rows for rows in unprinted_in(tree) if not rows.shape.keyed]
    assert tables and not any("text" in rows.memo for rows in tables)
