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
    before = {"Layer": "Layer {", "Alpha track": "static TextureID 0,"}.get(name, "AttachmentID 0,")
    is_inner = name == "Layer" or name.endswith("track")
    model = TORCH.replace(before, f"{text}\n{before}", 1) if is_inner else TORCH + text
    assert text in model
    # A new node's id and pivot are for the user to give, which the checks then ask for.
    errors = {finding.code for finding in mdl_ls.check(model.encode()) if finding.severity == "error"}
    assert {code for code in errors if not re.search("object-id|pivot|parent", code)} == set()
