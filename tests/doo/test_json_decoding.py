"""What a quick JSON library would lose without a word, and that reading in batches changes nothing."""

import json
import random
import tracemalloc

import numpy as np
import pytest

from doo_support import DooError, dumps, from_json, json_decoding


@pytest.mark.parametrize("note", ["", r"\u0022\u0022", r"\"\""])
def test_a_repeated_key_is_refused_whatever_quotes_the_strings_hold(note):
    with pytest.raises(DooError, match='"life" twice'):
        from_json(f'{{"doodads": [{{"type": "LTlt", "life": 1, "life": 2, "note": "{note}"}}]}}')


def test_a_whole_zero_keeps_its_sign():
    position = from_json('{"doodads": [{"type": "LTlt", "position": [-0, 0, -0.0]}]}').records["position"][0]
    assert np.signbit(position).tolist() == [True, False, True]


def test_a_repeated_list_is_refused():
    with pytest.raises(DooError, match='"doodads" twice'):
        from_json('{"doodads": [{"type": "LTlt"}], "doodads": []}')


def test_bytes_that_are_not_utf_8_are_refused_at_their_place():
    with pytest.raises(DooError, match="Not valid UTF-8 at byte 39"):
        from_json(b'{"doodads": [{"type": "LTlt", "note": "\xff"}]}')


def forest(count):
    return [{"type": "LTlt", "position": [index, 0.5, 0], "id": index} for index in range(count)]


def test_a_late_record_is_counted_from_the_start_of_its_list():
    records = forest(3000)
    del records[2500]["id"]
    assert from_json(json.dumps({"doodads": records})).records["id"][2499:2502].tolist() == [2499, 3000, 2501]
    records[2900]["life"] = 300
    with pytest.raises(DooError, match=r'doodads\[2900\].life .*type "LTlt" and id 2900'):
        from_json(json.dumps({"doodads": records}))


def test_memory_stays_within_a_few_times_the_text():
    text = json.dumps({"doodads": forest(20_000)})
    from_json('{"doodads": []}')  # For its imports.
    tracemalloc.start()
    from_json(text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 6 * len(text)


def outcome(text):
    try:
        return dumps(from_json(text))
    except DooError as error:
        return str(error)


def test_a_damaged_text_has_the_outcome_that_the_careful_reader_gives(monkeypatch):
    rng, sound = random.Random(1), json.dumps({"version": 8, "doodads": forest(3), "specialDoodads": []})
    pieces = [*'",:[]{}-0.e\\ \n\té\ufeff', "", "-0", "1e999", "NaN", "null", '"id": 1,', '"doodads": 1,', "\\ud800"]
    places = (rng.randrange(len(sound)) for _ in range(2000))
    texts = [sound[:at] + rng.choice(pieces) + sound[at + rng.randrange(3) :] for at in places]
    quick = list(map(outcome, texts))
    monkeypatch.setattr(json_decoding, "_members", lambda _: None)
    assert quick == list(map(outcome, texts))
