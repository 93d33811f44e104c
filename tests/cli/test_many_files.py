"""The files of a run share their setting up, and findings that are only counted get no place. Neither may show."""

import json
import random

import pytest

from mdl_ls import mdl_to_mdx
from tests.markup import TORCH, changed
from tests.mdx.builder import Everything

FAULTY = changed(TORCH, "Textures 3", "Textures 9")


@pytest.fixture
def names(write):
    files = {f"a{seed:02}.mdx": Everything(random.Random(seed), 800, animated=0.2).data for seed in range(3)}
    files |= {
        "b.mdl": FAULTY,
        "c.mdl": "not a model",
        "d.mdl": FAULTY.replace("}", "", 1),
        "e.mdl": "",
        "f.mdx": mdl_to_mdx(TORCH.encode())[:-9],
        "g.mdl": FAULTY.replace("Textures 9 {", "Textures 9 { // mdl-ls: ignore[count-mismatch]"),
    }
    for name, data in files.items():
        write(name, data)
    return list(files)


def test_each_file_gets_the_findings_that_it_gets_alone(run, names):
    def findings(*paths):
        return json.loads(run("check", *paths, "--output-format", "json").stdout)

    together = findings(*names)
    assert together == [finding for name in names for finding in findings(name)]
    assert len({finding["path"] for finding in together}) > 5


def test_faulty_settings_stop_only_the_files_under_them(run, write):
    for folder in "abc":
        write(f"{folder}/model.mdl", FAULTY)
    write("b/mdl-ls.toml", 'select = ["no-such-check"]')
    result = run("check", ".", "--output-format", "json")
    assert ([finding["path"][0] for finding in json.loads(result.stdout)], result.exit_code) == (["a", "c"], 2)
    assert "no-such-check" in result.stderr


def test_what_is_shown_does_not_depend_on_what_is_only_counted(run, names):
    def lines(least):
        return run("check", *names, "--output-format", "concise", "--min-severity", least).stdout.splitlines()

    everything = lines("hint")
    assert lines("error") == [line for line in everything if ": error[" in line] != everything
