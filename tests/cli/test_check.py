import json
import os
import subprocess
import sys

import pytest

from mdl_ls.cli import batch
from tests.loaded import run_for_modules
from tests.markup import CASES, CLEAN, TORCH, changed

BAD_ID = changed(TORCH, "GlobalSeqId 0", "GlobalSeqId 12")
LINE = TORCH[: TORCH.index("GlobalSeqId")].count("\n") + 1
MESSAGE = "`GlobalSeqId` is 12 but the model has 1 global sequence (number 0)"
BAD_COUNT = changed(TORCH, "NumBones 2", "NumBones 3")


def codes(result):
    return [(finding["code"], finding["severity"]) for finding in json.loads(result.stdout)]


def test_output_formats(run, write):
    write("a.mdl", BAD_ID)

    def output(name, **options):
        result = run("check", "a.mdl", "--select", "bad-global-seq-id", "--output-format", name, **options)
        assert result.exit_code == 1
        return result.stdout

    assert output("concise") == f"a.mdl:{LINE}:15: error[bad-global-seq-id]: {MESSAGE}\n"
    assert f"{LINE} |         GlobalSeqId 12,\n    |                     ^^\n" in output("text")
    assert "\x1b[31m" in output("text", color=True)
    assert output("github") == (
        "::error title=mdl-ls (bad-global-seq-id),file=a.mdl,"
        f"line={LINE},endLine={LINE},col=15,endColumn=17::{MESSAGE}\n"
    )
    place = {"line": LINE, "column": 15, "endLine": LINE, "endColumn": 17}
    assert json.loads(output("json")) == [
        {
            "path": "a.mdl",
            "code": "bad-global-seq-id",
            "severity": "error",
            "message": MESSAGE,
            **place,
            "fixable": False,
        }
    ]


@pytest.mark.parametrize("threshold", [0, 2**40], ids=["in processes", "in one"])
def test_folders_and_bad_files(run, write, monkeypatch, threshold):
    monkeypatch.setattr(batch, "_WORTH_PROCESSES", threshold)
    write("map/Модель.MDL", BAD_COUNT)
    write("map/deep/clean.mdl", CLEAN)
    write("map/.git/old.mdl", "")
    write("map/war3map.doo", (CASES / "v7.doo").read_bytes()[:30])
    result = run("check", "missing.mdl", "map", "map/Модель.MDL", "--output-format", "json")
    assert (result.exit_code, result.stderr) == (2, "error: missing.mdl: no such file or directory\n")
    assert codes(result) == [("doo-truncated", "error"), ("model-count-mismatch", "warning")]
    doo = json.loads(result.stdout)[0]
    assert (doo["line"], type(doo["offset"])) == (None, int)
    assert run("check", "map/deep").exit_code == 0


def test_fix(run, write):
    path = write("a.mdl", changed(BAD_COUNT, "TwoSided,", "twoSided").replace("\n", "\r\n"))
    assert run("check", "--fix", "a.mdl").exit_code == 0
    assert path.read_bytes() == TORCH.replace("\n", "\r\n").encode()
    assert run("check", "--fix", "-", input=BAD_COUNT).stdout == TORCH


@pytest.mark.parametrize(
    ("toml", "flags", "expected"),
    [
        ("", ["--ignore", "model-count-mismatch,count-mismatch"], []),
        ("ignore = ['model-count-mismatch']", [], []),
        ("\ufeffselect = ['syntax-error']\r\n", [], []),
        ("ignore = ['model-count-mismatch']", ["--select", "model-count-mismatch"], ["warning"]),
        ("[severity]\nmodel-count-mismatch = 'error'", [], ["error"]),
        ("[severity]\nmodel-count-mismatch = 'off'", [], []),
        (r"exclude = ['Map\Old']", [], []),
        ("exclude = ['*.bak.mdl']", [], ["warning"]),
    ],
)
def test_settings(run, write, toml, flags, expected):
    write("map/old/a.mdl", BAD_COUNT)
    write("mdl-ls.toml", toml)
    assert [severity for _, severity in codes(run("check", ".", "--output-format", "json", *flags))] == expected


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ("exlude = []", "unknown field `exlude`; the keys are select, ignore"),
        ("ignore = ['count-mismach']", "did you mean `count-mismatch`?"),
        ("dialect = 'blizzard'", """`dialect` takes "game" or "fan", not 'blizzard'"""),
        ("severity.count-mismatch = 'HINT'", '`severity.count-mismatch` takes "error", "warning", "info", "hint" or'),
        ("severity.count-mismatch = [2]", '"hint" or "off", not [2]'),
        ('texture-roots = ["C:\\war3"]', "single quotes"),
        ('texture-roots = ["C:\\textures"]', "single quotes"),
        ("ignore = []".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_faulty_settings_stop_the_job_once(run, write, toml, words):
    write("mdl-ls.toml", toml)
    paths = [write(name, BAD_COUNT) for name in ("a.mdl", "b.mdl")]
    result = run("check", "--fix", ".")
    assert (result.exit_code, result.stderr.count(words)) == (2, 1)
    assert all(path.read_text() == BAD_COUNT for path in paths)


@pytest.mark.parametrize("name", ["text", "concise", "github"])
def test_text_from_a_model_stays_text(run, name):
    model = changed(TORCH, "BlendTime 150", 'BlendTime "\x1b[2J\n::error::%0A"')
    output = run("check", "-", "--output-format", name, input=model, color=True).stdout
    assert "\\x1b[2J" in output
    assert "\x1b[2J" not in output and "\n::error::" not in output
    assert name != "github" or "%250A" in output


def test_a_pipe_gets_utf8_whatever_the_code_page(write):
    path = write("名.mdl", changed(TORCH, "BlendTime 150", 'BlendTime "名"'))
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run([sys.executable, "-m", "mdl_ls", "check", path], capture_output=True, env=environment)
    assert (result.returncode, result.stdout.count("名".encode())) == (1, 3)


def test_rule_and_version(run):
    assert "count-mismatch" in run("rule").stdout and "doo-truncated" in run("rule").stdout
    assert "`Duration` lines" in " ".join(run("rule", "bad-global-seq-id").stdout.split())
    assert run("rule", "nonsense").exit_code == run("check", "--select", "nonsense", ".").exit_code == 2
    assert run("--version").stdout.startswith("mdl-ls 0.")


def test_text_names_the_blocks_of_a_finding_once(run, write):
    pasted = 'Helper "Copy" { ObjectId 0, Scaling 2 { Linear, 200: { 1, 1, 1 }, 100: { 2, 2, 2 }, } }'
    write("a.mdl", CLEAN + pasted)
    shown = run("check", "a.mdl").stdout
    assert '[duplicate-object-id]: in Helper "Copy": id 0' in shown
    assert 'the other node with this id (Bone "Pole")' in shown
    assert '[key-order]: in `Scaling` of Helper "Copy", the key' in shown


def test_a_check_of_keys_does_not_load_masked_arrays(write):
    sequences = 'Sequences { Anim "Stand" { Interval { 100, 200 }, } Anim "Walk" { Interval { 120, 400 }, } }'
    path = write("a.mdl", sequences + 'Light "a" { Intensity 3 { Linear, 100: 1, 150: 2, 180: 3, } }')
    output, modules = run_for_modules("check", path)
    assert "missing-opening-key" in output
    assert "numpy" in modules and "numpy.ma" not in modules
