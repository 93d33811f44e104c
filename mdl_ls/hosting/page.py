"""The page's own files. `editors/preview` is built into this package, and a checkout does not hold the result."""

from pathlib import Path
from typing import NamedTuple

from mdl_ls.errors import MdlError

FOLDER = Path(__file__).with_name("built")
_FILES = {
    "": ("index.html", "text/html"),
    "preview.js": ("preview.js", "text/javascript"),
    "preview.css": ("preview.css", "text/css"),
}


class Resource(NamedTuple):
    media_type: str
    data: bytes


class PageMissing(MdlError):
    code = "page-missing"


def read_page() -> dict[str, Resource]:
    """By their addresses within the page."""
    try:
        return {address: Resource(kind, (FOLDER / name).read_bytes()) for address, (name, kind) in _FILES.items()}
    except FileNotFoundError:
        raise PageMissing(
            "this installation has no preview page, which is built with Node.js. "
            "Install Node.js 20 or later with npm, and then install mdl-ls again"
        ) from None
