"""The likely repair of each kind of syntax error. All are guesses, so none is safe."""

import re
from collections.abc import Iterator

from mdl_ls.edits import Edit, splice
from mdl_ls.model import Model
from mdl_ls.rules.engine.base import Fix, replacing
from mdl_ls.syntax import Block, Closer, Comment, Header, Node, Problem, ProblemKind, Rows, Segment, Span, Statement
from mdl_ls.syntax.tokens import NUMBERS

_LONGEST_LINE = 4096
_BEFORE_VALUE = re.compile(rb"[ \t]*+(?:(?:static[ \t]++)?+[A-Za-z_]\w*+[ \t]++|[-+]?+\d++:[ \t]*+)?+")
_AFTER_STRING = re.compile(rb"[ \t]*+[,{]?+[ \t]*+$")


def _inserting(title: str, segment: Segment, offset: int, text: bytes) -> Fix:
    return replacing(title, Span(segment, offset, offset), text)


def _open_blocks(nodes: list[Node]) -> Iterator[Block]:
    """Inner ones first."""
    for node in nodes:
        if isinstance(node, Block):
            yield from _open_blocks(node.children)
            if node.closer is None:
                yield node


def _content_end(segment: Segment, block: Block) -> int:
    """The end of a block's last line, leaving out the white space and the comment lines that follow it."""
    first, last = segment.leaves.index(block.head), segment.leaves.index(block.last_leaf)
    while last > first and (
        not (leaf := segment.leaves[last]).text.strip() or (type(leaf) is Comment and leaf.starts_line)
    ):
        last -= 1
    return segment.offsets[last + 1]


def _closer_for(block: Block, newline: bytes) -> bytes:
    head = block.head
    if not head.name:
        return b" },"
    indent = b"".join(head.lead.splitlines(keepends=True)[-1:]).strip(b"\r\n") if head.starts_line else b""
    return newline + indent + (b"}," if head.name == "SegmentColor" else b"}")


def _closing(segment: Segment) -> Fix:
    def edits(model: Model) -> Iterator[Edit]:
        for block in _open_blocks(segment.nodes):
            end, closer = _content_end(segment, block), _closer_for(block, model.tree.newline)
            yield Edit(Span(segment, end, end), closer)

    return Fix("Add the closing `}`", edits)


def _commenting_out(segment: Segment) -> Fix:
    def edits(model: Model) -> list[Edit]:
        stray = set(segment.stray)
        first = segment.leaves.index(segment.stray[0])
        count = len(segment.leaves)
        end = next((at for at in range(first, count) if segment.leaves[at] not in stray), count)
        span = segment.span(segment.stray[0]).to(segment.span(segment.leaves[end - 1]))
        return [splice.rewrite(model, span, re.sub(rb"(?m)(?:^|(?<=\r))(?=[^\r\n])", b"// ", splice.text_of(span)))]

    return Fix("Make it a comment", edits)


def _value_start(segment: Segment, offset: int) -> int | None:
    """Where the value begins on the line that leads up to an offset: after any keyword or time."""
    before = splice.text_of(Span(segment, max(offset - _LONGEST_LINE, 0), offset))
    start = max(before.rfind(b"\n"), before.rfind(b"\r")) + 1
    match = _BEFORE_VALUE.match(before, start) if start or offset <= _LONGEST_LINE else None
    return offset - len(before) + match.end() if match else None


def repair(segment: Segment, problem: Problem) -> Fix | None:
    span, kind = Span(segment, problem.start, problem.end), problem.kind
    leaf = segment.leaf_at(problem.start)
    start = segment.offset_of(leaf)
    if kind is ProblemKind.OUTSIDE_ANY_BLOCK:
        return _commenting_out(segment)
    if kind is ProblemKind.OPEN_STRING:
        text = splice.text_of(span)
        tail = _AFTER_STRING.search(text, max(len(text) - 64, 1))
        value = _value_start(segment, problem.start)
        if tail and tail.start() == 1 and value is not None and value < problem.start:
            return _inserting('Add the opening `"`', segment, value, b'"')
        return _inserting('Add the closing `"`', segment, problem.start + (tail.start() if tail else 0), b'"')
    if kind is ProblemKind.OPEN_COMMENT:
        return _inserting("End the comment on this line", segment, problem.end, b" */")
    if kind is ProblemKind.NO_COMMA_BEFORE_VALUE:
        before = leaf.text[: problem.start - start].rstrip()
        return _inserting("Add the comma", segment, start + len(before), b",")
    if kind is ProblemKind.NO_NUMBER_AFTER_COMMA:
        if leaf.starts_line and leaf.text[problem.end - start :].lstrip(b" \t")[:1] in b"\r\n":
            return _inserting("Add the closing `}`", segment, problem.start, b" }")
        return replacing("Delete the comma", span, b"")
    if kind is ProblemKind.UNOPENED_VECTOR:
        value = _value_start(segment, problem.start)
        return None if value is None else _inserting("Add the opening `{`", segment, value, b"{ ")
    if kind is ProblemKind.OPEN_VECTOR and isinstance(leaf, Statement):
        numbers = [token for token in leaf.tokens() if token.kind in NUMBERS and start + token.start > problem.start]
        on_line = [token for token in numbers if b"\n" not in leaf.text[problem.start - start : token.start]]
        return _inserting("Add the closing `}`", segment, start + on_line[-1].end, b" }") if on_line else None
    if kind is ProblemKind.OPEN_BLOCK and type(leaf) is not Rows:
        return _closing(segment)
    if kind is ProblemKind.UNOPENED_BLOCK and isinstance(leaf, Statement) and type(leaf) is not Header:
        return _inserting("Add the opening `{`", segment, problem.end, b" {")
    if kind is ProblemKind.EXTRA_CLOSER and isinstance(leaf, Closer):
        whole = Span(segment, start, start + len(leaf.text))
        return Fix("Delete this `}`", lambda model: [splice.rewrite(model, whole, b"")])
    if kind is ProblemKind.UNEXPECTED:
        is_semicolon = splice.text_of(span) == b";" and leaf.name and not leaf.text.endswith(b",")
        return replacing("Change to a comma", span, b",") if is_semicolon else replacing("Delete it", span, b"")
    return None
