"""What a quick JSON library would lose without a word."""

import numpy as np
import pytest

from doo_support import DooError, from_json


@pytest.mark.parametrize("note", ["", r"\u0022\u0022", r"\"\""])
def test_a_repeated_key_is_refused_whatever_quotes_the_strings_hold(note):
    with pytest.raises(DooError, match='"life" twice'):
        from_json(f'{{"doodads": [{{"type": "LTlt", "life": 1, "life": 2, "note": "{note}"}}]}}')


def test_a_whole_zero_keeps_its_sign():
    position = from_json('{"doodads": [{"type": "LTlt", "position": [-0, 0, -0.0]}]}').records["position"][0]
    assert np.signbit(position).tolist() == [True, False, True]
