import errno
import os
import subprocess
import sys

import pytest

from tests.loaded import run_for_modules
from tests.markup import CLEAN, changed

UNTIDY = changed(CLEAN, "\tBlendTime 150", "BlendTime  150")


def test_check_diff_and_write(run, write):
    path = write("a.mdl", UNTIDY)
    assert (run("format", "--check", ".").stdout, run("format", "--check", ".").exit_code) == (
        "Would format a.mdl\n",
        1,
    )
    assert "-BlendTime  150,\n+\tBlendTime 150,\n" in run("format", "--diff", ".").stdout
    assert path.read_text() == UNTIDY
    assert (run("format", ".").exit_code, path.read_text()) == (0, CLEAN)
    assert run("format", "--check", ".").exit_code == 0
    assert run("format", "-", input=UNTIDY).stdout == CLEAN


def test_a_broken_file_is_left_and_the_others_are_done(run, write):
    broken, other = write("a.mdl", UNTIDY[:-3]), write("b.mdl", UNTIDY)
    result = run("format", ".")
    assert (result.exit_code, broken.read_text(), other.read_text()) == (2, UNTIDY[:-3], CLEAN)
    assert "a.mdl: line 99, column 1: `PivotPoints` has no closing `}`" in result.stderr


@pytest.mark.parametrize("command", ["format", "convert", "check"])
def test_a_byte_order_mark_is_not_a_column(run, command):
    output = run(command, "-", input="\ufeffVersion {\n").output
    assert "line 1, column 1:" in output or "-:1:1\n" in output


def test_links_and_permissions_are_kept(run, write, tmp_path):
    path = write("real.txt", UNTIDY)
    path.chmod(0o640)
    (tmp_path / "link.mdl").symlink_to(path)
    run("format", "link.mdl")
    assert (path.read_text(), path.stat().st_mode & 0o777, (tmp_path / "link.mdl").is_symlink()) == (CLEAN, 0o640, True)


def test_a_read_only_file_is_left(run, write):
    path = write("a.mdl", UNTIDY)
    path.chmod(0o444)
    assert "read-only" in run("format", "a.mdl").stderr
    assert path.read_text() == UNTIDY


def test_a_full_disk_leaves_the_old_file_and_nothing_else(run, write, monkeypatch, tmp_path):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = write("a.mdl", UNTIDY)
    monkeypatch.setattr(os, "fsync", fail)
    assert "no space left" in run("format", "a.mdl").stderr
    assert (path.read_text(), list(tmp_path.iterdir())) == (UNTIDY, [path])


def test_a_kill_during_the_write_leaves_the_old_file(write):
    path = write("a.mdl", UNTIDY)
    script = "import os; os.fsync = lambda _: os._exit(9); from mdl_ls.cli import main; main()"
    assert subprocess.run([sys.executable, "-c", script, "format", path]).returncode == 9
    assert path.read_text() == UNTIDY


def test_formatting_loads_neither_numpy_nor_the_protocol(write):
    _, imported = run_for_modules("format", write("a.mdl", UNTIDY), check=True)
    assert "mdl_ls.formatter" in imported and "numpy" not in imported and "lsprotocol" not in imported
