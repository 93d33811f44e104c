"""Names files that are called `.mdl` and are not Warcraft III text models."""

import re
from typing import NamedTuple

from mdl_ls.syntax.tokens import BYTE_ORDER_MARK, LINE_COMMENT

HEAD_BYTES = 1024


class Refusal(NamedTuple):
    """Why a file was not read."""

    code: str
    message: str
    offset: int = 0


def _foreign(what: str) -> Refusal:
    return Refusal("not-warcraft-mdl", f"this is {what}, not a Warcraft III text model")


_RESAVE = "; save it as UTF-8 (in Notepad: File, Save As, Encoding)"
_START = rb"(?:%b)?(?:\s|%b|/\*.*?\*/|[%%#][^\r\n]*+)*+" % (BYTE_ORDER_MARK, LINE_COMMENT)

_SIGNATURES = tuple(
    (re.compile(pattern, re.DOTALL), refusal)
    for pattern, refusal in (
        (rb"MDLX", Refusal("binary-mdx-as-mdl", "this is a binary MDX model; rename it to `.mdx` to edit it as text")),
        (rb"\xff\xfe\0\0|\0\0\xfe\xff", Refusal("wrong-encoding", "this file is saved as UTF-32" + _RESAVE)),
        (rb"\xff\xfe|\xfe\xff", Refusal("wrong-encoding", "this file is saved as UTF-16" + _RESAVE)),
        (rb"\0?(?:[\t-~]\0){8}", Refusal("wrong-encoding", "this file is saved as UTF-16" + _RESAVE)),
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
