"""The likely repair of each kind of syntax error. All are guesses, so none is safe."""

import re
from collections.abc import Iterator

from mdl_ls.edits import Edit, splice
from mdl_ls.model import Model
from mdl_ls.rules.engine.base import Fix, replacing
from mdl_ls.syntax import Block, Closer, Comment, Header, Node, Problem, Rows, Segment, Span, Statement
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


def _closing(segment: Segment) -> Fix:
    def edits(model: Model) -> Iterator[Edit]:
        for block in _open_blocks(segment.nodes):
            end, indent = _content_end(segment, block), block.head.lead.splitlines(keepends=True)[-1:]
            lead = model.tree.newline + b"".join(indent).strip(b"\r\n") * block.head.starts_line
            closer = b" }," if not block.head.name else lead + b"}" + b"," * (block.head.name == "SegmentColor")
            yield Edit(Span(segment, end, end), closer)

    return Fix("Add the closing `}`", edits)


def _commenting_out(segment: Segment) -> Fix:
    def edits(model: Model) -> list[Edit]:
        stray = set(segment.stray)
        first = segment.leaves.index(segment.stray[0])
        run = next((at for at in range(first, len(segment.leaves)) if segment.leaves[at] not in stray), None)
        span = segment.span(segment.stray[0]).to(segment.span(segment.leaves[(run or 0) - 1]))
        return [splice.rewrite(model, span, re.sub(rb"(?m)(?:^|(?<=\r))(?=[^\r\n])", b"// ", splice.text_of(span)))]

    return Fix("Make it a comment", edits)


def _value_start(segment: Segment, offset: int) -> int | None:
    """Where the value begins on the line that leads up to an offset: after any keyword or time."""
    before = splice.text_of(Span(segment, max(offset - _LONGEST_LINE, 0), offset))
    start = max(before.rfind(b"\n"), before.rfind(b"\r")) + 1
    match = _BEFORE_VALUE.match(before, start) if start or offset <= _LONGEST_LINE else None
    return offset - len(before) + match.end() if match else None


def repair(segment: Segment, problem: Problem) -> Fix | None:
    span, message = Span(segment, problem.start, problem.end), problem.message
    leaf = segment.leaf_at(problem.start)
    start = segment.offset_of(leaf)
    if "is outside any block" in message:
        return _commenting_out(segment)
    if message.startswith("this string has no closing"):
        text = splice.text_of(span)
        tail = _AFTER_STRING.search(text, max(len(text) - 64, 1))
        value = _value_start(segment, problem.start)
        if tail and tail.start() == 1 and value is not None and value < problem.start:
            return _inserting('Add the opening `"`', segment, value, b'"')
        return _inserting('Add the closing `"`', segment, problem.start + (tail.start() if tail else 0), b'"')
    if message.startswith("this comment has no closing"):
        return _inserting("End the comment on this line", segment, problem.end, b" */")
    if message.startswith("a comma is missing before"):
        before = leaf.text[: problem.start - start].rstrip()
        return _inserting("Add the comma", segment, start + len(before), b",")
    if message.startswith("a number is missing after this comma"):
        if leaf.starts_line and leaf.text[problem.end - start :].lstrip(b" \t")[:1] in b"\r\n":
            return _inserting("Add the closing `}`", segment, problem.start, b" }")
        return replacing("Delete the comma", span, b"")
    if message.startswith("these numbers have no opening"):
        value = _value_start(segment, problem.start)
        return None if value is None else _inserting("Add the opening `{`", segment, value, b"{ ")
    if message.startswith("this `{` has no closing") and isinstance(leaf, Statement):
        numbers = [token for token in leaf.tokens() if token.kind in NUMBERS and start + token.start > problem.start]
        on_line = [token for token in numbers if b"\n" not in leaf.text[problem.start - start : token.start]]
        return _inserting("Add the closing `}`", segment, start + on_line[-1].end, b" }") if on_line else None
    if message.endswith("has no closing `}`") and type(leaf) is not Rows:
        return _closing(segment)
    if message.endswith("has no opening `{`") and isinstance(leaf, Statement) and type(leaf) is not Header:
        return _inserting("Add the opening `{`", segment, problem.end, b" {")
    if message.endswith("closes nothing") and isinstance(leaf, Closer):
        whole = Span(segment, start, start + len(leaf.text))
        return Fix("Delete this `}`", lambda model: [splice.rewrite(model, whole, b"")])
    if message.startswith("unexpected `"):
        is_semicolon = splice.text_of(span) == b";" and leaf.name and not leaf.text.endswith(b",")
        return replacing("Change to a comma", span, b",") if is_semicolon else replacing("Delete it", span, b"")
    return None
