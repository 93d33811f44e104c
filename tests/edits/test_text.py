from hypothesis import given
from hypothesis import strategies as st

from mdl_ls.edits import apply
from mdl_ls.edits.changes import compose
from mdl_ls.formatter import Change


def changes_to(draw, text):
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
    return [Change(start, end, draw(st.binary(max_size=4))) for start, end in zip(cuts[::2], cuts[1::2], strict=False)]


@given(st.data())
def test_two_rounds_of_changes_compose(data):
    original = b"0123456789"
    first = changes_to(data.draw, original)
    second = changes_to(data.draw, middle := apply(original, first))
    assert apply(original, compose(first, second)) == apply(middle, second)
