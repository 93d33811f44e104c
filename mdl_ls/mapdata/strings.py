"""`war3map.wts`, the texts that other files name as `TRIGSTR_012`."""

import re
from collections.abc import Mapping

from mdl_ls.errors import MdlError
from mdl_ls.mapdata.cursor import MAX_ENTRIES, require_readable_size, too_many_entries

_HEADING = re.compile(rb"STRING[ \t]+(\d{1,10})")
_OPENING = re.compile(rb"\n[ \t]*\{[ \t]*\r?\n?")
_REFERENCE = re.compile(rb"TRIGSTR_(\d{1,10})")
_COLOUR_CODE = re.compile(r"\|(?:c[0-9a-f]{8}|[rn|])", re.IGNORECASE)


def read_strings(data: bytes) -> dict[int, bytes]:
    """By number. Of two with one number, the first counts."""
    require_readable_size(data)
    strings: dict[int, bytes] = {}
    at = 0
    for _ in range(MAX_ENTRIES + 1):
        if not (heading := _HEADING.search(data, at)):
            return strings
        opening = _OPENING.search(data, heading.end())
        if not opening or (at := data.find(b"\n}", opening.end() - 1)) < 0:
            raise MdlError(f"the file is cut short: string {int(heading[1])} has no closing brace", heading.start())
        strings.setdefault(int(heading[1]), data[opening.end() : at].removesuffix(b"\r"))
    raise too_many_entries(at)


def resolved(text: bytes, strings: Mapping[int, bytes]) -> bytes:
    """The string that a `TRIGSTR_` names. Any other text, or one that names nothing, stays."""
    return strings.get(int(match[1]), text) if (match := _REFERENCE.match(text)) else text


def without_colours(text: str) -> str:
    """As the game shows it, on one line."""
    return " ".join(_COLOUR_CODE.sub(lambda code: {"|n": " ", "||": "|"}.get(code[0].lower(), ""), text).split())
