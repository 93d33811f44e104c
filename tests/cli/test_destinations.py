"""No result of `convert` is lost or misplaced."""

import sys

import pytest

from mdl_ls import mdl_to_mdx
from tests.markup import CLEAN, TORCH

MDX = mdl_to_mdx(CLEAN.encode())

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="this needs links, and names that differ only in case")


@linux_only
def test_two_sources_with_one_result_are_refused_and_the_rest_is_done(run, write, tmp_path):
    for name, text in {"a.mdl": CLEAN, "a.MDL": TORCH, "b.mdl": CLEAN}.items():
        write(name, text)
    result = run("convert", ".", "--to", "mdx", "--force")
    assert (result.exit_code, "a.MDL and a.mdl would have the same result, a.mdx" in result.stderr) == (2, True)
    assert [path.name for path in tmp_path.glob("*.mdx")] == ["b.mdx"]


@linux_only
def test_a_link_and_its_target_each_get_a_result(run, write, tmp_path):
    (tmp_path / "link.mdl").symlink_to(write("real.mdl", CLEAN))
    assert run("convert", ".", "--to", "mdx").exit_code == 0
    assert (tmp_path / "link.mdx").read_bytes() == (tmp_path / "real.mdx").read_bytes() == MDX


@linux_only
def test_a_link_back_to_the_source_is_not_written_through(run, write, tmp_path):
    source = write("a.mdx", MDX)
    (tmp_path / "a.mdl").symlink_to(source)
    assert (run("convert", "a.mdx", "--force").exit_code, source.read_bytes()) == (2, MDX)


@pytest.mark.parametrize("arguments", ["Hero.mdl", "Hero.mdl .", ". --to mdx"])
def test_an_extension_in_capitals_is_the_same_file(run, write, tmp_path, arguments):
    write("Hero.mdl", CLEAN)
    old = write("Hero.MDX", mdl_to_mdx(TORCH.encode()))
    assert "already there" in run("convert", *arguments.split()).stderr
    assert (run("convert", *arguments.split(), "--force").exit_code, old.read_bytes()) == (0, MDX)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Hero.MDX", "Hero.mdl"]


def test_a_name_that_ends_in_a_slash_is_a_folder(run, write, tmp_path):
    write("a.mdl", CLEAN)
    assert (run("convert", "a.mdl", "new/").exit_code, (tmp_path / "new/a.mdx").read_bytes()) == (0, MDX)
    assert (run("convert", "-", "other/", input=CLEAN).exit_code, (tmp_path / "other").exists()) == (2, False)
