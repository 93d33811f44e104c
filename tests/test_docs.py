"""The manual's commands, examples and links are real."""

import re
import runpy
import shlex
import shutil

import pytest
from click.testing import CliRunner

from mdl_ls.api.rule_selection import Selection
from mdl_ls.api.settings import settings_in
from mdl_ls.cli import main
from tests.corpus import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(text, id=f"{page.name}-{index}")
        for page in PAGES
        for index, text in enumerate(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")))
    ]


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("session", blocks("console"))
def test_commands_print_what_is_shown(session, beside_examples):
    """`...` stands for any text."""
    for step in re.split(r"(?m)^\$ ", session)[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert (program, result.exit_code < 2) == ("mdl-ls", True), result.output
        pattern = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
        assert re.fullmatch(pattern, result.stdout.strip(), re.DOTALL), result.stdout


@pytest.mark.parametrize("program", blocks("python"))
def test_programs_run(program, beside_examples):
    exec(program, {})


@pytest.mark.parametrize("toml", [block for block in blocks("toml") if "language-server" not in block.values[0]])
def test_settings_are_accepted(toml, tmp_path):
    (tmp_path / "mdl-ls.toml").write_text(toml)
    settings = settings_in(tmp_path)
    assert settings.source and Selection(settings)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_generated_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]().items():
        assert path.read_text("utf-8") == text, "run `make docs`"
