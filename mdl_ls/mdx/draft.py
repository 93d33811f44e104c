"""A block that is being put together. Tests hold its layout to the formatter's, and its leaves to the parser's."""

from collections.abc import Sequence
from functools import cache

from mdl_ls.mdx.reader import Reader
from mdl_ls.mdx.values import NONE, Value
from mdl_ls.model.mdx_text.mdx_comments import written
from mdl_ls.schema import Field, Kind
from mdl_ls.syntax.leaves import Closer, Comment, Header, Leaf, Statement, Unprinted

Piece = bytes | Leaf
"""Only rows are ever left as text, for the parser to read."""

LAST = ""
"""The place of what follows all other members: tracks, whose order in the text is their order in the file."""


@cache
def _ranks(kind: Kind | None) -> dict[str, int]:
    members = kind.members if kind else ()
    return {member.name: rank for rank, member in enumerate(members)} | {LAST: len(members)}


class Draft:
    __slots__ = ("_members", "_reader", "closing", "field", "heading", "inner", "items", "line_start", "stored")

    def __init__(self, reader: Reader, field: Field, line_start: bytes = b"\n") -> None:
        reader.spend(3)
        self._reader = reader
        self.field = field
        self.line_start = line_start
        self.inner = line_start + b"\t"
        self.heading = NONE
        """What stands between the keyword and the brace."""
        self.closing = b"}"
        self.items: list[bytes] = []
        """For the `// mdx:` comment of the heading."""
        self.stored: dict[str, bytes] = {}
        """The bytes of the fields read so far, for the parts that depend on them."""
        self._members: dict[str, list[Piece | Draft]] = {}

    def line(
        self, name: str, value: Value = NONE, items: Sequence[bytes] = (), static: bool = False, place: str = ""
    ) -> None:
        """Adds a statement. Members are printed in the schema's order of their `place`, by default their own."""
        self._reader.spend(2 if items else 1)
        text = (b"%bstatic %b%b," if static else b"%b%b%b,") % (self.inner, name.encode(), value.text)
        members = self._members.setdefault(place or name, [])
        members.append(Statement(text, name, value.is_finite, None, static, value.shape, value.args))
        if items:
            members.append(Comment(written(items)))

    def remark(self, name: str, text: bytes) -> None:
        """Ends the line of that name with a comment."""
        self._reader.spend(1)
        self._members[name].append(Comment(b"\t//" + text))

    def rows(self, text: bytes) -> None:
        """Adds rows that are already laid out, each after its line end."""
        self._reader.spend(1 + len(text) // 10_000, len(text))
        self._members.setdefault(LAST, []).append(text)

    def unprinted(self, rows: Unprinted, before: Sequence[Piece] = (), after: Sequence[Piece] = ()) -> None:
        self._reader.spend(1 + rows.room // 10_000, rows.room)
        self._members.setdefault(LAST, []).extend([*before, rows, *after])

    def block(self, field: Field, place: str | None = None) -> "Draft":
        child = Draft(self._reader, field, self.inner)
        self._members.setdefault(field.name if place is None else place, []).append(child)
        if field.since > self._reader.version:
            child.items.append(b"early")
        return child

    def blocks(self, place: str) -> list["Draft"]:
        return [member for member in self._members.get(place, ()) if isinstance(member, Draft)]

    def only_block(self, field: Field) -> "Draft":
        """A block such as `Target`, which several parts add to."""
        return (self.blocks(field.name) or [self.block(field)])[0]

    def withdraw(self, place: str) -> None:
        self._members.pop(place, None)

    def move_last(self, place: str) -> None:
        self._members.setdefault(LAST, []).extend(self._members.pop(place, ()))

    def print(self, pieces: list[Piece]) -> None:
        name, heading, members = self.field.name, self.heading, self._members
        text = b"%b%b%b {" % (self.line_start, name.encode(), heading.text)
        pieces.append(Header(text, name, True, None, False, heading.shape, heading.args))
        if self.items:
            pieces.append(Comment(written(self.items)))
        for place in sorted(members, key=_ranks(self.field.kind).__getitem__) if len(members) > 1 else members:
            for member in members[place]:
                if isinstance(member, Draft):
                    member.print(pieces)
                else:
                    pieces.append(member)
        pieces.append(Closer(self.line_start + self.closing))
