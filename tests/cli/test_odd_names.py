"""A name, of a file or in one, is shown as text on the line of its message."""

import sys

import pytest

from mdl_ls import mdl_to_mdx
from tests.doo.samples import EXAMPLE
from tests.markup import TORCH, changed

NAME = "a\x1b[2J\n::error::b\r::error::c"
FAULTY = changed(TORCH, "Textures 3", "Textures 9")

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such file name")


def assert_plain(result):
    assert "a\\x1b[2J\\n" in result.output
    assert "\x1b[2J" not in result.output
    assert not [line for line in result.output.splitlines() if line.lstrip().startswith("::error::")]


@pytest.mark.parametrize(
    ("files", "command"),
    [
        *(({"@.mdl": FAULTY}, f"check . --output-format {name}") for name in ("text", "concise", "github")),
        ({}, "check @.mdl"),
        ({"@/a.txt": ""}, "check @"),
        ({"@/a.mdl": TORCH, "@/mdl-ls.toml": "select = 1"}, "check ."),
        ({"@/a.mdl": TORCH, "@/mdl-ls.toml": "select = ['none-such']"}, "check ."),
        ({"a.mdl": TORCH, "mdl-ls.toml": '"a\\u001b[2J\\n::error::b" = 1'}, "check ."),
        ({"@.mdl": TORCH, "mdl-ls.toml": "exclude = ['*.mdl']"}, "check @.mdl"),
        ({"@.mdl": "Version{}"}, "format --check ."),
        ({"@.mdl": "Version{}"}, "format --diff ."),
        ({"@.mdl": "Version{"}, "format ."),
        ({"@.mdl": TORCH}, "convert @.mdl"),
        ({"@.mdl": TORCH, "@.mdx": mdl_to_mdx(TORCH.encode())}, "convert @.mdl"),
        ({"@.mdl": TORCH, "@.mdx": "# Markdown"}, "convert @.mdl"),
        ({"@.doo": EXAMPLE.read_bytes()[:-30]}, "view @.doo"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_names_of_files(run, write, files, command):
    for name, content in files.items():
        write(name.replace("@", NAME), content)
    assert_plain(run(*(word.replace("@", NAME) for word in command.split()), color=True))
