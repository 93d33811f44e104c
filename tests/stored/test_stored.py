"""What users stored with a release opens, whole. A folder holds files as that release wrote or read them."""

import tomllib
from pathlib import Path

import pytest

import doo_support
import mdl_ls
from mdl_ls.api.settings import settings_in

RELEASES = Path(__file__).parent


def each(pattern):
    paths = sorted(RELEASES.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: f"{path.parent.name}/{path.name}")


@each("*.mdl")
def test_mdx_comments_give_the_same_bytes(path):
    stored = path.with_suffix(".mdx").read_bytes()
    assert mdl_ls.mdl_to_mdx(path.read_bytes()) == stored
    assert mdl_ls.mdl_to_mdx(mdl_ls.format_mdl(path.read_bytes())) == stored


@each("*.json")
def test_placements_give_the_same_bytes(path):
    assert doo_support.dumps(doo_support.from_json(path.read_bytes())) == path.with_suffix(".doo").read_bytes()


@each("mdl-ls.toml")
def test_every_setting_is_taken(path):
    settings = settings_in(path.parent)
    for key, value in tomllib.loads(path.read_text()).items():
        assert getattr(settings, key.replace("-", "_")) == (tuple(value) if isinstance(value, list) else value)


@each("ignore-comments.txt")
def test_ignore_comments_still_hide_their_findings(path):
    def codes(text):
        return [finding.code for finding in mdl_ls.check(text)]

    text = path.read_bytes()
    shown = codes(text.replace(b"mdl-ls:", b""))
    assert (shown.count("list-count-mismatch"), shown.count("texture-empty")) == (2, 1)
    assert codes(text) == [code for code in shown if code not in ("list-count-mismatch", "texture-empty")]
