"""A file that is not what its name says is reported with the cause."""

import pytest

from mdl_ls import MdlError
from mdl_ls.api import conversion
from mdl_ls.api.formats import Format
from tests.markup import CASES, CLEAN

POINTER = (CASES / "lfs-pointer.mdx").read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (POINTER, "Git LFS pointer"),
        (b"", "is empty"),
        (b"MD", "does not start with `MDLX`"),
        (b"\x89\x01\x02\x03", "does not start with `MDLX`"),
        (CLEAN, "rename it to `.mdl`"),
        ("\ufeff" + "// A long heading\r\n" * 500 + CLEAN, "rename it to `.mdl`"),
        (CLEAN.encode("utf-16"), "rename it to `.mdl`"),
    ],
    ids=["pointer", "empty", "cut", "binary", "text", "text after comments", "UTF-16 text"],
)
def test_an_mdx_in_a_folder(run, write, content, cause):
    write("a.mdx", content)
    checked, converted = run("check", "."), run("convert", ".", "--to", "mdl")
    assert (checked.exit_code, cause in checked.stdout) == (1, True)
    assert (converted.exit_code, cause in converted.stderr) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
def test_markdown_that_quotes_a_model_is_passed_over(run, write, encoding):
    write("a.mdx", f"# Модель\n\n```\n{CLEAN}```\n".encode(encoding))
    assert run("check", ".").exit_code == 0


@pytest.mark.parametrize(
    "command",
    [
        *(f"{job} a.{suffix}" for job in ("check", "convert") for suffix in ("mdl", "mdx", "doo")),
        *("view a.mdx", "view a.doo", "convert a.json", "format a.mdl", "check --fix a.mdl"),
    ],
)
def test_a_pointer_under_any_name(run, write, command):
    path = write(command.split()[-1], POINTER)
    result = run(*command.split())
    assert (result.exit_code > 0, "`git lfs pull`" in result.output, path.read_bytes()) == (True, True, POINTER)


@pytest.mark.parametrize("format_", [Format.MDX, Format.DOO])
def test_a_pointer_as_an_editor_views_it(format_):
    with pytest.raises(MdlError, match="Git LFS pointer"):
        conversion.view(POINTER, format_)
