"""The pieces that a file is cut into. Joined in order, their texts are the file.

A leaf holds the white space before it. It never changes and does not know its position, so versions share it.
"""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from mdl_ls.syntax.tokens import NUMBERS, SPACE, Token, tokenize

_LEAD = re.compile(SPACE)


class ProblemKind(Enum):
    """What code goes by, since a message may be reworded."""

    OUTSIDE_ANY_BLOCK = auto()
    UNEXPECTED = auto()
    NOT_A_NUMBER = auto()
    NO_VALUE = auto()
    NO_COMMA_BEFORE_VALUE = auto()
    NO_NUMBER_AFTER_COMMA = auto()
    OPEN_STRING = auto()
    OPEN_COMMENT = auto()
    OPEN_VECTOR = auto()
    OPEN_BLOCK = auto()
    UNOPENED_VECTOR = auto()
    UNOPENED_BLOCK = auto()
    EXTRA_CLOSER = auto()
    TOKEN_TOO_LONG = auto()
    STATEMENT_TOO_LONG = auto()
    TOO_DEEP = auto()


class Problem(NamedTuple):
    """A syntax error. Offsets count from the start of the leaf or segment that has it."""

    kind: ProblemKind
    start: int
    end: int
    message: str
    unclosed: bool = False
    """A brace, string or comment is left open, so the structure after it is a guess."""


class Leaf(Struct, eq=False, gc=False):
    """A struct, because a large model has many and a plain class's `__init__` is slow."""

    text: bytes
    name: str = ""
    plain: bool = True
    """It is known to have no problem, comment, missing comma or non-finite number, so nobody need look for one."""
    problem: Problem | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text[:60]!r})"

    @property
    def lead(self) -> bytes:
        """The white space before the first token."""
        match = _LEAD.match(self.text)
        return match[0] if match else b""

    @property
    def starts_line(self) -> bool:
        lead = self.lead
        return b"\n" in lead or b"\r" in lead

    @property
    def is_run(self) -> bool:
        """Whether it is several rows. Then its numbers are finite, and its comments are `//` ones that trail a row."""
        return isinstance(self, Rows) and self.count > 1

    def tokens(self) -> list[Token]:
        """The tokens other than comments, with offsets in `text`."""
        return [token for token in tokenize(self.text) if token.kind != "comment"]

    def same_as(self, other: "Leaf") -> bool:
        return type(self) is type(other) and self.text == other.text and self.problem == other.problem


class Blank(Leaf):
    """The byte order mark, or the white space that ends the file."""


class Unread(Leaf):
    """The whole of a file that is not a model, or is past a limit."""


class Comment(Leaf):
    """One that stands between statements."""


class Closer(Leaf):
    """The `}` of a block, with any comma after it."""

    @property
    def comma(self) -> bool:
        return self.text.endswith(b",")


class Statement(Leaf):
    """A keyword with its values and comma. Text that fits no other leaf is a nameless one with a problem."""

    static: bool = False
    shape: str = ""
    """A letter for each value: `i`nteger, `f`loat, `s`tring or `w`ord. `{f3}` is a vector, `i<=i` has a slot."""
    args: list[bytes] = field(default_factory=list)
    """The text of each value, or of each component. Strings keep their quotes."""

    @property
    def comma(self) -> bool:
        return self.text.endswith(b",")

    def name_token(self) -> Token:
        """The keyword, or the first token where there is none."""
        if self.name and self.plain and not self.static:
            word = self.name.encode()
            start = self.text.index(word)
            return Token("word", start, start + len(word), word)
        return self.tokens()[1 if self.static and self.name else 0]

    def arg_tokens(self) -> list[Token]:
        """The token of each of `args`."""
        after_name = self.tokens()
        if self.static:
            del after_name[0]
        if self.name:
            del after_name[0]
        return [token for token in after_name if token.kind in NUMBERS or token.kind in ("string", "word")]


class Header(Statement):
    """A block's first line, up to its `{`. A nameless one opens a long list of numbers."""


class _RowParts(NamedTuple):
    keyed: bool
    width: int
    """How many numbers stand in the value's braces; 0 for a bare number."""
    tangents: bool


class RowShape(_RowParts):
    @cached_property
    def numbers(self) -> int:
        """How many numbers one row holds, counting a key's time and tangents."""
        return self.keyed + max(self.width, 1) * (3 if self.tangents else 1)


BARE = RowShape(keyed=False, width=0, tangents=False)


class Rows(Leaf):
    """A run of table rows or keys of one shape, with the comments that trail them.

    Where a run is cut into leaves depends on the edits made so far, and must never show in a result.
    """

    shape: RowShape = BARE
    count: int = 1
    missing_commas: tuple[int, ...] = ()
    fits_json: bool = False
    """With other brackets it is JSON, so it can be decoded in bulk: it is plain, and has no `.5`, `+1` or `007`."""
    memo: dict[object, Any] = field(default_factory=dict)
    """Facts about these rows that need no context. Rows with comments may have their text with those `blanked`."""


class Unprinted(Rows, kw_only=True):
    """Rows that came as numbers, not as text. Those are in `memo`, and the text is made only if someone reads it.

    So its length is not known, and offsets after it are not those of the whole text.
    """

    printed: Callable[[Any], bytes]
    """The text of such rows, from a flat array of their numbers."""
    room: int
    """The offsets that it takes up. Its text needs no more."""
    line_ends: int
    are_whole: bool
    """Whether every number is spelled as a whole one."""

    def editable(self, stored: Any) -> "Unprinted":
        """Such rows with these numbers, which behave in every way as their text would.

        Spaces before it fill its `room`, so offsets are true. Its `numbers` are the decimals that the text spells.
        """
        return replace(self, memo={"stored": stored, "numbers": stored} if self.are_whole else {"stored": stored})

    @property  # type: ignore[misc]
    def text(self) -> bytes:  # type: ignore[override]
        if "text" not in (memo := self.memo):
            is_editable = "stored" in memo
            memo["text"] = self.printed(memo["stored" if is_editable else "numbers"]).rjust(self.room * is_editable)
        text: bytes = memo["text"]
        return text
