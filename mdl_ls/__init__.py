"""Checks, formats and converts Warcraft III models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mdl_ls.errors import MdlError

if TYPE_CHECKING:
    from mdl_ls.api.assets.listing import Asset
    from mdl_ls.api.binary_models import mdl_to_mdx, mdx_to_mdl, salvage_mdx
    from mdl_ls.api.checking import check
    from mdl_ls.api.editing import apply
    from mdl_ls.api.findings import Finding
    from mdl_ls.api.formatting import format_mdl
    from mdl_ls.api.paths import assets, check_path, read_file

__all__ = [
    "Asset",
    "Finding",
    "MdlError",
    "apply",
    "assets",
    "check",
    "check_path",
    "format_mdl",
    "mdl_to_mdx",
    "mdx_to_mdl",
    "read_file",
    "salvage_mdx",
]

_MODULES = {
    "Asset": "assets.listing",
    "Finding": "findings",
    "apply": "editing",
    "assets": "paths",
    "check": "checking",
    "check_path": "paths",
    "format_mdl": "formatting",
    "mdl_to_mdx": "binary_models",
    "mdx_to_mdl": "binary_models",
    "read_file": "paths",
    "salvage_mdx": "binary_models",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that formatting and `--help` do not wait for NumPy.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"mdl_ls.api.{_MODULES[name]}"), name)
