"""The kinds of file that we know, and the one table of what is done with each."""

import re
from contextlib import suppress
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple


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
        return FORMATS[self].counterpart


class Job(NamedTuple):
    """A function in `api`, by name, so that a command imports only what it runs: converting needs no rules."""

    module: str
    function: str

    def load(self) -> Any:
        return getattr(import_module(f"mdl_ls.api.{self.module}"), self.function)


class Handling(NamedTuple):
    counterpart: Format
    check: Job
    """A `checking.Check`."""
    convert: Job
    """A `conversion.Conversion`, to the counterpart."""
    view: Job | None = None
    """A `conversion.Conversion` that gives as much text as can be read. Only a binary file has one."""
    signature: bytes | None = None
    """A pattern for its first bytes."""
    checked_in_folders: bool = True
    converts_by_settings: bool = False


FORMATS = {
    Format.MDL: Handling(
        counterpart=Format.MDX,
        check=Job("checking", "check_text"),
        convert=Job("conversion", "from_mdl"),
    ),
    Format.MDX: Handling(
        counterpart=Format.MDL,
        check=Job("checking", "check_binary_model"),
        convert=Job("conversion", "from_mdx"),
        view=Job("conversion", "salvage_mdx"),
        signature=b"MDLX",
        converts_by_settings=True,
    ),
    Format.DOO: Handling(
        counterpart=Format.JSON,
        check=Job("checking", "check_placements"),
        convert=Job("conversion", "from_doo"),
        view=Job("conversion", "salvage_doo"),
        signature=b"W3do",
    ),
    Format.JSON: Handling(
        counterpart=Format.DOO,
        check=Job("checking", "check_text"),  # Which says that it is not a model.
        convert=Job("conversion", "from_json"),
        signature=rb"[\xef\xbb\xbf \t\r\n]{0,255}\{",
        checked_in_folders=False,
    ),
}
CHECKED_SUFFIXES = [format_.suffix for format_, handling in FORMATS.items() if handling.checked_in_folders]
_BY_SUFFIX = {format_.suffix: format_ for format_ in Format}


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
    for format_, handling in FORMATS.items():
        if handling.signature and re.match(handling.signature, data):
            return format_
    return Format.MDL
