"""The kinds of file that we know."""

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
    """`.mdx` is also Markdown with JSX. That is any text but a model's own, or the pointer that stands for one."""
    from mdl_ls.syntax import signatures  # `--help` needs this module, and need not wait for the parser.

    with suppress(OSError):
        if named_format(path) is Format.MDX and path.is_file():
            with path.open("rb") as file:
                head = file.read(signatures.TEXT_HEAD_BYTES)
            return signatures.is_text(head) and not (signatures.is_text_model(head) or signatures.is_lfs_pointer(head))
    return False


def format_of(path: Path | None, data: bytes) -> Format:
    """By the extension or, for standard input and names such as `a.mdl.bak`, by the first bytes."""
    if named := path and named_format(path):
        return named
    if data[:256].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return Format.JSON
    return _BY_SIGNATURE.get(data[:4], Format.MDL)
