import difflib
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdl_ls.api import diffs
from tests.markup import CLEAN

TEXTS = st.lists(st.sampled_from([b"a\n", b" a\n", b"b\n", b"c\r\n", b"}\n", b"\n", b"\xff\n", b"d"]), max_size=40)


def unified_diff(old, new):
    return diffs.unified_diff(old, new, "a.mdl")


def patched(old, diff):
    lines, result, done = old.splitlines(keepends=True), [], 0
    _, *hunks = re.split(rb"(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@\n", diff)
    for start, count, new_start, new_count, body in zip(*[iter(hunks)] * 5, strict=True):
        marked = re.findall(rb"(?m)^([-+ ])(.*\n)(\\ No newline.*\n)?", body)
        before, after = ([text[:-1] if cut else text for mark, text, cut in marked if mark != m] for m in (b"+", b"-"))
        first = int(start) - bool(before)
        assert (lines[first : first + int(count or 1)], len(after)) == (before, int(new_count or 1))
        result += lines[done:first]
        assert len(result) == int(new_start) - bool(after)
        result, done = result + after, first + len(before)
    return b"".join(result + lines[done:])


@given(TEXTS.map(b"".join), TEXTS.map(b"".join))
def test_the_diff_turns_the_old_text_into_the_new(old, new):
    assert patched(old, unified_diff(old, new)) == new


def test_it_reads_as_difflib_writes_it():
    old = CLEAN.encode()
    new = old.replace(b"\tBlendTime 150,\n", b"").replace(b"PivotPoints", b"// New\n PivotPoints")
    lines = difflib.diff_bytes(difflib.unified_diff, old.splitlines(True), new.splitlines(True), b"a.mdl", b"a.mdl")
    assert unified_diff(old, new) == b"".join(lines)


def test_a_deleted_block_is_not_paired_with_the_next():
    blocks = [b"Bone {\n\tObjectId %d,\n\tGeosetId 0,\n}\n" % number for number in range(50)]
    diff = unified_diff(b"".join(blocks), b"".join(blocks[:10] + blocks[11:]))
    assert (diff.count(b"\n-"), diff.count(b"\n+\t")) == (4, 0)


@pytest.mark.parametrize("period", [10**9, 7], ids=["distinct rows", "repeated rows"])
def test_the_work_grows_in_step_with_the_model(run, write, period):
    """Calls are counted, since time depends on the machine."""

    def calls(rows):
        lines = ("\t" * (number % 2) + f"{{ {number % period}, 0, 0 }},\n" for number in range(rows))
        write("a.mdl", f"Version {{\n\tFormatVersion 800,\n}}\nPivotPoints {rows} {{\n{''.join(lines)}}}\n")
        count = 0

        def counting(*_):
            nonlocal count
            count += 1

        sys.setprofile(counting)
        try:
            result = run("format", "--diff", "a.mdl")
        finally:
            sys.setprofile(None)
        assert result.stdout.count("\n-{") == rows // 2
        return count, result.stdout.count("\n-\t")

    calls(10)  # Imports.
    (small, _), (large, needless) = calls(300), calls(1200)
    assert (large < 5 * small, needless) == (True, 0)
