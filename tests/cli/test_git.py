"""`view --for-diff` as git's textconv."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from mdl_ls import mdl_to_mdx
from tests.markup import CASES

MDX = mdl_to_mdx((CASES / "v1100-game-dialect.mdl").read_bytes())
DOO = (CASES / "v8-skin.doo").read_bytes()
POINTER = (CASES / "lfs-pointer.mdx").read_bytes()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_log_goes_through_every_state_of_a_file(write, tmp_path):
    def git(*arguments):
        environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)

    git("init")
    git("config", "diff.wc3.textconv", f"{shlex.quote(sys.executable)} -m mdl_ls view --for-diff")
    write(".gitattributes", "*.mdx diff=wc3\n*.doo diff=wc3\n")
    for model, placements in [(MDX, DOO), (MDX[:-5], DOO[:80]), (b"# A page\n", POINTER)]:
        write("a.mdx", model)
        write("a.doo", placements)
        git("add", ".")
        git("commit", "-m", "Change")
    log = git("log", "-p")
    assert log.stderr == b""
    for shown in (b"+\tFormatVersion 1100,", b"PIVT chunk", b"+# A page", b'"incomplete"', b"+oid sha256:"):
        assert shown in log.stdout


@pytest.mark.parametrize("toml", ['dialect = "fan"', "not toml"])
def test_settings_change_nothing(run, write, toml):
    write("a.mdx", MDX)
    plain = run("view", "a.mdx").stdout
    write("mdl-ls.toml", toml)
    assert run("view", "--for-diff", "a.mdx").stdout == plain


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.mdx", MDX[:-5]), ("a.doo", DOO[:80]), ("a.doo", b"\0\0")],
    ids=["cut model", "cut placements", "neither"],
)
def test_a_change_in_the_damaged_part_shows(run, write, name, data):
    results = [run("view", "--for-diff", str(write(name, data[:-1] + last))) for last in (b"\1", b"\2")]
    assert [result.exit_code for result in results] == [0, 0]
    assert results[0].stdout != results[1].stdout
