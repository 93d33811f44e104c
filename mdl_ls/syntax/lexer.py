"""Cuts bytes into leaves, by the quickest reader that can take each."""

import re
from collections.abc import Iterator, Sequence

from mdl_ls.schema import keywords
from mdl_ls.syntax.leaves import Blank, Closer, Header, Leaf, Statement
from mdl_ls.syntax.rows import RowReader
from mdl_ls.syntax.statements import StatementReader
from mdl_ls.syntax.tokens import BYTE_ORDER_MARK, FINITE, INTEGER, ONE_LINE_STRING, SPACE, WORD

# Statements as exporters write them. The last group that matches says which form it is.
_USUAL = re.compile(
    rb"""%(space)b (?:
        \} (?: %(space)b , | (?!%(space)b/) )
      | (static\ )?+ (%(word)b) (?:
            \ (?: (%(integer)b), | \{\ ?(?: (%(integer)b(?:,\ %(integer)b){0,99}+)\ ?\},
                                          | (%(finite)b(?:,\ %(finite)b){0,99}+)\ ?\}, )
                | (%(finite)b), | (%(string)b), | ([A-HJ-MO-Z]\w*+|None),
                | (%(integer)b)\ \{ | (%(string)b)\ \{ | (%(integer)b\ %(integer)b)\ \{
                | ()\{ (?=%(space)b(?:[A-HJ-MO-Z{]|Im|Inte)) )
          | (),
        )
    )"""
    % {b"space": SPACE, b"word": WORD, b"integer": INTEGER, b"finite": FINITE, b"string": ONE_LINE_STRING},
    re.VERBOSE,
)

_NOT_TABLES = keywords.ALL - keywords.TABLES | keywords.VECTORS
# By group: the type of leaf, its shape, what parts its values, and the keywords for which that reading is certain.
_FORMS: dict[int, tuple[type[Statement], str, bytes, dict[bytes, str]]] = {
    group: (leaf_type, shape, separator, {name.encode(): name for name in names})
    for group, (leaf_type, shape, separator, names) in enumerate(
        (
            (Statement, "i", b"", keywords.ALL),
            (Statement, "{i%d}", b", ", _NOT_TABLES),
            (Statement, "{f%d}", b", ", _NOT_TABLES),
            (Statement, "f", b"", keywords.ALL),
            (Statement, "s", b"", keywords.ALL),
            (Statement, "w", b"", keywords.WORD_VALUED),
            (Header, "i", b"", keywords.ALL),
            (Header, "s", b"", keywords.ALL),
            (Header, "ii", b" ", keywords.ALL),
            (Header, "", b"", keywords.BLOCKS - keywords.VECTORS),
            (Statement, "", b"", keywords.ALL),
        ),
        start=3,
    )
}


def lex(data: bytes, at_start: bool = True, cuts: Sequence[int] = (), quick: bool = True) -> Iterator[Leaf]:
    """The leaves of `data`. Without `quick`, all are read token by token, which gives the same result."""
    offset, size = 0, len(data)
    if at_start and data.startswith(BYTE_ORDER_MARK):
        offset = len(BYTE_ORDER_MARK)
        yield Blank(BYTE_ORDER_MARK)
    read_rows, read_tokens, match_usual = RowReader(data, cuts).read, StatementReader(data).read, _USUAL.match
    leaf: Leaf | None
    while offset < size:
        leaf = None
        if not quick:
            pass
        elif (match := match_usual(data, offset)) is None:
            leaf = read_rows(offset)
        elif (group := match.lastindex) is None:
            leaf = Closer(match[0])
        else:
            leaf_type, shape, separator, names = _FORMS[group]
            text, static, keyword, value = match.group(0, 1, 2, group)
            if name := names.get(keyword):
                if separator:
                    args = value.split(separator)
                    shape = shape if leaf_type is Header else shape % len(args)
                else:
                    args = [value] if value else []
                leaf = leaf_type(text, name, static is not None, shape, args)
        if leaf is None:
            leaf = read_tokens(offset)
        offset += len(leaf.text)
        yield leaf
