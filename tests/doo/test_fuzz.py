"""Bad input raises DooError and nothing else; what is accepted loses nothing."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doo_support import DooError, check, dumps, from_json, loads, salvage, to_json
from tests.doo.samples import CASES, EXAMPLE, VARIANTS, as_json, files, i32, patch, quick

pytestmark = pytest.mark.filterwarnings("error")

HOSTILE = [None, True, -1, 0.5, 2**31, 10**400, 1e39, float("nan"), "", "NaN", "\ud800abc", [], [[]], {}, {"mode": []}]


def mutate(data, chance):
    at = chance.randrange(len(data) + 1)
    return chance.choice(
        [
            data[:at],
            data[:at] + data[at + chance.randrange(1, 9) :],
            data[:at] + chance.randbytes(chance.randrange(1, 9)) + data[at:],
            patch(data, at, chance.randbytes(1)),
            patch(data, at, i32(chance.choice([0, 1, 2, -1, 2**31 - 1, -(2**31), 0x7F800001]))),
            patch(data, 4, i32(chance.choice([6, 7, 8, 9, 13]), chance.randrange(6, 13))),
        ]
    )


def assert_refused_or_kept(data):
    has_error = any(problem.severity == "error" for problem in check(data))
    try:
        placements = salvage(data)
    except DooError:
        assert has_error
        return
    assert has_error == (placements.incomplete is not None) == ("incomplete" in json.loads(to_json(placements)))
    if not has_error:
        assert dumps(from_json(to_json(placements))) == data


def assert_refused_or_stable(text):
    try:
        placements = from_json(text)
    except DooError as error:
        assert str(error).isascii() and str(error).isprintable()
        return
    assert dumps(from_json(to_json(placements))) == dumps(placements)


def spoil(document, chance):
    """Replaces, removes or adds one member, at any depth."""
    containers = [document]
    for container in containers:
        members = container.values() if isinstance(container, dict) else container
        containers += [member for member in members if member and isinstance(member, dict | list)]
    container = chance.choice(containers)
    key = chance.choice(list(container) if isinstance(container, dict) else range(len(container)))
    if chance.random() < 0.15:
        del container[key]
    elif isinstance(container, dict) and chance.random() < 0.15:
        container[chance.choice(["\ud800", "skin", "mode", "units", "trailingBytes"])] = chance.choice(HOSTILE)
    else:
        container[key] = chance.choice(HOSTILE)
    return json.dumps(document)


@pytest.mark.parametrize("path", [*CASES, EXAMPLE], ids=lambda path: path.name)
def test_mutated_files_and_text(path):
    chance = random.Random(path.name)
    data = path.read_bytes()
    text = to_json(loads(data)).encode()
    for _ in range(60):
        assert_refused_or_kept(mutate(data, chance))
        assert_refused_or_stable(mutate(text, chance))


@quick(60)
@given(st.sampled_from(VARIANTS).flatmap(files), st.integers())
def test_mutated_files_and_hostile_values_in_every_variant(data, seed):
    chance = random.Random(seed)
    assert_refused_or_kept(mutate(data, chance))
    for _ in range(4):
        assert_refused_or_stable(spoil(as_json(data), chance))
