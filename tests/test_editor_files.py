"""The editors' generated files. tests/editors tries them in the editors themselves."""

import re

import pytest

import mdl_ls
from editors.generate import EDITORS, generated_files
from editors.generate.colours import textmate_grammar
from editors.generate.snippets import snippets
from tests.corpus import ROOT

TORCH = (ROOT / "examples" / "torch.mdl").read_text()


@pytest.mark.parametrize("path", generated_files(), ids=lambda path: str(path.relative_to(EDITORS)))
def test_generated_files_are_current(path):
    assert path.read_text("utf-8") == generated_files()[path], "run `make editor-files`"


def scopes(line):
    """As TextMate reads one line: the earliest match wins, and then the first pattern."""
    patterns = [pattern for pattern in textmate_grammar()["patterns"] if "match" in pattern]
    any_of = re.compile("|".join(f"({pattern['match']})" for pattern in patterns))
    return [(match[0], patterns[match.lastindex - 1]["name"].split(".")[0]) for match in any_of.finditer(line)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('Image "a\\", // "b"', [("Image", "variable"), ('"a\\"', "string"), ('// "b"', "comment")]),
        ('Bone "a // b" {', [("Bone", "keyword"), ('"a // b"', "string")]),
        ("static Alpha -1e-005,", [("static", "storage"), ("Alpha", "variable"), ("-1e-005", "constant")]),
        ("{ .5, -1.#IND }", [(".5", "constant"), ("-1.#IND", "constant")]),
        ("ParticleEmitter2 Modulate2x", [("ParticleEmitter2", "keyword"), ("Modulate2x", "constant")]),
        ("TextureId Bone3", []),
        ('Death=off",', [('Death=off"', "string")]),
    ],
)
def test_colours(line, expected):
    assert scopes(line) == expected


@pytest.mark.parametrize("name", snippets())
def test_each_snippet_is_valid_where_it_belongs(name):
    body = "\n".join(snippets()[name]["body"])
    text = re.sub(r"\$\{\d+(?::([^}]*)|\|(\w+)[^}]*)\}", lambda stop: stop[1] or stop[2], body)
    old, new = {
        "Camera": ("PivotPoints", f"{text}\nPivotPoints"),
        "Layer": ("Layer {", f"{text}\nLayer {{"),
        "Alpha track": ("static TextureID 0,", f"static TextureID 0,\n{text}"),
        "Color track": ("static Color { 0.8, 0.9, 1 },", text),
    }.get(name, ("AttachmentID 0,", f"AttachmentID 0,\n{text}"))
    assert old in TORCH
    findings = mdl_ls.check(TORCH.replace(old, new, 1).encode())
    assert [finding.message for finding in findings if finding.severity == "error"] == []
