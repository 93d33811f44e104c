"""Merges placement files on disk."""

from pathlib import Path

import doo_support
from doo_support.merging import Side
from mdl_ls.api import files
from mdl_ls.errors import MdlError
from mdl_ls.syntax.signatures import LFS_POINTER, is_lfs_pointer


def merge_files(base: Path, ours: Path, theirs: Path, prefer: Side | None) -> doo_support.Merged:
    """Writes `ours`, unless a conflict is left. An empty `base` is what git gives when each side added the file."""
    base_data, our_data = _read("the base", base), files.read(ours)
    sides = (
        _loaded("the base", base_data) if base_data else None,
        _loaded("our version", our_data),
        _loaded("their version", _read("their version", theirs)),
    )
    try:
        merged = doo_support.merge(*sides, prefer or "ours")
    except doo_support.DooError as error:
        raise MdlError(str(error)) from None
    if prefer or not merged.conflicts:
        files.write(ours, doo_support.dumps(merged.placements), was=our_data)
    return merged


def _read(side: str, path: Path) -> bytes:
    try:
        return files.read(path)
    except OSError as error:
        raise MdlError(f"{side}, {path}, cannot be read: {files.explain(error)}") from None


def _loaded(side: str, data: bytes) -> doo_support.Placements:
    """Git's names for the three files say nothing, so a message names the side."""
    if is_lfs_pointer(data):
        raise MdlError(f"{side} cannot be read: {LFS_POINTER}")
    try:
        return doo_support.loads(data)
    except doo_support.DooError as error:
        raise MdlError(f"{side} cannot be read: {error}") from None
