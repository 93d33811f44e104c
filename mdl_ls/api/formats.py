"""The kinds of file that we know."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from enum import StrEnum
from pathlib import Path


class Format(StrEnum):
    MDL = "mdl"
    MDX = "mdx"
    DOO = "doo"
    JSON = "json"

    @property
    def suffix(self) -> str:
        return f".{self}"

    @property
    def counterpart(self) -> "Format":
        """What it converts to."""
        return _COUNTERPARTS[self]


_COUNTERPARTS = {Format.MDL: Format.MDX, Format.MDX: Format.MDL, Format.DOO: Format.JSON, Format.JSON: Format.DOO}
_BY_SUFFIX = {format_.suffix: format_ for format_ in Format}
_BY_SIGNATURE = {b"W3do": Format.DOO, b"MDLX": Format.MDX}


def named_format(path: Path) -> Format | None:
    return _BY_SUFFIX.get(path.suffix.lower())


def is_markdown(path: Path) -> bool:
    """`.mdx` is also Markdown with JSX. Such a file is text, and a model, even a damaged one, is not."""
    if named_format(path) is Format.MDX:
        with suppress(OSError), path.open("rb") as file:
            head = file.read(1024)
            return head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or not (head.startswith(b"MDLX") or b"\0" in head)
    return False


def format_of(path: Path | None, data: bytes) -> Format:
    """By the extension or, for standard input and names such as `a.mdl.bak`, by the first bytes."""
    if named := path and named_format(path):
        return named
    if data[:256].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return Format.JSON
    return _BY_SIGNATURE.get(data[:4], Format.MDL)
