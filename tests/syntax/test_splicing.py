import random

import pytest

from mdl_ls import edits
from mdl_ls.syntax import parse
from mdl_ls.syntax.segments import offsets_of
from mdl_ls.syntax.splicing import Splice, spliced
from tests import generated
from tests.corpus import seeds
from tests.mutations import random_edit
from tests.syntax.test_properties import SAMPLES
from tests.trees import structure


def of_whole_leaves(rng, tree):
    """Unlike random bytes, these mostly leave a sound text."""
    leaves = list(tree.leaves())
    offsets, index = offsets_of(leaves), rng.randrange(len(leaves))
    text = rng.choice([b"", b" ", b" // c", b"/* c */", b"\n", rng.choice(leaves).text, leaves[index].text])
    return offsets[index], offsets[index + rng.randrange(2)], text


@pytest.mark.parametrize("seed", seeds(14))
def test_many_changes_at_once_give_what_a_parse_would(seed, small_chunks):
    rng, compared = random.Random(seed), 0
    tree = parse([*SAMPLES, generated.model(vertices=150, keys=50)][seed % 7])
    for _ in range(100):
        data, splices = tree.to_bytes(), []
        made = [rng.choice([random_edit(rng, data), of_whole_leaves(rng, tree)]) for _ in range(rng.randint(1, 3))]
        for start, end, text in sorted(made):
            if not splices or start >= splices[-1].end:
                splices.append(Splice(start, end, text))
        if new := spliced(tree, splices):
            assert new.to_bytes() == edits.apply(data, splices)
            assert structure(new) == structure(parse(new.to_bytes()))
            tree, compared = new, compared + 1
    assert compared > 10


def test_closing_a_comment_far_from_its_start_takes_a_parse():
    data = generated.model(bones=9).replace(b"Geoset {", b"/* Geoset {", 1)
    end = data.rindex(b"ObjectId")
    assert spliced(parse(data), [Splice(end, end, b"// */\n")]) is None
