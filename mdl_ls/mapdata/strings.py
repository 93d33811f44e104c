"""`war3map.wts`, the texts that other files name as `TRIGSTR_012`."""

import re
from collections.abc import Iterator

from mdl_ls.errors import MdlError
from mdl_ls.mapdata.cursor import MAX_ENTRIES, require_readable_size, too_many_entries

_HEADING = re.compile(rb"STRING[ \t]+(\d{1,10})")
_OPENING = re.compile(rb"\n[ \t]*+\{")
_CLOSING = re.compile(rb"\}(?:(?<=\n\})|(?=\s*+(?:STRING\s|\Z)))")
_REFERENCE = re.compile(rb"TRIGSTR_(\d{1,10})")
_COLOUR_CODE = re.compile(r"\|(?:c[0-9a-f]{8}|[rn|])", re.IGNORECASE)


def read_strings(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each with its number, one by one, so that those before any damage can still be used."""
    require_readable_size(data)
    at = 0
    for _ in range(MAX_ENTRIES + 1):
        if not (heading := _HEADING.search(data, at)):
            return
        opening = _OPENING.search(data, heading.end())
        if not opening or not (closing := _CLOSING.search(data, opening.end())):
            raise MdlError(f"the file is cut short: string {int(heading[1])} has no closing brace", heading.start())
        at = closing.end()
        yield int(heading[1]), data[opening.end() : closing.start()].strip(b"\r\n")
    raise too_many_entries(at)


def string_number(text: bytes) -> int | None:
    """Of the string that this text names, if it does."""
    return int(match[1]) if (match := _REFERENCE.match(text)) else None


def without_colours(text: str) -> str:
    """As the game shows it, on one line."""
    return " ".join(_COLOUR_CODE.sub(lambda code: {"|n": " ", "||": "|"}.get(code[0].lower(), ""), text).split())
