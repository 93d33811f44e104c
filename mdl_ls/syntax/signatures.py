"""Tells from its first bytes that a file is not what its name says."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from typing import NamedTuple

from mdl_ls.syntax.tokens import BYTE_ORDER_MARK, LINE_COMMENT

HEAD_BYTES = 1024
TEXT_HEAD_BYTES = 65_536
"""Enough to get past the comments at the top of a text model."""


class Refusal(NamedTuple):
    """Why a file was not read."""

    code: str
    message: str
    offset: int = 0


def _foreign(what: str) -> Refusal:
    return Refusal("not-warcraft-mdl", f"this is {what}, not a Warcraft III text model")


_RESAVE = "; save it as UTF-8 (in Notepad: File, Save As, Encoding)"
_START = rb"(?:%b)?(?:\s|%b|/\*.*?\*/|[%%#][^\r\n]*+)*+" % (BYTE_ORDER_MARK, LINE_COMMENT)
_TEXT_MODEL = re.compile(_START + rb'(?:Version|Model\s*"[^"]*")\s*\{', re.DOTALL)
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")
_LFS_START = rb"version https://git-lfs\.github\.com/spec/"
LFS_POINTER = "this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"

_SIGNATURES = tuple(
    (re.compile(pattern, re.DOTALL), refusal)
    for pattern, refusal in (
        (rb"MDLX", Refusal("binary-mdx-as-mdl", "this is a binary MDX model; rename it to `.mdx` to edit it as text")),
        (rb"\xff\xfe\0\0|\0\0\xfe\xff", Refusal("wrong-encoding", "this file is saved as UTF-32" + _RESAVE)),
        (rb"\xff\xfe|\xfe\xff", Refusal("wrong-encoding", "this file is saved as UTF-16" + _RESAVE)),
        (rb"\0?(?:[\t-~]\0){8}", Refusal("wrong-encoding", "this file is saved as UTF-16" + _RESAVE)),
        (_LFS_START, Refusal("not-warcraft-mdl", LFS_POINTER)),
        (rb"IDS[TQ]", _foreign("a Source or GoldSrc engine model")),
        (rb"IDPO", _foreign("a Quake model")),
        (_START + rb"(?:Model|Library)\s*\{\s*Name\b", _foreign("a Simulink model")),
        (_START + rb"mdl\s+\d+\.\d+\s*;", _foreign("an NVIDIA material definition")),
        # NUL bytes after a good start are damage, such as padding, and get a syntax error in their place.
        (rb"(?!%bVersion\b).*?\0" % _START, _foreign("a binary file")),
    )
)


def identify(head: bytes) -> Refusal | None:
    return next((refusal for pattern, refusal in _SIGNATURES if pattern.match(head, 0, HEAD_BYTES)), None)


def is_lfs_pointer(data: bytes) -> bool:
    return re.match(_LFS_START, data) is not None


def is_wide_text(data: bytes) -> bool:
    """UTF-16 or UTF-32."""
    return (refusal := identify(data)) is not None and refusal.code == "wrong-encoding"


def without_utf16(data: bytes) -> bytes:
    """As UTF-8, if it has the byte order mark of UTF-16."""
    return data.decode("utf-16", "replace").encode() if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else data


def _text_head(data: bytes) -> bytes:
    return without_utf16(data[:TEXT_HEAD_BYTES])


def is_text(data: bytes) -> bool:
    """In any encoding. The first bytes of a binary file that was cut short are not text."""
    is_cut_binary = b"MDLX".startswith(data[:4]) or b"W3do".startswith(data[:4])
    return not is_cut_binary and not _CONTROL.search(_text_head(data))


def is_text_model(data: bytes) -> bool:
    """Whether it starts as one. A page that only quotes a model does not."""
    return _TEXT_MODEL.match(_text_head(data)) is not None
