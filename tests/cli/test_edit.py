import os
import subprocess
import sys

import pytest

from mdl_ls import mdl_to_mdx
from tests.corpus import ROOT
from tests.extra_operations import extra_operations, program_in  # noqa: F401
from tests.loaded import run_for_modules
from tests.markup import TORCH

pytestmark = pytest.mark.usefixtures("extra_operations")

RENAME = ("edit", "rename", "--node", "Post", "--name", "Pole")
RENAMED = TORCH.replace('"Post"', '"Pole"').encode()


def test_it_lists_the_operations_and_explains_each(run):
    assert "Write the arguments in a comment." in run("edit").stdout
    help_ = run("edit", "borrow", "--help").stdout
    assert all(part in help_ for part in ("--source FILE", "--offset X,Y,Z", "--axis x|y|z", "[default: 0,0,0]"))
    assert "did you mean `retime`?" in run("edit", "retiem").stderr


def test_a_folder_of_both_formats_goes_on_past_a_refusal(run, write):
    text, binary = write("m/a.mdl", TORCH), write("m/b.MDX", mdl_to_mdx(TORCH.encode()))
    other = write("m/a0.mdl", TORCH.replace("Post", "Stick"))
    result = run(*RENAME, "m")
    assert (result.exit_code, text.read_bytes(), binary.read_bytes()) == (2, RENAMED, mdl_to_mdx(RENAMED))
    assert result.stdout == "".join(f'm{os.sep}{name}: renamed Bone "Post" to "Pole"\n' for name in ("a.mdl", "b.MDX"))
    assert 'a0.mdl: there is no node "Post"' in result.stderr and "Stick" in other.read_text()


def test_an_unchanged_file_is_not_written(run, write):
    path = write("a.mdl", TORCH)
    before = path.stat().st_ino
    result = run("edit", "sort-nodes", "a.mdl")
    assert (result.exit_code, result.stdout, path.stat().st_ino) == (0, "", before)


def test_a_dry_run_and_a_diff_change_nothing(run, write):
    path = write("a.mdx", data := mdl_to_mdx(TORCH.encode()))
    dry, diff = run(*RENAME, "a.mdx", "--dry-run"), run(*RENAME, "a.mdx", "--diff")
    assert (dry.exit_code, diff.exit_code, path.read_bytes()) == (1, 1, data)
    assert dry.stdout == 'a.mdx: renamed Bone "Post" to "Pole" (not written)\n'
    assert dry.stdout in diff.stderr and "renamed" not in diff.stdout
    assert '-Bone "Post" {\n+Bone "Pole" {' in diff.stdout


def test_the_output_takes_the_format_of_its_name(run, write, tmp_path):
    path, notes = write("a.mdl", TORCH), write("notes.mdx", "# Notes\n")
    for name, expected in (("b.mdl", RENAMED), ("b.mdx", mdl_to_mdx(RENAMED))):
        assert run(*RENAME, "a.mdl", "--output", name).exit_code == 0
        assert (tmp_path / name).read_bytes() == expected
    assert run(*RENAME, "a.mdl", "--output", "-").stdout_bytes == RENAMED
    assert run(*RENAME, "-", input=TORCH).stdout_bytes == RENAMED
    for wrong in (
        ("a.mdl", "--output", "notes.mdx", "--force"),
        (".", "--output", "c.mdl"),
        ("a.mdl", "--output", "c.doo"),
    ):
        assert run(*RENAME, *wrong).exit_code == 2
    assert (path.read_text(), notes.read_text()) == (TORCH, "# Notes\n")


def test_the_output_replaces_another_model_only_by_force(run, write):
    path, other = write("a.mdl", TORCH), write("b.mdl", "Version { }")
    refused = run(*RENAME, "a.mdl", "--output", "b.mdl")
    assert (refused.exit_code, other.read_text()) == (2, "Version { }")
    assert "--force" in refused.stderr
    assert run(*RENAME, "a.mdl", "--output", "b.mdl", "--force").exit_code == 0
    assert run(*RENAME, "a.mdl", "--output", "a.mdl").exit_code == 0
    assert path.read_bytes() == other.read_bytes() == RENAMED


def test_each_sort_of_argument_and_the_further_lines(run, write):
    path = write("a.mdl", TORCH)
    write("b.mdl", TORCH.replace("Flame", "Gl\x1bow"))
    arguments = (
        "--source b.mdl --node 3 --node post --parent 1 --offset -1,.5,3 --factor -2 --axis y --reverse --name n"
    )
    result = run("edit", "borrow", "a.mdl", *arguments.split())
    assert result.stdout == "a.mdl: borrowed 2\n  took Gl\\x1bow\n  took Post\n"
    assert path.read_text() == "// ['Gl\\x1bow', 'Post'] Pennant (-1.0, 0.5, 3.0) -2.0 y True n\n" + TORCH


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Missing option '--source'"),
        ("--source no.mdl", "cannot read no.mdl"),
        ("--source a.mdl --factor 1,5", "--factor takes a number, such as 1.5, not '1,5'"),
        ("--source a.mdl --parent 0 --parent 1", "--parent can be given only once"),
    ],
)
def test_a_wrong_argument_stops_it_before_any_file(run, write, arguments, message):
    path = write("a.mdl", TORCH)
    result = run("edit", "borrow", "a.mdl", *arguments.split())
    assert (result.exit_code, path.read_text()) == (2, TORCH) and message in result.stderr


def test_a_choice_of_arguments_is_named_as_it_is_typed(run):
    assert "`recolour` needs exactly one of --hue or --to" in run("edit", "recolour", "a.mdl").stderr


@pytest.mark.skipif(os.cpu_count() < 2, reason="one core")
def test_a_costly_operation_goes_to_other_processes(write, tmp_path):
    for name in "abcd":
        write(f"{name}.mdl", TORCH)
    command = [sys.executable, program_in(tmp_path), "edit", "tell-process", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        processes = [int(line.split()[-1]) for line in parent.stdout]
    assert len(processes) == 4 and parent.pid not in processes


def test_the_main_help_loads_no_operation():
    _, modules = run_for_modules("--help", check=True)
    assert "mdl_ls.cli.edit" in modules and not {"numpy", "mdl_ls.ops"} & modules


def test_a_tolerance_goes_by_the_format_that_is_written(run, write, tmp_path):
    write("a.mdl", text := (ROOT / "examples" / "runeblade" / "runeblade.mdl").read_bytes())
    write("a.mdx", mdl_to_mdx(text))

    def optimize(source, output):
        return run("edit", "optimize", source, "--tolerance", "0.1", "--output", output).stdout

    said = optimize("a.mdl", "b.mdx")
    assert "bytes from rounding" in said
    optimize("a.mdx", "c.mdx")
    assert (tmp_path / "b.mdx").read_bytes() == (tmp_path / "c.mdx").read_bytes()
    for source, output in (("a.mdl", "d.mdl"), ("a.mdx", "e.mdl")):
        assert "was not used; write an MDX with `--output NAME.mdx`" in optimize(source, output)
