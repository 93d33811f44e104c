"""What the author of a rule can count on."""

import re
import subprocess
import sys

from mdl_ls.model import Model
from mdl_ls.rules import RULES, Checker
from mdl_ls.rules.engine.registry import Registry
from mdl_ls.schema.nodes import LIGHT
from tests.corpus import ROOT

IMPORTS = """
from collections.abc import Iterator
from mdl_ls.model import Entity, Model, derived, spaces
from mdl_ls.rules.engine.base import Report, Rule, replacing
from mdl_ls.rules.engine.helpers import field_span
from mdl_ls.rules.engine.registry import checks_blocks, checks_keys, checks_model
from mdl_ls.schema.nodes import LIGHT
from mdl_ls.severity import Severity
"""
# It is fenced as `py`, so that the tests of the manual do not register it in this process.
RECIPE = re.search(r"(?s)### Adding a rule.*?```py\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"))[1]

# A decorator, parameters that match it, and some that do not.
SIGNATURES = [
    ("checks_model(spaces.format_version)", "m: Model, v: int | None", "m: Model, v: int"),
    ("checks_model(spaces.format_version)", "m: Model, v: int | None", "m: Model"),
    (
        "checks_model(spaces.format_version, spaces.node_ids)",
        "m: Model, v: int | None, ids: tuple[int, ...]",
        "m: Model, ids: tuple[int, ...], v: int | None",
    ),
    ("checks_blocks(LIGHT)", "e: list[Entity]", "e: list[Entity], v: int | None"),
    ("checks_blocks(LIGHT).needing(spaces.node_ids)", "e: list[Entity], i: tuple[int, ...]", "e: Entity, i: object"),
    ("checks_keys", "keys: object", "m: Model"),
    ("derived(spaces.written_ids)", "ids: tuple[int | None, ...]", "ids: tuple[int, ...]"),
]


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True, check=False)


def test_mypy_takes_the_recipe_and_refuses_parameters_that_do_not_match_the_inputs(tmp_path):
    lines, wrong_lines = (IMPORTS + RECIPE).splitlines(), set()
    for decorator, right, wrong in SIGNATURES:
        for parameters in (right, wrong):
            lines += [f"@{decorator}", f"def check_{len(lines)}({parameters}) -> list[Report]: return []"]
        wrong_lines.add(len(lines) - 1)
    (tmp_path / "new_rules.py").write_text("\n".join(lines), "utf-8")
    output = python("-m", "mypy", tmp_path / "new_rules.py").stdout
    assert set(map(int, re.findall(r"new_rules\.py:(\d+): error", output))) == wrong_lines, output


def test_the_recipe_finds_its_fault_and_a_default_check_leaves_the_preset_unloaded():
    program = """
import sys
from tests.markup import reports_of
_, reports = reports_of(b'Version { FormatVersion 800, } Light "a" { static Intensity 0, }')
print("dark-light" in [report.rule.code for report in reports], "mdl_ls.rules.hive" in sys.modules)
"""
    result = python("-c", IMPORTS + RECIPE + program)
    assert result.stdout.split() == ["True", "False"], result.stderr


def test_a_damaged_block_goes_only_to_the_checks_that_ask_for_it():
    registry, rule = Registry(), RULES["camera-geometry"]
    registry.blocks(LIGHT)(lambda lights: [rule.at(light.name_span(), light.label) for light in lights])
    registry.blocks(LIGHT, even_damaged=True)(
        lambda lights: [rule.at(light.name_span(), f"even {light.label}") for light in lights]
    )
    reports = Checker(registry.checks).check(Model.of(b'Light "a" { }\nLight "b" { Nonsense 1, }'))
    assert [report.message for report in reports] == ["a", "even a", "even b"]


def test_each_summary_is_a_sentence():
    assert [code for code, rule in RULES.items() if not rule.summary.endswith(".")] == []
