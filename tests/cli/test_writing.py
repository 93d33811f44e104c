"""Whatever happens during a write, no work is lost and nothing is left behind."""

import os
import signal
import subprocess
import sys

import pytest

from mdl_ls import mdl_to_mdx
from tests.markup import CLEAN, changed

FAULTY = changed(CLEAN, "Textures 1", "Textures  9").encode()
WRITERS = pytest.mark.parametrize(
    ("command", "written"),
    [("format a.mdl", "a.mdl"), ("check --fix a.mdl", "a.mdl"), ("convert --force a.mdl a.mdx", "a.mdx")],
)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="this needs POSIX")


@pytest.fixture(autouse=True)
def models(write):
    write("a.mdl", FAULTY)
    write("a.mdx", mdl_to_mdx(changed(CLEAN, "BlendTime 150", "BlendTime 1").encode()))


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def mdl_ls(folder, command, first="pass"):
    script = f"import os; {first}; from mdl_ls.cli import main; main()"
    return subprocess.run([sys.executable, "-c", script, *command.split()], cwd=folder, capture_output=True, timeout=60)


@WRITERS
def test_an_edit_that_was_saved_meanwhile_is_kept(run, write, tmp_path, monkeypatch, command, written):
    monkeypatch.setattr(os, "fsync", lambda _: write(written, "an edit"))
    result = run(*command.split())
    assert (result.exit_code, "changed on disk" in result.stderr) == (2, True)
    assert ((tmp_path / written).read_text(), names_in(tmp_path)) == ("an edit", ["a.mdl", "a.mdx"])


@WRITERS
def test_a_file_that_was_deleted_meanwhile_stays_deleted(run, tmp_path, monkeypatch, command, written):
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / written).unlink())
    assert (run(*command.split()).exit_code, (tmp_path / written).exists()) == (2, False)


def test_a_file_that_was_made_meanwhile_is_kept(run, write, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: write("new.mdx", "another's"))
    assert (run("convert", "a.mdl", "new.mdx").exit_code, (tmp_path / "new.mdx").read_text()) == (2, "another's")


def test_a_replace_that_fails_half_way_leaves_the_new_file(run, tmp_path, monkeypatch):
    def lose_the_old_file(_, target):
        os.remove(target)  # noqa: PTH107
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(os, "replace", lose_the_old_file)
    monkeypatch.setattr(os, "rename", lose_the_old_file)
    result = run("check", "--fix", "a.mdl")
    (kept,) = tmp_path.glob("*.part")
    assert (result.exit_code, kept.name in result.stderr) == (2, True)
    assert kept.read_bytes() == FAULTY.replace(b"Textures  9", b"Textures  1")


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can give a file away")
@WRITERS
def test_root_keeps_the_owner(run, tmp_path, command, written):
    path = tmp_path / written
    os.chown(path, 1234, 5678)
    before = path.read_bytes()
    run(*command.split())
    assert (path.read_bytes() != before, path.stat().st_uid, path.stat().st_gid) == (True, 1234, 5678)


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_during_the_write_leaves_no_unfinished_file(tmp_path, name):
    number = signal.Signals[name].value
    first = (
        f"import signal; signal.signal({number}, signal.SIG_DFL); os.fsync = lambda _: signal.raise_signal({number})"
    )
    assert (mdl_ls(tmp_path, "format a.mdl", first).returncode, names_in(tmp_path)) == (-number, ["a.mdl", "a.mdx"])


@posix_only
@pytest.mark.parametrize("command", ["check . --fix", "format .", "convert . out --to mdx", "convert . out --to mdl"])
def test_a_pipe_in_a_folder_is_passed_over(tmp_path, command):
    os.mkfifo(tmp_path / "pipe.mdl")
    os.mkfifo(tmp_path / "pipe.mdx")
    result = mdl_ls(tmp_path, command)
    assert (result.returncode, b"pipe" in result.stderr) == (0, False)


@posix_only
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe.mdx")
    assert b"pipe.mdx: this is not an ordinary file" in mdl_ls(tmp_path, "convert a.mdl pipe.mdx --force").stderr


@posix_only
@pytest.mark.parametrize("command", ["convert a.mdl loop.mdx", "convert a.mdl loop.mdx --force", "check ."])
def test_a_loop_of_links_gets_a_message(run, tmp_path, command):
    (tmp_path / "loop.mdx").symlink_to("loop.mdx")
    result = run(*command.split())
    assert (result.exit_code, "loop.mdx: too many levels of symbolic links" in result.stderr) == (2, True)
