"""What `check` shows of its findings, and what it only counts."""

import json

import pytest

from mdl_ls import mdl_to_mdx
from mdl_ls.api.findings import Finding
from mdl_ls.cli import output
from mdl_ls.severity import Severity
from tests.markup import CLEAN, changed
from tests.wasteful import WASTEFUL

# In the order of the text: a warning, hints, an error.
FAULTY = changed(WASTEFUL, "NumBones 1", "NumBones 2", "PivotPoints 2", "PivotPoints 3")
HINTS = ["key-outside-sequence", "redundant-key"]


def headlines(result):
    return [line.partition(":")[0] for line in result.stdout.splitlines() if "]: " in line]


def test_text_shows_errors_first_and_counts_the_rest(run, write):
    write("a.mdl", FAULTY)
    write("b.mdx", mdl_to_mdx(WASTEFUL.encode()))
    result = run("check", ".")
    assert headlines(result) == ["error[count-mismatch]", "warning[model-count-mismatch]"]
    assert result.stdout.strip().splitlines()[-3:] == [
        "Code                  Level  Found  Files  Mended by",
        "key-outside-sequence  hint       2      2  --fix --unsafe-fixes --select CODE (224 bytes)",
        "redundant-key         hint       2      2  --fix --select CODE (64 bytes)",
    ]
    assert result.stderr == "Checked 2 files: 1 error, 1 warning and 4 hints. --fix mends 2.\n"


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        ([], 2),
        (["--min-severity", "error"], 1),
        (["--min-severity", "hint"], 4),
        (["--select", "default"], 2),
        (["--select", "default,redundant-key", "--min-severity", "error"], 2),
    ],
)
def test_text_and_github_show_the_same(run, flags, shown):
    text = run("check", "-", *flags, input=FAULTY)
    github = run("check", "-", *flags, "--output-format", "github", input=FAULTY)
    assert len(headlines(text)) == len(github.stdout.splitlines()) == shown
    assert github.stdout.startswith("::error")
    assert ("Mended by" in text.stdout) == (shown < 4)


def test_json_and_concise_give_everything_unless_told(run):
    def found(*flags):
        records = json.loads(run("check", "-", "--output-format", "json", *flags, input=FAULTY).stdout)
        assert len(run("check", "-", "--output-format", "concise", *flags, input=FAULTY).stdout.splitlines()) == len(
            records
        )
        return len(records)

    assert (found(), found("--min-severity", "warning")) == (4, 2)


def test_a_warning_that_is_not_shown_still_fails(run):
    assert run("check", "-", "--min-severity", "error", input=changed(CLEAN, "NumBones 1", "NumBones 2")).exit_code == 1


def test_a_fault_that_repeats_takes_a_line_each(run):
    result = run("check", "-", input=CLEAN.replace("BoundsRadius", "boundsRadius"))
    assert headlines(result) == ["error[keyword-case]"]
    assert result.stdout.count("  also -:") == CLEAN.count("BoundsRadius") - 1


@pytest.mark.parametrize("code", HINTS)
def test_dead_keys_are_one_finding_with_the_bytes_that_its_fix_saves(run, write, code):
    path = write("a.mdx", before := mdl_to_mdx(WASTEFUL.encode()))
    [finding] = json.loads(run("check", "a.mdx", "--select", code, "--output-format", "json").stdout)
    run("check", "a.mdx", "--select", code, "--fix", "--unsafe-fixes")
    saved = len(before) - len(path.read_bytes())
    assert finding["wastedBytes"] == saved
    assert f"({saved} bytes in an MDX)" in finding["message"]


@pytest.mark.parametrize(
    ("block", "message", "is_added"),
    [
        ('Anim "stand"', 'in sequence "stand" it leaves its box', False),
        ("TVertexAnim 0", "`Rotation` of texture animation 0 is empty", False),
        ("Bitmap 1", "texture 1 (a.blp) is unused", False),
        ("Geoset 2", "geoset 2 is empty", False),
        ("Bitmap 1", "it is the same as texture 10", True),
        ('Anim "stand"', 'it overlaps sequence "walk"', True),
        ("Textures", "there are too many", True),
    ],
)
def test_a_block_is_named_once(block, message, is_added):
    finding = Finding(code="any", severity=Severity.ERROR, message=message, line=1, block=block)
    for shown in (output.concise([finding]), output.github([finding])):
        assert (f"in {block}" in shown, shown.endswith(message)) == (is_added, True)
