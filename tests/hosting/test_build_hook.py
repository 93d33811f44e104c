"""Wheels of a project that has only our build settings, with a stand-in for npm."""

import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.corpus import ROOT

BUILT = "mdl_ls/hosting/built/preview.js"
WORKING = f'[ "$1" = ci ] || echo page > ../../{BUILT}'


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("npm", "has_page"), [(WORKING, True), ("exit 1", False), (None, False)], ids=["working", "failing", "none"]
)
def test_a_wheel_is_built_with_or_without_npm(tmp_path, npm, has_page):
    for folder in ("bin", "editors/preview", "mdl_ls/hosting/built"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("pyproject.toml", ".gitignore", "README.md", "mdl_ls/__init__.py", "editors/preview/hatch_build.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    if npm:
        (tmp_path / "bin/npm").write_text(f"#!/bin/sh\n{npm}\n")
        (tmp_path / "bin/npm").chmod(0o755)
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    built = subprocess.run(command, cwd=tmp_path, env={"PATH": tmp_path / "bin"}, capture_output=True, check=True)
    with ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert (BUILT in wheel.namelist(), b"needs Node.js" in built.stderr) == (has_page, not has_page)
