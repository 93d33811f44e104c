"""The lexical rules of MDL."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.syntax.limits import MAX_INTEGER_DIGITS, MAX_TOKEN_BYTES
from mdl_ls.wording import printable

WHITESPACE = b" \t\r\n"
BYTE_ORDER_MARK = b"\xef\xbb\xbf"

SPACE = rb"[ \t\r\n]*+"
INTEGER = rb"[-+]?+\d{1,%d}+" % MAX_INTEGER_DIGITS
FINITE = rb"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"
NON_FINITE = rb"[-+]?+(?:\d\.\#[A-Za-z]++\d*+|(?i:nan(?:\(\w*+\))?+|inf(?:inity)?+))"
WORD = rb"[A-Za-z_]\w*+"
LINE_COMMENT = rb"//[^\r\n]*+"
BLOCK_COMMENT = rb"/\*(?s:.*?)\*/"
_ENDS = rb"(?![\w.#+\-\x80-\xff])"
SHORT_STRING = rb'"[^"\r\n]{0,300}+"'
# Were a stray quote closed by the one that opens the next name, every later string on its line would turn inside out.
_NAME = rb'"(?![ \t/])[^"\r\n,{}]{0,260}+"[ \t]{0,64}+[,{]'
_LONG_STRING = rb'"[^"\r\n]{0,%d}+(?!%b)"' % (MAX_TOKEN_BYTES, _NAME)
# Only Popcorn strings really span lines. Anywhere else, a line break means that a quote is missing.
_STRING_OF_LINES = rb'"[^"]{0,260}+"(?=[ \t\r\n]{0,64}+[,{])'


def _token_pattern(comment: bytes) -> re.Pattern[bytes]:
    kinds = {
        b"punctuation": rb"[{},:]|<=",
        b"integer": INTEGER + _ENDS,
        b"float": FINITE + _ENDS,
        b"non_finite": NON_FINITE + _ENDS,
        b"word": WORD + _ENDS,
        b"string": b"|".join((SHORT_STRING, _LONG_STRING, _STRING_OF_LINES)),
        b"comment": comment,
        b"open_string": rb'"[^"\r\n]{0,%d}+' % (MAX_TOKEN_BYTES + 1),
        b"open_comment": rb"/\*[^\r\n]*+",
        b"junk": rb'(?:[^ \t\r\n{},:"/]++|/(?![/*]))++',
    }
    return re.compile(SPACE + b"(?:%s)" % b"|".join(b"(?P<%s>%s)" % kind for kind in kinds.items()))


TOKEN = _token_pattern(LINE_COMMENT + b"|" + BLOCK_COMMENT)
_TOKEN_AFTER_OPEN_COMMENT = _token_pattern(LINE_COMMENT)

NUMBERS = frozenset({"integer", "float", "non_finite"})


class Token(NamedTuple):
    kind: str
    """A group name of `TOKEN`, the punctuation itself, or "end"."""
    start: int
    end: int
    text: bytes


class Scanner:
    """Reads one token at any offset."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        # Once one `/*` has no end, no later one has, and searching again for each would be quadratic.
        self._open_comment = len(data)

    def at(self, offset: int) -> Token:
        match = (TOKEN if offset < self._open_comment else _TOKEN_AFTER_OPEN_COMMENT).match(self.data, offset)
        if match is None:
            return Token("end", len(self.data), len(self.data), b"")
        kind = match.lastgroup or ""
        text = match[kind]
        if kind == "punctuation":
            kind = text.decode()
        elif kind == "open_comment":
            self._open_comment = min(offset, self._open_comment)
        end = match.end()
        return Token(kind, end - len(text), end, text)


def tokenize(data: bytes, offset: int = 0) -> Iterator[Token]:
    """Every token from `offset` on, comments included."""
    scanner = Scanner(data)
    while (token := scanner.at(offset)).kind != "end":
        yield token
        offset = token.end


def to_float(number: bytes) -> float:
    """The value of any number token."""
    try:
        return float(number)
    except ValueError:  # The spellings of C runtimes: 1.#INF, -1.#IND, -nan(ind)
        return float((b"-" if number.startswith(b"-") else b"") + (b"inf" if b"#INF" in number.upper() else b"nan"))


def decode(text: bytes) -> str:
    """Bytes of a model, for people to read."""
    return text.decode("utf-8", "replace")


def excerpt(text: bytes | str, limit: int = 40) -> str:
    """A piece of a model, made short and printable enough to quote in a message."""
    whole = decode(text[: limit * 4 + 4]) if isinstance(text, bytes) else text
    shown = printable(whole[:limit])
    return shown + "..." if len(whole) > limit else shown
