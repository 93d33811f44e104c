"""Nests leaves into blocks by their braces, and finds the one fault where the braces do not balance."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import msgspec

from mdl_ls.schema import FILE, Field, Form, Kind
from mdl_ls.syntax.leaves import Closer, Comment, Header, Leaf, ProblemKind, Rows, Statement
from mdl_ls.syntax.limits import MAX_DEPTH
from mdl_ls.syntax.tokens import excerpt


class Block(msgspec.Struct, eq=False, gc=False):
    head: Statement
    """A `Header`, or a statement that lacks its `{`."""
    children: "list[Node]" = msgspec.field(default_factory=list)
    closer: Closer | None = None

    def __repr__(self) -> str:
        return f"Block({self.head.text.strip()!r})"

    def leaves(self) -> Iterator[Leaf]:
        yield self.head
        for child in self.children:
            if isinstance(child, Block):
                yield from child.leaves()
            else:
                yield child
        if self.closer:
            yield self.closer

    @property
    def last_leaf(self) -> Leaf:
        last = self.closer or (self.children[-1] if self.children else self.head)
        return last.last_leaf if isinstance(last, Block) else last


Node = Leaf | Block


def nest(leaves: Sequence[Leaf]) -> list[Node] | None:
    """The outermost nodes, or None if the braces do not balance."""
    outermost: list[Node] = []
    siblings = outermost
    stack: list[Block] = []
    for leaf in leaves:
        if type(leaf) is Header:
            block = Block(leaf, [])
            siblings.append(block)
            stack.append(block)
            siblings = block.children
            if len(stack) > MAX_DEPTH:
                return None
        elif type(leaf) is Closer:
            if not stack:
                return None
            stack.pop().closer = leaf
            siblings = stack[-1].children if stack else outermost
        else:
            siblings.append(leaf)
    return None if stack else outermost


def _indent(leaf: Leaf) -> int | None:
    return len(leaf.lead.replace(b"\r", b"\n").rpartition(b"\n")[2]) if leaf.starts_line else None


def _title(block: Block) -> str:
    return f"`{excerpt(block.head.name)}`" if block.head.name else "this list"


class Recovery:
    """Nests leaves whose braces do not balance, making up the difference where keywords and indents point."""

    def __init__(self, leaves: Sequence[Leaf]) -> None:
        self.outermost: list[Node] = []
        self.faults: list[tuple[Leaf, ProblemKind, str]] = []
        self._stack: list[tuple[Block, Field | None]] = []
        self._unclosed = sum((type(leaf) is Header) - (type(leaf) is Closer) for leaf in leaves)
        items = [leaf for leaf in leaves if not isinstance(leaf, Comment)]
        following = dict(pairwise(items))
        for leaf in leaves:
            if isinstance(leaf, Closer):
                self._close(leaf, following.get(leaf))
            else:
                self._add(leaf)
        self.ends_open = bool(self._stack)
        if self._stack:
            self._abandon()

    def _kind(self, depth: int) -> Kind | None:
        field = self._stack[depth - 1][1] if depth else None
        return field.kind if field else None if depth else FILE

    def _belongs(self, leaf: Leaf, depth: int) -> bool:
        if isinstance(leaf, Rows) or not leaf.name:
            field = self._stack[depth - 1][1] if depth else None
            return depth > 0 and (field is None or field.form is not Form.BLOCK)
        kind = self._kind(depth)
        return kind is not None and leaf.name in kind.fields

    def _append(self, node: Node) -> None:
        (self._stack[-1][0].children if self._stack else self.outermost).append(node)

    def _abandon(self) -> None:
        block, _ = self._stack.pop()
        self.faults.append((block.head, ProblemKind.OPEN_BLOCK, f"{_title(block)} has no closing `}}`"))
        self._unclosed -= 1

    def _add(self, leaf: Leaf) -> None:
        depth = len(self._stack)
        if self._unclosed > 0 and leaf.name and not self._belongs(leaf, depth):
            for outer in range(depth - 1, max(depth - self._unclosed, 0) - 1, -1):
                if self._belongs(leaf, outer):
                    while len(self._stack) > outer:
                        self._abandon()
                    break
        kind = self._kind(len(self._stack))
        field = kind.fields.get(leaf.name) if kind else None
        if not isinstance(leaf, Statement):
            self._append(leaf)
            return
        opens = isinstance(leaf, Header)
        if not opens and self._unclosed < 0 and field and field.kind and not leaf.static and not leaf.comma:
            self.faults.append((leaf, ProblemKind.UNOPENED_BLOCK, f"`{leaf.name}` has no opening `{{`"))
            self._unclosed += 1
            opens = True
        if opens and len(self._stack) >= MAX_DEPTH:
            self.faults.append((leaf, ProblemKind.TOO_DEEP, f"blocks are nested deeper than the limit of {MAX_DEPTH}"))
            opens = False
        if opens:
            block = Block(leaf)
            self._append(block)
            self._stack.append((block, field))
        else:
            self._append(leaf)

    def _close(self, closer: Closer, following: Leaf | None) -> None:
        indent = _indent(closer)
        while self._unclosed > 0 and len(self._stack) > 1 and indent is not None:
            if indent >= (_indent(self._stack[-1][0].head) or 0):
                break
            self._abandon()
        if not self._stack or (self._unclosed < 0 and self._is_stray(closer, following)):
            if self._stack and closer.comma and indent is None:
                self.faults.append((closer, ProblemKind.UNOPENED_VECTOR, "these numbers have no opening `{`"))
            else:
                self.faults.append((closer, ProblemKind.EXTRA_CLOSER, "this `}` closes nothing"))
            self._unclosed += 1
            self._append(closer)
        else:
            self._stack.pop()[0].closer = closer

    def _is_stray(self, closer: Closer, following: Leaf | None) -> bool:
        depth, indent = len(self._stack), _indent(closer)
        if following is None:
            return False
        if closer.comma and indent is None and self._stack[-1][0].head.name != "SegmentColor":
            return True  # The end of a vector.
        if isinstance(following, Closer):
            head_indent = _indent(self._stack[-1][0].head) or 0
            return _indent(following) == head_indent and (indent is None or indent > head_indent)
        return self._belongs(following, depth) and not self._belongs(following, depth - 1)
