"""Blocks read through the schema."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple
from weakref import ref

from msgspec import Struct

from mdl_ls.schema import FILE, TRACK, Field, Form, Heading, Kind
from mdl_ls.schema.common import IN_TAN, OUT_TAN
from mdl_ls.schema.types import INTS, NOTHING, SKIN, Usual
from mdl_ls.syntax import Block, Closer, Comment, Header, Leaf, Node, Rows, Segment, Span, Statement, decode, to_float
from mdl_ls.syntax.leaves import BARE


class NoteKind(Enum):
    """The ways in which a line can be unusual."""

    __hash__ = object.__hash__

    UNKNOWN = auto()
    MISSPELT = auto()
    """In other capitals, or by a well-known wrong name. It is read as the field that was meant."""
    MISFIT = auto()
    """A value, heading or row of the wrong shape."""
    UNKNOWN_WORD = auto()
    STATIC = auto()
    """`static` where it does not belong, or missing where it does."""
    LOOSE_TANGENT = auto()
    COMMENT = auto()
    IRREGULAR = auto()
    """Not `Leaf.plain`: it may lack a comma, or hold a comment or a non-finite number."""


_DAMAGING = (NoteKind.UNKNOWN, NoteKind.MISFIT, NoteKind.UNKNOWN_WORD)
_BLOCK, _NAMED = Form.BLOCK, Heading.NAME  # An enum's members take long to look up.
_UNUSUAL: Usual = "", frozenset(), False, frozenset()


class Note(NamedTuple):
    """Something unusual directly inside a block. Rules look at these, not at every statement."""

    kind: NoteKind
    leaf: Leaf
    field: Field | None = None


class Entity(Struct, eq=False, weakref=True):
    """A block, table or track. It depends on its own segment alone, and lasts as long as that does."""

    block: Block
    field: Field
    """How its parent describes it. For a track or table, `field.type` is the type of a row."""
    kind: Kind
    segment: Segment
    broken: bool
    """Whether the braces around here do not balance, so that the nesting is a guess."""
    _parent: "ref[Entity] | None"
    """Weak, so that a replaced block and its arrays are freed at once."""
    items: "dict[str, Statement | Entity]" = {}
    """The first of each field that is well formed, by its usual name."""
    repeats: "dict[str, list[Statement | Entity]]" = {}
    children: "list[Entity]" = []
    rows: list[Rows] = []
    """The rows that fit. A long list is here as its bare numbers."""
    row_count: int = 0
    number_count: int = 0
    notes: list[Note] = []
    damaged: bool = False
    """Something directly inside could not be read, so nothing follows from a count or an absence."""
    memo: dict[object, Any] = {}
    _inside: "list[Entity] | None" = None

    def __repr__(self) -> str:
        return f"Entity({self.block.head.text.strip()!r})"

    def _read(self) -> None:
        kind, items = self.kind, self.items
        for node in self.block.children:
            item: Statement | Entity | None
            if type(node) is Statement and kind is not FILE:
                name, shapes, static, words = kind.usual.get(node.name, _UNUSUAL)
                fits = node.shape in shapes or (node.shape == "w" and node.args[0] in words)
                if fits and node.static is static and node.plain:
                    item = node
                elif (field := self._resolve(node)) and self._holds_value(node, field):
                    name, item = field.name, node
                else:
                    continue
            elif type(node) is Block and node.head.name:
                field = kind.fields.get(node.head.name) or self._resolve(node.head)
                if field is None or (item := self._child(node, field)) is None:
                    continue
                name = field.name
            else:
                self._read_nameless(node)
                continue
            if name not in items:
                items[name] = item
            elif name in self.repeats:
                self.repeats[name].append(item)
            else:
                self.repeats[name] = [item]

    def _note(self, kind: NoteKind, leaf: Leaf, field: Field | None = None) -> None:
        self.notes.append(Note(kind, leaf, field))
        self.damaged |= kind in _DAMAGING

    def _resolve(self, statement: Statement) -> Field | None:
        field = self.kind.fields.get(statement.name)
        if statement.problem:
            self.damaged = True
        elif field is None:
            field = self.kind.misspellings.get(statement.name.lower())
            self._note(NoteKind.MISSPELT if field else NoteKind.UNKNOWN, statement, field)
        return field

    def _holds_value(self, statement: Statement, field: Field) -> bool:
        if statement.problem:
            return False
        if field in (IN_TAN, OUT_TAN):
            fits = self.field.accepts(statement.shape)
            self._note(NoteKind.LOOSE_TANGENT if fits else NoteKind.MISFIT, statement, field)
            return False
        if not field.accepts(statement.shape):
            self._note(NoteKind.MISFIT, statement, field)
            return False
        if "w" in statement.shape and not all(field.word(word.decode()) for word in statement.args):
            self._note(NoteKind.UNKNOWN_WORD, statement, field)
            return False
        if not statement.plain:
            self._note(NoteKind.IRREGULAR, statement, field)
        plain_is_right = field.also_plain and not statement.static
        if (statement.static is not field.wants_static or field.form is Form.TRACK) and not plain_is_right:
            self._note(NoteKind.STATIC, statement, field)
        return True

    def _child(self, block: Block, field: Field) -> "Entity | None":
        head, kind = block.head, field.kind
        if kind is None:
            if not head.problem:
                self._note(NoteKind.MISFIT, head, field)
            self.damaged = True
            return None
        child = Entity(block, field, kind, self.segment, self.broken, ref(self))
        if not kind.opaque:
            child._read()
        if head.problem:
            child.damaged = True
        elif head.shape not in kind.heading_shapes and not kind.opaque:
            child._note(NoteKind.MISFIT, head, field)
        elif not head.plain:
            child._note(NoteKind.IRREGULAR, head, field)
        if head.static:
            self._note(NoteKind.STATIC, head, field)
        self.children.append(child)
        return child

    def _read_nameless(self, node: Node) -> None:
        if type(node) is Comment:
            self._note(NoteKind.COMMENT, node)
        elif self.kind is FILE:
            pass  # Stray text, which is a syntax error.
        elif isinstance(node, Rows):
            if self._fits(node):
                self.row_count += node.count
                self._add_rows(node)
            else:
                self._note(NoteKind.MISFIT, node)
        elif type(node) is Block:
            self._read_long_list(node)
        else:
            self.damaged = True

    def _add_rows(self, rows: Rows) -> None:
        self.rows.append(rows)
        self.number_count += rows.count * rows.shape.numbers
        if not rows.plain:
            self._note(NoteKind.IRREGULAR, rows)

    def _fits(self, rows: Rows) -> bool:
        (keyed, width, _), row = rows.shape, self.field.type
        if self.field.form is _BLOCK or keyed is not (self.kind is TRACK):
            return False
        return width == row.width or (row is INTS and width > 0) or (row is SKIN and width == 0)

    def _read_long_list(self, block: Block) -> None:
        if self.field.type is not INTS:
            self._note(NoteKind.MISFIT, block.head)
            return
        self.row_count += 1
        for node in block.children:
            if isinstance(node, Rows) and node.shape == BARE:
                self._add_rows(node)
            elif type(node) is Comment:
                self._note(NoteKind.COMMENT, node)
            elif isinstance(node, Statement | Closer) and node.problem:
                self.damaged = True
            else:
                self._note(NoteKind.MISFIT, node.head if isinstance(node, Block) else node)

    @property
    def parent(self) -> "Entity":
        """The enclosing entity. That of a top-level block has the kind `FILE`."""
        parent = None if self._parent is None else self._parent()
        if parent is None:
            raise LookupError(f"{self} has no parent")
        return parent

    @property
    def top(self) -> "Entity":
        """The top-level block that this is, or is in."""
        return self if self.parent.kind is FILE else self.parent.top

    def walk(self) -> list["Entity"]:
        """This entity and all those inside it, each level before the next."""
        if not self.children:
            return [self]
        if self._inside is None:
            inside = [*self.children]
            for entity in inside:
                inside += entity.children
            self._inside = inside
        return [self, *self._inside]

    @property
    def head(self) -> Statement:
        return self.block.head

    @property
    def name(self) -> bytes | None:
        """The quoted name in the heading."""
        head = self.block.head
        return head.args[0][1:-1] if head.shape == "s" and self.kind.heading is _NAMED else None

    @property
    def label(self) -> str:
        return decode(self.name or b"")

    def all(self, name: str) -> list["Statement | Entity"]:
        if name not in self.items:
            return []
        return [self.items[name], *self.repeats[name]] if name in self.repeats else [self.items[name]]

    def members(self) -> Iterator[tuple[Field, "Statement | Entity"]]:
        """Every well-formed field, in the order of the text."""
        fields = {id(item): self.kind.fields[name] for name in self.items for item in self.all(name)}
        entities = {child.block: child for child in self.children}
        for node in self.block.children:
            item = entities.get(node) if isinstance(node, Block) else node
            if isinstance(item, Statement | Entity) and id(item) in fields:
                yield fields[id(item)], item

    def statement(self, name: str) -> Statement | None:
        """The field's fixed value."""
        item = self.items.get(name)
        if item is None or type(item) is Statement:
            return item
        return next((item for item in self.repeats.get(name, ()) if isinstance(item, Statement)), None)

    def child(self, name: str) -> "Entity | None":
        """The field's block, table or track."""
        item = self.items.get(name)
        if item is None or type(item) is Entity:
            return item
        return next((item for item in self.repeats.get(name, ()) if isinstance(item, Entity)), None)

    def integer(self, name: str) -> int | None:
        """The fixed value of a whole-number field, or the number that its word stands for."""
        item = self.items.get(name)
        if type(item) is Statement and item.shape == "i":
            return int(item.args[0])
        if item is None:
            return None
        statement = item if type(item) is Statement else self.statement(name)
        return None if statement is None else integer_of(statement, self.kind.fields[name])

    def number(self, name: str) -> float | None:
        statement = self.statement(name)
        return None if statement is None else to_float(statement.args[0])

    def vector(self, name: str) -> tuple[float, ...] | None:
        statement = self.statement(name)
        return None if statement is None else tuple(map(to_float, statement.args))

    def string(self, name: str) -> bytes | None:
        statement = self.statement(name)
        return None if statement is None else statement.args[0][1:-1]

    def choice(self, group: str) -> str | None:
        """Which of a group of flags that exclude each other is set."""
        for name in self.items:
            if self.kind.fields[name].choice == group:
                return name
        return None

    def span(self, item: "Node | Entity | None" = None) -> Span:
        """The whole of something in this segment; by default, of this entity."""
        item = item or self
        return self.segment.span(item.block if isinstance(item, Entity) else item)

    def name_span(self, item: "Statement | Entity | None" = None) -> Span:
        """The keyword of a statement or block; by default, this entity's own."""
        item = item or self
        statement = item.head if isinstance(item, Entity) else item
        return self.segment.span(statement, statement.name_token())

    def arg_span(self, statement: Statement, index: int = 0) -> Span:
        return self.segment.span(statement, statement.arg_tokens()[index])

    def value_span(self, statement: Statement) -> Span:
        """All that follows the keyword, without the comma or opening brace; the keyword if nothing does."""
        tokens = statement.tokens()[statement.static + 1 :]
        if tokens and (tokens[-1].kind == "," or type(statement) is Header):
            tokens.pop()
        return self.segment.span(statement, tokens[0], tokens[-1]) if tokens else self.name_span(statement)


def integer_of(statement: Statement, field: Field) -> int:
    if statement.shape != "w":
        return int(statement.args[0])
    word = field.word(statement.args[0].decode())
    return word.value if word else -1


_FILE_FIELD = Field("", NOTHING, "", Form.BLOCK, FILE)
_NO_HEAD = Header(b"")


def read_segment(segment: Segment) -> Entity:
    """An entity of the kind `FILE`, whose children are the segment's top-level blocks. It has no span of its own."""
    root = Entity(Block(_NO_HEAD, segment.nodes), _FILE_FIELD, FILE, segment, segment.broken, None)
    root._read()
    return root
