"""What mdx-m3-viewer makes of a model or a texture."""

import shutil
import subprocess

import pytest

from tests.benchmarks.measure import peer_seconds
from tests.corpus import ROOT

needs_peer = pytest.mark.skipif(
    not shutil.which("node") or not (ROOT / "tests/benchmarks/node_modules/mdx-m3-viewer").is_dir(),
    reason="mdx-m3-viewer is not installed; `make peers` installs it",
)


def read_by_peer(models, folder):
    """The names of those that it reads, of some MDX files by name."""
    paths = {folder / f"{index}.mdx": name for index, name in enumerate(models)}
    for path, name in paths.items():
        path.write_bytes(models[name])
    return {paths[path] for path in peer_seconds("mdx", list(paths), rounds=1)}


def decoded_by_peer(textures, folder):
    """The RGBA bytes of some BLP1 files, by name. The folder must be empty."""
    for index, data in enumerate(textures.values()):
        (folder / str(index)).write_bytes(data)
    subprocess.run(["node", ROOT / "tests/textures/peer.cjs", folder], check=True)
    return {name: (folder / f"{index}.rgba").read_bytes() for index, name in enumerate(textures)}
