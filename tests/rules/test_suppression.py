import pytest

from mdl_ls.rules.engine.suppression import ignoring
from tests.markup import TORCH, changed, check, edited, reports_of

IGNORE = "// mdl-ls: ignore[bad-global-seq-id]"
BAD = changed(TORCH, "GlobalSeqId 0", "GlobalSeqId 5")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("SeqId 5,", f"SeqId 5, {IGNORE}"),
        ("\t\tGlobalSeqId", f"{IGNORE}\n// why\nGlobalSeqId"),
        ("Rotation 3 {", "Rotation 3 { // mdl-ls: ignore[count-mismatch, bad-global-seq-id] on purpose"),
        ('Bone "Pennant" {', f'Bone "Pennant" {{ {IGNORE}'),
        ('Bone "Pennant" {', f'{IGNORE}\nBone "Pennant" {{'),
    ],
)
def test_what_a_comment_covers(old, new):
    check(changed(BAD, old, new), among=["bad-global-seq-id", "comment-in-data"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("SeqId «5»,", f"SeqId «5»,\n{IGNORE}"),
        ("SeqId «5»,", "SeqId «5», // mdl-ls: ignore[count-mismatch]"),
        ("ObjectId 1,", f"ObjectId 1, {IGNORE}"),
        ('Bone "Post" {', f'{IGNORE}\nBone "Post" {{'),
    ],
)
def test_what_it_does_not(old, new):
    check(changed(BAD, "SeqId 5", "SeqId «5»", old, new), "bad-global-seq-id")


def test_directives_in_a_row_all_cover_the_next_item_alone():
    directives = "// mdl-ls: ignore[list-count-mismatch]\n// a note\n// mdl-ls: ignore[value-shape]\n"
    check(f"{directives}Textures 1 {{ }}\nMaterials «1» {{ }}", "list-count-mismatch", among=[])


def test_a_misspelt_code():
    check(
        f"// mdl-ls: ignore[«count-mismach»]\n{TORCH}",
        "unknown-ignore",
        fixed=f"// mdl-ls: ignore[count-mismatch]\n{TORCH}",
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Textures 1 {\n}", "Textures 1 {\t// mdl-ls: ignore[list-count-mismatch]\n}"),
        ("Textures 1 { // a\n}", "Textures 1 { // a\t// mdl-ls: ignore[list-count-mismatch]\n}"),
        (
            "Textures 1 { // mdl-ls: ignore[value-shape]\n}",
            "Textures 1 { // mdl-ls: ignore[value-shape, list-count-mismatch]\n}",
        ),
        ("Textures 1 { } Geoset { }", "Textures 1 { }\t// mdl-ls: ignore[list-count-mismatch]\n Geoset { }"),
    ],
)
def test_the_fix_that_adds_one(text, expected):
    model, [report] = reports_of(text.encode(), select=("list-count-mismatch",))
    assert edited(text, lambda _: ignoring(report).edits(model), model) == expected
    check(expected, among=["list-count-mismatch"])
