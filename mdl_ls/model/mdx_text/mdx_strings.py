"""Names and paths, which MDX holds as any bytes and MDL as valid UTF-8 between quotes."""

import re
from collections.abc import Container
from urllib.parse import unquote_to_bytes

from mdl_ls.model.entities import Entity
from mdl_ls.model.mdx_text.mdx_comments import items_of
from mdl_ls.syntax import Segment, Statement

# Besides the quote: what editors drop, split lines on or offer to remove.
_UNSAFE = '"\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff'
_NEEDS_ESCAPES = re.compile(f"[{_UNSAFE}]")
_ESCAPED = re.compile(f"[%{_UNSAFE}]")
_ESCAPED_IN_LEGACY = re.compile(rb'[%"\x00-\x1f\x7f-\xff]')
_PERCENT = re.compile(rb"%(?:[0-9A-Fa-f]{2})?")
_LINE_BREAK = re.compile(rb"\r\n|\r|\n")


def _escapes(data: bytes) -> bytes:
    return b"".join([b"%%%02X" % byte for byte in data])


def shown(stored: bytes, may_span_lines: bool = False) -> tuple[bytes, list[bytes]]:
    """The text for between the quotes, and the comment items that it needs."""
    try:
        text = stored.decode()
    except UnicodeDecodeError:
        return _ESCAPED_IN_LEGACY.sub(lambda match: _escapes(match[0]), stored), [b"escaped"]
    if not _NEEDS_ESCAPES.search(text):
        return stored, []
    if may_span_lines:
        # Editors give all lines one ending, so a CR cannot stand in the text.
        if not _NEEDS_ESCAPES.search(text.replace("\r\n", "")):
            return stored.replace(b"\r\n", b"\n"), [b"crlf"]
        if not _NEEDS_ESCAPES.search(text.replace("\n", "")):
            return stored, []
    return _ESCAPED.sub(lambda match: _escapes(match[0].encode()).decode(), text).encode(), [b"escaped"]


def stored(text: bytes, items: Container[str]) -> bytes:
    """The bytes that a string stands for, given the names of the items on its line."""
    if "crlf" in items:
        text = _LINE_BREAK.sub(b"\r\n", text)
    return unquote_to_bytes(text) if "escaped" in items else text


def escaping_percents(text: bytes, kept_from: bytes = b"") -> bytes:
    """Plain text as an `escaped` string must spell it. An escape that `kept_from` has too stays one."""
    kept = set(_PERCENT.findall(kept_from)) - {b"%"}
    return _PERCENT.sub(lambda match: match[0] if match[0] in kept else b"%25" + match[0][1:], text)


def stored_string(segment: Segment, statement: Statement) -> bytes:
    """The string of a statement or heading, as MDX holds it."""
    return stored(statement.args[0][1:-1], items_of(segment, statement))


def stored_path(owner: Entity, name: str) -> bytes:
    """The bytes by which the game looks for the file that a field names. Empty if there is no such field."""
    statement = owner.statement(name)
    return stored_string(owner.segment, statement) if statement else b""
