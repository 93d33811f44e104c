import pytest

import doo_support
from tests.markup import unmarked


def with_record(members):
    return '{"hasSkins": false, "doodads": [\n{"type": "LTlt", "id": 4},\n' + members + "\n]}"


@pytest.mark.parametrize(
    ("marked", "code", "words"),
    [
        (with_record('{"type": "LTlt", «"id": 4»}'), "doo-odd-value", "repeats the id"),
        (with_record('{"type": "LTlt", «"angle": "NaN"»}'), "doo-odd-value", "NaN"),
        (with_record('{"type": "LTlt", «"skin": "ATtr"»}'), None, "cannot be stored"),
        (with_record('{"type": "LTlt", «"li.fe[": 1»}'), None, "unknown key"),
        (with_record('{"type": "LTlt", "life": 1, «"life": 2»}'), None, "twice"),
        (with_record('{"type": "LTlt", "itemSets": [[], [{"item": "ratf", «"chance" : "x"»}]]}'), None, "chance"),
        (with_record('«{"life": 1}»'), None, "type is missing"),
        (with_record("«7»"), None, "must be an object"),
        (with_record('{"type": "LTlt", "life": «}»'), None, "Expecting value"),
        ('\ufeff{"doodads": [], «"trailingBytes": "00"»}', "doo-trailing-bytes", "1 byte"),
        ('{«"incomplete": "cut"», "doodads": []}', None, "never written"),
        (" «{»\n}", None, "must have either"),
        ("«»", None, "Expecting value"),
    ],
)
def test_each_problem_is_at_its_place(marked, code, words):
    data, [(start, end)] = unmarked(marked)
    text = data.decode()
    [problem] = doo_support.check_json(text)
    assert (problem.code, text[: problem.start], text[: problem.end]) == (
        code,
        data[:start].decode(),
        data[:end].decode(),
    )
    assert words in problem.message


def test_many_problems_of_a_kind_are_counted():
    problems = doo_support.check_json(with_record(",\n".join(['{"type": "LTlt", "id": 4}'] * 250)))
    assert len(problems) == 100
    assert problems[0].message.endswith("likewise in 150 earlier records")
