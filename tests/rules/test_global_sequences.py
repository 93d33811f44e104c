import pytest

from mdl_ls.schema import FIELDS, FILE, KINDS, Heading
from tests.markup import TORCH, changed, check


def nested(kind, text):
    """`text` inside the blocks that lead to `kind`."""
    while kind is not FILE:
        field = next(field for field in FIELDS if field.kind is kind)
        name = '"a"' * (kind.heading is Heading.NAME)
        text, kind = f"{field.name} {name} {{ {text} }}", next(outer for outer in KINDS if field in outer.members)
    return text


@pytest.mark.parametrize(
    ("kind", "name"),
    [(kind, f.name) for kind in KINDS for f in kind.members if f.kind and "GlobalSeqId" in f.kind.fields],
    ids=str,
)
def test_in_every_kind_of_track(kind, name):
    text = "GlobalSequences { Duration 5, Duration 6, } " + nested(kind, name + " { GlobalSeqId «2», }")
    check(text, "bad-global-seq-id: is 2 but the model has 2 global sequences (0 to 1)", among=[])


@pytest.mark.parametrize("unset", ["-1", "4294967295"])
def test_minus_one_means_none(unset):
    check(changed(TORCH, "GlobalSeqId 0", f"GlobalSeqId {unset}"), among=["bad-global-seq-id"])


def test_without_any_global_sequence():
    text = changed(TORCH, "GlobalSequences 1 {\n\tDuration 1600,\n}\n", "", "SeqId 0", "SeqId «0»")
    check(text, "bad-global-seq-id: the model has no global sequences")


def test_nothing_follows_from_a_list_that_cannot_be_read():
    check(changed(TORCH, "Duration 1600", "«Duraton» 1600"), "unknown-keyword")
