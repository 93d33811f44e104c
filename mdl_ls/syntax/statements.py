"""Reads any one leaf token by token. This defines the grammar; the quicker readers must agree with it."""

import re

from mdl_ls.schema import keywords
from mdl_ls.syntax.leaves import Blank, Closer, Comment, Header, Leaf, Problem, ProblemKind, Rows, RowShape, Statement
from mdl_ls.syntax.limits import MAX_STATEMENT_TOKENS, MAX_TOKEN_BYTES
from mdl_ls.syntax.rows import LONG_LIST, trailing_comment_end
from mdl_ls.syntax.tokens import NUMBERS, Scanner, Token, excerpt

_LETTERS = {"integer": "i", "float": "f", "non_finite": "f", "string": "s", "word": "w"}
_UNREADABLE = frozenset({"junk", "open_string", "open_comment", ":", "<="})
_LINE_BREAK = re.compile(rb"[\r\n]")
_IN_TAN, _OUT_TAN = (b"InTan", b"inTan", b"intan"), (b"OutTan", b"outTan", b"outtan")


class StatementReader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._scanner = Scanner(data)

    def read(self, start: int) -> Leaf:
        first = self._scanner.at(start)
        if first.kind == "end":
            return Blank(self._data[start:])
        if first.kind == "comment":
            return Comment(self._data[start : first.end])
        self._start = self._end = start
        self._next = first
        self._taken = 0
        self._plain = True
        self._problem: Problem | None = None
        self._args: list[bytes] = []
        if first.kind == "word":
            return self._named()
        if first.kind == "}":
            self._take()
            self._accept(",")
            return Closer(self._text())
        if first.kind == "{" and (self._after(first.end).kind == "}" or self._opens_long_list(first)):
            # A run of rows cannot be empty, so a list without numbers is a block, as a long one is.
            return Header(self._data[start : first.end])
        if first.kind in NUMBERS or first.kind == "{":
            return self._row()
        return self._finish("", False, "")

    def _text(self) -> bytes:
        return self._data[self._start : self._end]

    def _after(self, offset: int) -> Token:
        while (token := self._scanner.at(offset)).kind == "comment":
            offset = token.end
        return token

    def _take(self) -> Token:
        token = self._next
        if token.kind == "non_finite" or self._data.find(b"/", self._end, token.start) >= 0:
            self._plain = False
        self._end, self._next = token.end, self._after(token.end)
        self._taken += 1
        if token.kind == "word" and len(token.text) > MAX_TOKEN_BYTES:
            message = f"this word is longer than the limit of {MAX_TOKEN_BYTES:,} bytes"
            self._complain(ProblemKind.TOKEN_TOO_LONG, token, message)
        if self._taken == MAX_STATEMENT_TOKENS:
            message = f"this statement is longer than the limit of {MAX_STATEMENT_TOKENS:,} tokens"
            self._complain(ProblemKind.STATEMENT_TOO_LONG, token, message, unclosed=True)
        if self._taken >= MAX_STATEMENT_TOKENS:
            self._next = Token("end", token.end, token.end, b"")
        return token

    def _take_value(self) -> str:
        token = self._take()
        self._args.append(token.text)
        return _LETTERS[token.kind]

    def _accept(self, kind: str) -> bool:
        return self._next.kind == kind and bool(self._take())

    def _on_same_line(self) -> bool:
        return _LINE_BREAK.search(self._data, self._end, self._next.start) is None

    def _at_key(self, token: Token) -> bool:
        return token.kind in NUMBERS and self._after(token.end).kind == ":"

    def _complain(self, kind: ProblemKind, token: Token, message: str, unclosed: bool = False) -> None:
        if self._problem is None or (unclosed and not self._problem.unclosed):
            self._problem = Problem(kind, token.start - self._start, token.end - self._start, message, unclosed)

    def _take_unreadable(self) -> None:
        token = self._take()
        if token.kind == "open_string" and len(token.text) > MAX_TOKEN_BYTES + 1:
            message = f'this string has no closing `"` within the limit of {MAX_TOKEN_BYTES:,} bytes'
            self._complain(ProblemKind.TOKEN_TOO_LONG, token, message, unclosed=True)
        elif token.kind == "open_string":
            self._complain(ProblemKind.OPEN_STRING, token, 'this string has no closing `"`', unclosed=True)
        elif token.kind == "open_comment":
            self._complain(ProblemKind.OPEN_COMMENT, token, "this comment has no closing `*/`", unclosed=True)
        elif re.match(rb"[-+]?\.?\d", token.text) and token.kind == "junk":
            self._complain(ProblemKind.NOT_A_NUMBER, token, f"`{excerpt(token.text)}` is not a number")
        else:
            self._complain(ProblemKind.UNEXPECTED, token, f"unexpected `{excerpt(token.text)}`")

    def _finish(self, name: str, static: bool, shape: str, may_open: bool = False) -> Statement:
        """Takes the comma or brace, and whatever on this line is in the way of it."""
        if not self._taken:
            self._take_unreadable()
        if self._problem or (self._next.kind in _UNREADABLE and self._on_same_line()):
            while self._next.kind not in ("{", "}", ",", "end") and self._on_same_line():
                self._take_unreadable()
        opens = may_open and self._next.kind == "{" and (self._problem is None or self._on_same_line())
        ended = self._accept("{" if opens else ",")
        return self._statement(Header if opens else Statement, name, static, shape, ended)

    def _statement(self, leaf_type: type[Statement], name: str, static: bool, shape: str, ended: bool) -> Statement:
        plain = self._plain and ended and self._problem is None
        return leaf_type(self._text(), name, plain, self._problem, static, shape, self._args)

    def _named(self) -> Statement:
        word = self._take()
        static = word.text == b"static" and self._next.kind == "word"
        name = (self._take() if static else word).text.decode()
        shape = ""
        while self._is_value_of(name, shape):
            shape += self._take_value()
        if shape and self._next.kind == "<=" and self._after(self._next.end).kind in NUMBERS:
            self._take()
            shape += "<=" + self._take_value()
        if self._next.kind == "{":
            inside = self._after(self._next.end)
            numeric = inside.kind in NUMBERS and not self._at_key(inside)
            has_braced_rows = name in keywords.TABLES - keywords.BARE_TABLES and (shape or name not in keywords.VECTORS)
            if numeric and has_braced_rows and not self._on_same_line():
                return self._finish(name, static, shape)  # The table lacks its brace; this one opens its first row.
            if not shape and self._is_vector(name, static, inside, numeric):
                return self._finish(name, static, self._vector(words=True))
        return self._finish(name, static, shape, may_open=True)

    def _is_value_of(self, name: str, shape: str) -> bool:
        """Whether the next token belongs to this statement, rather than starting another after a missing comma."""
        token = self._next
        if token.kind == "word":
            if shape:
                return False
            if name in keywords.WORD_VALUED:
                return True
            starts_statement = token.text == b"static" or token.text.decode() in keywords.ALL
            return self._on_same_line() and not (starts_statement and name in keywords.ALL)
        if token.kind not in _LETTERS or self._at_key(token):
            return False
        if name in keywords.BARE_TABLES and self._after(token.end).kind == ",":
            return False  # The first row of a table that lacks its brace.
        return not shape or self._on_same_line() or (name in keywords.TWO_COUNTS and len(shape) == 1)

    def _is_vector(self, name: str, static: bool, inside: Token, numeric: bool) -> bool:
        if name in keywords.VECTORS and name not in keywords.BLOCKS:
            return True
        if name in keywords.TABLES:
            return name in keywords.VECTORS and inside.kind != "{"
        if name not in keywords.ALL:  # Perhaps a misspelt table.
            return numeric and _LINE_BREAK.search(self._data, self._next.end, inside.start) is None
        return numeric or (static and inside.kind == "}")

    def _vector(self, words: bool = False) -> str:
        """Takes values in braces, and gives their shape."""
        opener = self._take()
        letters = ""
        comma: Token | None = None
        while self._next.kind != "}":
            token = self._next
            # Past the end of its line, an open vector must not swallow the statements that follow.
            continues = token.kind in {*NUMBERS, ","} or self._on_same_line() or (words and set(letters) <= {"w"})
            if token.kind in ("{", "end") or not continues or self._at_key(token):
                self._complain(ProblemKind.OPEN_VECTOR, opener, "this `{` has no closing `}`", unclosed=True)
                return "{?}"
            if token.kind == "," and letters and comma is None:
                comma = self._take()
            elif token.kind in NUMBERS or (words and token.kind in _LETTERS):
                if letters and comma is None:
                    self._complain(
                        ProblemKind.NO_COMMA_BEFORE_VALUE, token, f"a comma is missing before `{excerpt(token.text)}`"
                    )
                letters, comma = letters + self._take_value(), None
            else:
                self._take_unreadable()
        if comma and "w" not in letters:
            self._complain(
                ProblemKind.NO_NUMBER_AFTER_COMMA, comma, "a number is missing after this comma, or a `}` before it"
            )
        self._take()
        kinds = set(letters)
        letter = "i" if kinds <= {"i"} else "f" if kinds <= {"i", "f"} else "w" if kinds == {"w"} else "?"
        return f"{{{letter}{len(letters)}}}"

    def _value_width(self) -> int | None:
        """Takes a bare number or a vector. None if there is neither."""
        if self._next.kind == "{":
            before, opener = len(self._args), self._next
            if self._vector() != "{?}" and len(self._args) == before and not self._problem:
                self._complain(ProblemKind.NO_VALUE, opener, "there are no numbers in these braces")
            return len(self._args) - before
        if self._next.kind in NUMBERS and not self._at_key(self._next):
            self._take_value()
            return 0
        return None

    def _opens_long_list(self, brace: Token) -> bool:
        """By its commas alone, so that a slip among the first numbers does not make one statement of them all."""
        token, commas = brace, 0
        for _ in range(3 * LONG_LIST):
            token = self._after(token.end)
            if token.kind in ("{", "}", ":", "end") or (token.kind == "word" and token.text.decode() in keywords.ALL):
                return False
            if (commas := commas + (token.kind == ",")) == LONG_LIST:
                return True
        return False

    def _opens_row(self, brace: Token) -> bool:
        inside = self._after(brace.end)
        if inside.kind in NUMBERS:
            return not self._at_key(inside)
        is_keyword = inside.kind == "word" and inside.text.decode() in keywords.ALL
        return not (
            is_keyword or inside.kind in ("{", "end") or _LINE_BREAK.search(self._data, brace.end, inside.start)
        )

    def _row(self) -> Leaf:
        first = self._next
        if first.kind == "{" and not self._opens_row(first):
            self._complain(ProblemKind.UNEXPECTED, self._take(), "unexpected `{`", unclosed=True)
            return self._statement(Statement, "", False, "", ended=False)
        keyed = self._at_key(first)
        if keyed:
            self._take_value()
            colon = self._take()
        width = self._value_width()
        if width is None:
            if self._next.kind in (",", "}", "end") or not self._on_same_line():
                self._complain(ProblemKind.NO_VALUE, colon, "this key has no value")
            else:
                self._take_unreadable()
        if width is None or self._problem or (self._next.kind in _UNREADABLE and self._on_same_line()):
            return self._finish("", False, "")
        missing = self._comma()
        tangents = False
        if keyed and self._next.text in _IN_TAN:
            key_alone = self._end, self._next, missing
            for words in (_IN_TAN, _OUT_TAN):
                tangents = self._next.text in words and bool(self._take()) and self._value_width() == width
                if not tangents or self._problem:
                    tangents = False
                    self._end, self._next, missing = key_alone
                    break
                missing += self._comma()
        end = trailing_comment_end(self._data, self._end)
        return Rows(
            self._data[self._start : end], plain=False, shape=RowShape(keyed, width, tangents), missing_commas=missing
        )

    def _comma(self) -> tuple[int, ...]:
        """Takes a comma, or gives the offset where one is missing."""
        return () if self._accept(",") else (self._end - self._start,)
