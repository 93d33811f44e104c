"""A closed pipe, Ctrl-C and a full disk, with real processes."""

import os
import re
import signal
import subprocess
import sys

import pytest

from mdl_ls import mdl_to_mdx
from tests.markup import TORCH, changed

resource = pytest.importorskip("resource", reason="these need POSIX")

FAULTY = changed(TORCH, "Textures 3", "Textures 9").replace("\t", "  ")
_MAIN = """
import os
from mdl_ls.cli import batch, main
os.cpu_count, batch._WORTH_PROCESSES = lambda: %d, 0
main()
"""


def started(folder, *args, processes=1, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True, **options}
    return subprocess.Popen([sys.executable, "-c", _MAIN % processes, *args], cwd=folder, **options)


@pytest.mark.parametrize(
    ("command", "processes"), [("check .", 1), ("check .", 2), ("format --diff .", 2), ("view a.mdx", 1), ("rule", 1)]
)
def test_a_closed_pipe_ends_quietly(write, tmp_path, command, processes):
    write("a.mdx", mdl_to_mdx(FAULTY.encode()))
    for number in range(8):
        write(f"{number}.mdl", FAULTY)
    reading, writing = os.pipe()
    os.close(reading)
    process = started(tmp_path, *command.split(), processes=processes, stdout=writing)
    os.close(writing)
    assert (process.communicate(timeout=120)[1], process.returncode) == (b"", 1)


@pytest.mark.parametrize("processes", [1, 2])
def test_ctrl_c_ends_quietly_and_leaves_each_file_old_or_new(write, tmp_path, processes):
    old = changed(FAULTY, "BlendTime", "NoSuchWord")
    paths = [write(f"{number}.mdl", old) for number in range(600)]
    process = started(
        tmp_path,
        *("check", "--fix", "."),
        processes=processes,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)
    # The pipes close only once every process of the job has gone.
    assert process.communicate(timeout=120)[1].strip() == b"Aborted!"
    assert {path.read_text() for path in paths} == {old, changed(old, "Textures 9", "Textures 3")}
    assert len(list(tmp_path.iterdir())) == len(paths)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_termination_ends_every_process_and_leaves_no_unfinished_file(write, tmp_path, kill):
    paths = {write(f"{number}.mdl", changed(FAULTY, "BlendTime", "NoSuchWord")) for number in range(600)}
    process = started(tmp_path, "check", "--fix", ".", processes=2)
    process.stdout.readline()
    kill(process.pid, signal.SIGTERM)
    assert (process.communicate(timeout=120)[1], set(tmp_path.iterdir())) == (b"", paths)


def _no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))


@pytest.mark.parametrize("command", ["format a.mdl", "check --fix a.mdl", "convert --force a.mdl a.mdx"])
def test_a_write_that_runs_out_of_room_leaves_the_old_file(write, tmp_path, command):
    before = {write(name, data): data for name, data in [("a.mdl", FAULTY.encode()), ("a.mdx", b"MDLX\0")]}
    process = started(tmp_path, *command.split(), preexec_fn=_no_room)
    assert re.fullmatch(rb"error: a.mdl: (cannot write a.mdx: )?file too large\n", process.communicate(timeout=120)[1])
    assert process.returncode == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["convert a.mdl -", "format --diff a.mdl", "rule"])
def test_output_that_runs_out_of_room_is_an_error(write, tmp_path, monkeypatch, command, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    write("a.mdl", FAULTY)
    with (tmp_path / "output").open("wb") as output:
        process = started(tmp_path, *command.split(), stdout=output, preexec_fn=_no_room)
    assert (process.communicate(timeout=120)[1], process.returncode) == (b"error: file too large\n", 2)
