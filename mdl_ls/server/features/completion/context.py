"""Works out what is being typed. The tree says which block it is in; only the tokens can say the rest."""

from dataclasses import dataclass
from functools import cached_property

from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.places import innermost
from mdl_ls.model.tables import token_boundary
from mdl_ls.schema import Field, keywords
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Header, Leaf, Statement, Token, decode, tokenize
from mdl_ls.syntax.tokens import BYTE_ORDER_MARK

_REACH = 400
"""Bytes on each side of the cursor. No half-typed statement is longer."""
_PUNCTUATION = ("{", "}", ",", ":", "<=")
_BEFORE_VECTOR = {":", "InTan", "OutTan", *keywords.VECTORS}


@dataclass(frozen=True)
class Context:
    snapshot: Snapshot
    cursor: int
    block: Entity
    """What the statement is in."""
    leaf: Leaf | None
    """What the parser made of the statement, if it has been started."""
    before: list[Token]
    """The statement's tokens up to the cursor, the last perhaps cut short. Offsets are in the file."""
    after: list[Token]
    """The rest of the line, from the end of the token that the cursor is in."""
    end: int
    """Of the token that the cursor is in."""

    @property
    def model(self) -> Model:
        return self.snapshot.model

    @cached_property
    def version(self) -> int:
        return spaces.assumed_version(self.model)

    @property
    def is_static(self) -> bool:
        return bool(self.before) and self.before[0].text == b"static" and self.before[0].end < self.cursor

    @property
    def keyword(self) -> Token | None:
        """The statement's keyword, once the cursor is past it."""
        words = self.before[self.is_static : self.is_static + 1]
        return words[0] if words and words[0].kind == "word" and words[0].end < self.cursor else None

    @property
    def field(self) -> Field | None:
        return self.keyword and self.block.kind.misspellings.get(self.keyword.text.decode().lower())

    @property
    def start(self) -> int:
        return self.before[0].start if self.before else self.cursor

    @property
    def values(self) -> list[Token]:
        """What follows the keyword."""
        tokens = self.before[1:] if self.is_static else self.before
        return tokens[1:] if self.keyword else tokens

    @property
    def opener(self) -> Token | None:
        """The last punctuation within the statement."""
        return next((token for token in reversed(self.values) if token.kind in _PUNCTUATION), None)

    @property
    def value_start(self) -> int:
        """Where the value that is being typed starts. A name to search for may be several words."""
        opener = self.opener
        return next((token.start for token in self.values if not opener or token.start > opener.start), self.cursor)

    def typed_from(self, start: int) -> str:
        return decode(self.snapshot.lines.slice(start, self.cursor))

    @property
    def following(self) -> str:
        """The kind of the next token on the line; empty if there is none but a comment."""
        return next((token.kind for token in self.after if token.kind != "comment"), "")

    @property
    def is_in_closed_vector(self) -> bool:
        return _has_closed_vector(self.leaf)

    @property
    def stands_alone(self) -> bool:
        """Whether nothing after the cursor belongs to this statement."""
        return self.following in ("", "}")

    @property
    def comma(self) -> str:
        """What a finished value still needs after it."""
        return "," if self.stands_alone else ""


def _has_closed_vector(leaf: Leaf | None) -> bool:
    return type(leaf) is Statement and leaf.shape.startswith("{") and leaf.shape != "{?}"


def _tokens(snapshot: Snapshot, start: int, end: int) -> list[Token]:
    found = tokenize(snapshot.lines.slice(start, end))
    return [Token(token.kind, start + token.start, start + token.end, token.text) for token in found]


def _leaf_at(model: Model, offset: int) -> tuple[Entity, Leaf | None, int]:
    """The leaf that holds a byte, where it starts, and the entity around it."""
    index = model.tree.segment_index(offset)
    root, base = model.roots[index], model.tree.starts[index]
    if not root.segment.leaves or offset < 0:
        return root, None, 0
    leaf = root.segment.leaf_at(offset - base)
    start = root.segment.offset_of(leaf)
    return innermost(root, start), leaf, base + start


def _token_start(model: Model, offset: int) -> int:
    """An offset, at or before this one, that is not inside a string or comment."""
    _, leaf, start = _leaf_at(model, offset)
    return start + token_boundary(leaf, offset - start) if leaf else start


def _opens_vector(statement: list[Token]) -> bool:
    """Whether a brace after these tokens is part of their value, and not the start of a block."""
    last = statement[-1].text.decode("ascii", "replace") if statement else ":"
    return last in _BEFORE_VECTOR or statement[0].text == b"static"


def _open_statement(tokens: list[Token]) -> list[Token]:
    """The tokens since the last statement ended."""
    statement: list[Token] = []
    in_vector = False
    for token in tokens:
        in_vector = token.kind != "}" and (in_vector or (token.kind == "{" and _opens_vector(statement)))
        if token.kind in ("{", "}", ",") and not in_vector:
            statement = []
        elif token.kind != "comment":
            statement.append(token)
    return statement


def _earliest(model: Model, cursor: int, line_start: int) -> int:
    """How far back the statement may start: on this line, unless the cursor is in a vector of several lines."""
    _, leaf, start = _leaf_at(model, cursor)
    is_inside = leaf and _has_closed_vector(leaf) and start + leaf.text.find(b"{") < cursor
    return min(start, line_start) if is_inside else line_start


def _block_at(model: Model, offset: int, started: bool) -> tuple[Entity, Leaf | None]:
    entity, leaf, start = _leaf_at(model, offset if started else offset - 1)
    if leaf is None:
        return entity, None
    in_heading = leaf is entity.head and (started or type(leaf) is not Header or offset < start + len(leaf.text))
    is_past = offset > start + leaf.text.find(b"}") and leaf is entity.block.closer
    return entity.parent if in_heading or is_past else entity, leaf if started else None


def context_at(snapshot: Snapshot, cursor: int) -> Context | None:
    """None in a comment, and in a file that is not a model."""
    model, lines = snapshot.model, snapshot.lines
    if model.tree.refusal:
        return None
    line = lines.line_of(cursor)
    line_start, line_end = lines.line_start(line), min(lines.line_end(line), cursor + _REACH)
    earliest = _earliest(model, cursor, line_start)
    reach = cursor - 1 if cursor == earliest else max(earliest, cursor - _REACH)
    first = _token_start(model, reach)
    if first == 0 and lines.slice(0, len(BYTE_ORDER_MARK)) == BYTE_ORDER_MARK:
        first = len(BYTE_ORDER_MARK)
    tokens = [token for token in _tokens(snapshot, first, max(line_end, first)) if token.end > earliest]
    held = next((token for token in tokens if token.start < cursor <= token.end), None)
    if held and held.kind in ("comment", "open_comment") and (cursor < held.end or not held.text.endswith(b"*/")):
        return None
    if held and held.kind in (*_PUNCTUATION, "comment"):
        held = None
    before = _open_statement([token for token in tokens if token.start < cursor])
    if held is None and before:  # As in `Parent |0`: what follows is the value that a choice replaces.
        held = next((token for token in tokens if token.start == cursor and token.kind not in _PUNCTUATION), None)
        held = held if held and held.kind != "comment" else None
    end = cursor if held is None or held.kind == "open_string" else held.end
    block, leaf = _block_at(model, before[0].start if before else cursor, bool(before))
    after = _tokens(snapshot, end, line_end) if end == cursor else [token for token in tokens if token.start >= end]
    return Context(snapshot, cursor, block, leaf, before, after, end)
