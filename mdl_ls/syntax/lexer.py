"""Cuts bytes into leaves, by the quickest reader that can take each."""

import re
from collections.abc import Iterator, Sequence

from mdl_ls.schema import keywords
from mdl_ls.syntax.leaves import Blank, Closer, Comment, Header, Leaf, Statement
from mdl_ls.syntax.rows import RowReader
from mdl_ls.syntax.statements import StatementReader
from mdl_ls.syntax.tokens import BYTE_ORDER_MARK, FINITE, INTEGER, SHORT_STRING, SPACE, WORD

_Form = tuple[type[Statement], list[str], bytes, dict[bytes, str]]
"""The type of leaf, its shape by number of values, what parts them, and the keywords for which that is certain."""

# Statements as exporters write them. The last group that matches says which form it is; a closing brace has none.
_USUAL = re.compile(
    rb"""%(space)b (?:
        \} (?: %(space)b , | (?!%(space)b/) )
      | (?P<static>static\ )?+ (?P<keyword>%(word)b) (?:
            \ (?: (?P<integer>%(integer)b),
                | \{\ ?(?: (?P<integers>%(integer)b(?:,\ %(integer)b){0,99}+)\ ?\},
                         | (?P<floats>%(finite)b(?:,\ %(finite)b){0,99}+)\ ?\}, )
                | (?P<float>%(finite)b),
                | (?P<string>%(string)b),
                | (?P<word>[A-HJ-MO-Z]\w*+|None),
                | (?P<counted_block>%(integer)b)\ \{
                | (?P<named_block>%(string)b)\ \{
                | (?P<twice_counted_block>%(integer)b\ %(integer)b)\ \{
                | (?P<bare_block>)\{ (?=%(space)b(?:[A-HJ-MO-Z{]|Im|Inte))
                | (?P<bare_table>)\{ )
          | (?P<flag>),
        )
      | (?P<comment>//)[^\r\n]*+
    )"""
    % {b"space": SPACE, b"word": WORD, b"integer": INTEGER, b"finite": FINITE, b"string": SHORT_STRING},
    re.VERBOSE,
)


def _form(leaf_type: type[Statement], shape: str, names: frozenset[str], separator: bytes = b"") -> _Form:
    shapes = [shape.format(count) for count in range(101)]
    return leaf_type, shapes, separator, {name.encode(): name for name in names}


_NOT_TABLES = keywords.ALL - keywords.TABLES | keywords.VECTORS
_GROUPS = _USUAL.groupindex
"""A match is quicker to ask by number than by name."""
_FORMS = {
    _GROUPS["integer"]: _form(Statement, "i", keywords.ALL),
    _GROUPS["integers"]: _form(Statement, "{{i{}}}", _NOT_TABLES, b", "),
    _GROUPS["floats"]: _form(Statement, "{{f{}}}", _NOT_TABLES, b", "),
    _GROUPS["float"]: _form(Statement, "f", keywords.ALL),
    _GROUPS["string"]: _form(Statement, "s", keywords.ALL),
    _GROUPS["word"]: _form(Statement, "w", keywords.WORD_VALUED),
    _GROUPS["counted_block"]: _form(Header, "i", keywords.ALL),
    _GROUPS["named_block"]: _form(Header, "s", keywords.ALL),
    _GROUPS["twice_counted_block"]: _form(Header, "ii", keywords.ALL, b" "),
    _GROUPS["bare_block"]: _form(Header, "", keywords.BLOCKS - keywords.VECTORS),
    _GROUPS["bare_table"]: _form(Header, "", keywords.BARE_TABLES),
    _GROUPS["flag"]: _form(Statement, "", keywords.ALL),
}
_STATIC_GROUP, _KEYWORD_GROUP, _COMMENT_GROUP = _GROUPS["static"], _GROUPS["keyword"], _GROUPS["comment"]


def lex(data: bytes, at_start: bool = True, cuts: Sequence[int] = (), quick: bool = True) -> Iterator[Leaf]:
    """The leaves of `data`. Without `quick`, all are read token by token, which gives the same result."""
    offset, size = 0, len(data)
    if at_start and data.startswith(BYTE_ORDER_MARK):
        offset = len(BYTE_ORDER_MARK)
        yield Blank(BYTE_ORDER_MARK)
    read_rows, read_tokens = RowReader(data, cuts).read, StatementReader(data).read
    match_usual, forms = _USUAL.match, _FORMS
    while offset < size:
        match = match_usual(data, offset) if quick else None
        if match is not None:
            if (group := match.lastindex) is None:
                offset = match.end()
                yield Closer(match[0])
                continue
            if group == _COMMENT_GROUP:
                offset = match.end()
                yield Comment(match[0])
                continue
            leaf_type, shapes, separator, names = forms[group]
            if name := names.get(match[_KEYWORD_GROUP]):
                text, value = match[0], match[group]
                if separator:
                    args = value.split(separator)
                elif value:
                    args = [value]
                else:
                    args = []
                offset += len(text)
                yield leaf_type(text, name, True, None, match[_STATIC_GROUP] is not None, shapes[len(args)], args)
                continue
        leaf = (quick and read_rows(offset)) or read_tokens(offset)
        offset += len(leaf.text)
        yield leaf
