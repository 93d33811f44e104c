"""`view --for-diff` as git's textconv, and `merge` as its merge driver."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

import doo_support
from mdl_ls import mdl_to_mdx
from tests.markup import CASES

MDX = mdl_to_mdx((CASES / "v1100-game-dialect.mdl").read_bytes())
DOO = (CASES / "v8-skin.doo").read_bytes()
POINTER = (CASES / "lfs-pointer.mdx").read_bytes()
MDL_LS = f"{shlex.quote(sys.executable)} -m mdl_ls"


@pytest.fixture
def git(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")

    def git(*arguments, check=True):
        environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=check)

    git("init", "--initial-branch", "main")
    return git


def trees(**lives):
    """A tree of each type, each in a place of its own."""
    doodads = [{"type": type_, "position": [sum(type_.encode()), 0, 0], "life": life} for type_, life in lives.items()]
    return doo_support.dumps(doo_support.from_json(json.dumps({"doodads": doodads})))


def lives(path):
    return {record["type"].decode(): record["life"] for record in doo_support.loads(path.read_bytes()).records}


def test_two_branches_of_placements_are_merged(git, write):
    def commit(branch, data):
        git("checkout", "-B", branch, *([] if branch == "base" else ["base"]))
        path = write("карта 1/war3map.doo", data)
        git("add", ".")
        git("commit", "-m", "Change")
        return path

    git("config", "merge.doo.driver", f"{MDL_LS} merge %O %A %B")
    write(".gitattributes", "*.doo binary\n*.doo merge=doo\n")
    commit("base", trees(LTlt=100, ATtr=100))
    commit("north", trees(ATtr=100, LTlt=50, BTtw=100))
    commit("west", trees(LTlt=7, ZTtw=100))
    path = commit("south", trees(LTlt=100, WTst=100))
    git("merge", "north", "--no-edit")
    assert lives(path) == {"LTlt": 50, "WTst": 100, "BTtw": 100}
    assert len(set(doo_support.loads(before := path.read_bytes()).records["id"])) == 3

    refused = git("merge", "west", "--no-edit", check=False)
    assert (refused.returncode, path.read_bytes()) == (1, before)
    assert b'conflict: "LTlt" at 384, 0 (id 0): we set life to 50, and they set life to 7' in refused.stderr
    git("merge", "--abort")
    git("-c", f"merge.doo.driver={MDL_LS} merge --prefer theirs %O %A %B", "merge", "west", "--no-edit")
    assert lives(path) == {"LTlt": 7, "WTst": 100, "BTtw": 100, "ZTtw": 100}


@pytest.mark.parametrize(("name", "side"), [("base", "the base"), ("ours", "our version"), ("theirs", "their version")])
@pytest.mark.parametrize("data", [DOO[:80], POINTER], ids=["cut", "pointer"])
def test_nothing_is_merged_with_a_damaged_file(run, write, name, side, data):
    versions = {"base": trees(LTlt=100), "ours": trees(LTlt=50), "theirs": trees(LTlt=100, ATtr=1)} | {name: data}
    _, ours, _ = (write(*version) for version in versions.items())
    result = run("merge", *versions)
    assert (result.exit_code, ours.read_bytes()) == (2, versions["ours"])
    assert f"{side} cannot be read" in result.stderr
    assert ("LFS" in result.stderr) == (data == POINTER)


def test_an_empty_base_means_that_both_added_the_file(run, write):
    ours = write("ours", trees(LTlt=50))
    assert run("merge", str(write("base", "")), "ours", str(write("theirs", trees(ATtr=1)))).exit_code == 0
    assert lives(ours) == {"LTlt": 50, "ATtr": 1}


def test_the_log_goes_through_every_state_of_a_file(git, write):
    git("config", "diff.wc3.textconv", f"{MDL_LS} view --for-diff")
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
