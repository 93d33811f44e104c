"""Adds, removes and moves whole items, so that they sit in the text as their neighbours do."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile

from mdl_ls.edits.changes import Edit, Unwritten, apply
from mdl_ls.formatter import Change, lay_out_fragment
from mdl_ls.model import Entity, Model
from mdl_ls.schema import FILE
from mdl_ls.syntax import Comment, Leaf, Segment, Span, Statement, Tree, tokenize
from mdl_ls.syntax.leaves import Unprinted
from mdl_ls.syntax.tokens import WHITESPACE

_LINE_END = re.compile(rb"\r\n|\r|\n")
_MORE_ON_LINE = re.compile(rb"[ \t]*+[^\r\n]")

Item = Statement | Entity


def text_of(span: Span) -> bytes:
    segment = span.segment
    first = max(bisect_right(segment.offsets, span.start) - 1, 0)
    text = b"".join([leaf.text for leaf in segment.leaves[first : bisect_left(segment.offsets, span.end)]])
    return text[span.start - segment.offsets[first] : span.end - segment.offsets[first]]


def text_between(tree: Tree, start: int, end: int) -> bytes:
    """By offsets in the file."""
    first, last = tree.segment_index(start), tree.segment_index(end) + 1
    placed = zip(tree.segments[first:last], tree.starts[first:last], strict=True)
    return b"".join([text_of(Span(segment, max(start - base, 0), end - base)) for segment, base in placed])


def text_with(span: Span, edits: Iterable[Edit]) -> bytes:
    """The text of a span as it would be after some edits within it."""
    changes = [Change(edit.span.start - span.start, edit.span.end - span.start, edit.text) for edit in edits]
    return apply(text_of(span), sorted(changes))


def _indent(leaf: Leaf) -> bytes:
    return _LINE_END.split(leaf.lead)[-1] if leaf.starts_line else b""


def indent_at(span: Span) -> bytes:
    """That of the next line to start at or after a span."""
    leaves = span.segment.leaves
    later = islice(leaves, bisect_right(span.segment.offsets, span.start) - 1, None)
    return next((_indent(leaf) for leaf in later if leaf.starts_line), b"")


def _step(owner: Entity) -> bytes:
    """One level of indent, as the top-level block around here has it."""
    inner = (leaf for leaf in owner.segment.leaves[1:3] if leaf.starts_line)
    return next(map(_indent, inner), b"") or b"\t"


def _after_trailing_comments(segment: Segment, last: Leaf) -> int:
    index = bisect_right(segment.offsets, segment.offset_of(last))
    while index < len(segment.leaves) and type(leaf := segment.leaves[index]) is Comment and not leaf.starts_line:
        index += 1
    return segment.offsets[index]


def whole_span(owner: Entity, item: Leaf | Entity) -> Span:
    """An item with the white space before it and the comment that trails it. `owner` is any entity of its segment."""
    first, last = (item.head, item.block.last_leaf) if isinstance(item, Entity) else (item, item)
    return Span(owner.segment, owner.segment.offset_of(first), _after_trailing_comments(owner.segment, last))


def _line_goes_on(model: Model, segment: Segment, offset: int) -> bool:
    """Whether more text follows this offset on its line."""
    if offset >= segment.size:
        index = model.tree.segment_index(model.tree.start_of[segment] + offset)
        if model.tree.segments[index] is segment:
            return False
        segment, offset = model.tree.segments[index], 0
    leaf = segment.leaf_at(offset)
    if type(leaf) is Unprinted and offset == segment.offset_of(leaf):
        return not leaf.line_ends
    return _MORE_ON_LINE.match(leaf.text, offset - segment.offset_of(leaf)) is not None


def rewrite(model: Model, span: Span, text: bytes) -> Edit:
    """Replaces whole items, white space before them included, without letting a comment swallow what follows."""
    if _line_goes_on(model, span.segment, span.end):
        old = text_of(Span(span.segment, span.start, min(span.end, span.start + 256)))
        started_line = _LINE_END.search(old[: len(old) - len(old.lstrip(WHITESPACE))])
        ends_in_comment = b"//" in text and [*tokenize(text)][-1].kind == "comment"
        if ends_in_comment or (started_line and not text):
            text += model.tree.newline
    return Edit(span, text)


def delete(model: Model, owner: Entity, item: Item) -> Edit:
    """Removes an item with its line and its trailing comment."""
    return rewrite(model, whole_span(owner, item), b"")


def line_start(model: Model, owner: Entity, deeper: int = 0) -> bytes:
    """A line end, and the indent of a direct child of `owner` or of something that many levels deeper."""
    indent = b"" if owner.kind is FILE else _indent(owner.head) + _step(owner)
    return model.tree.newline + indent + _step(owner) * deeper


def laid_out(model: Model, owner: Entity, text: bytes) -> bytes:
    """Items in any spacing, laid out as direct children of `owner`, each after a line end."""
    return lay_out_fragment(text, line_start(model, owner), _step(owner))


def replace(model: Model, owner: Entity, item: Item, text: bytes) -> Edit:
    """Puts other items in the place of a child of `owner`. A comment that trails it stays."""
    return Edit(owner.span(item), laid_out(model, owner, text).lstrip(WHITESPACE))


def add(model: Model, owner: Entity, text: bytes, after: Item | None) -> Edit:
    """Adds items to a block: after one of its children, or first. For a top-level block, `owner` is `after.parent`."""
    end = whole_span(owner, after).end if after else _after_trailing_comments(owner.segment, owner.head)
    return rewrite(model, Span(owner.segment, end, end), laid_out(model, owner, text))


def append(model: Model, owner: Entity, text: bytes) -> Edit:
    """Adds items or rows at the end of a block."""
    closer = owner.block.closer
    assert closer, "a broken block is never edited"
    end, new = owner.segment.offset_of(closer), laid_out(model, owner, text)
    if not closer.starts_line:
        return Edit(Span(owner.segment, end, end + len(closer.lead)), new + model.tree.newline + _indent(owner.head))
    return Edit(Span(owner.segment, end, end), new)


def set_field(model: Model, owner: Entity, name: str, value: bytes) -> Edit:
    """Gives a field a fixed value: in place if it has one, and otherwise on a new line in the usual order."""
    if statement := owner.statement(name):
        return Edit(owner.value_span(statement), value)
    form = b"static %b %b," if owner.kind.fields[name].wants_static else b"%b %b,"
    return add_field(model, owner, name, form % (name.encode(), value))


def add_field(model: Model, owner: Entity, name: str, text: bytes) -> Edit:
    """Adds a field's line or track in the usual order."""
    earlier = owner.kind.members[: owner.kind.members.index(owner.kind.fields[name])]
    after = [item for member, item in owner.members() if member in earlier][-1:]
    return add(model, owner, text, after[0] if after else None)


def _place_of(model: Model, keyword: str) -> Entity:
    """The last top-level block that is of this kind, or else usually comes before it."""
    blocks, earlier = model.blocks(), set(takewhile(keyword.__ne__, FILE.fields))
    same = [block for block in blocks if block.field.name == keyword]
    return (same or [block for block in blocks if block.field.name in earlier] or blocks)[-1]


def add_block(model: Model, keyword: str, text: bytes) -> Edit:
    """Adds top-level blocks of one kind in their usual place."""
    after = _place_of(model, keyword)
    return add(model, after.parent, text, after)


def add_unprinted(model: Model, blocks: Sequence[Entity]) -> Edit:
    """As `add_block`, from one MDX to another. Both are laid out alike, so the leaves move as they are."""
    leaves = list[Leaf]()
    for block in blocks:
        segment, start, end = whole_span(block, block)
        leaves += segment.leaves[bisect_left(segment.offsets, start) : bisect_left(segment.offsets, end)]
    after = _place_of(model, blocks[0].field.name)
    end = whole_span(after, after).end
    return Unwritten.of(Span(after.segment, end, end), leaves)


def reorder(model: Model, slots: Sequence[Span], order: Sequence[int]) -> list[Edit]:
    """Puts the text of `slots[order[n]]` in `slots[n]`. Slots are as `whole_span` or `Table.slots` gives them."""
    return [move(model, text_of(slots[source]), slots[n]) for n, source in enumerate(order) if source != n]


def move(model: Model, text: bytes, slot: Span) -> Edit:
    """Writes an item's text in another's slot, which keeps its own white space."""
    old = text_of(slot)
    return rewrite(model, slot, old[: len(old) - len(old.lstrip(WHITESPACE))] + text.lstrip(WHITESPACE))


def close_gaps(model: Model, spans: Iterable[Span]) -> list[Edit]:
    """Removes whole items of one block, given in order. What follows them on their line takes their place on it."""
    runs: list[Span] = []
    for span in spans:
        runs.append(runs.pop().to(span) if runs and runs[-1].end == span.start else span)
    return [_close_gap(model, run) for run in runs]


def _close_gap(model: Model, span: Span) -> Edit:
    segment, start, end = span
    lines = _LINE_END.split(text_of(span)) if _line_goes_on(model, segment, end) else []
    if len(lines) < 2:
        return Edit(span, b"")
    rest = text_of(Span(segment, end, min(end + 256, segment.size)))
    indent = lines[-1][: len(lines[-1]) - len(lines[-1].lstrip())]
    return Edit(Span(segment, start, end + len(rest) - len(rest.lstrip())), model.tree.newline + indent)


def comments_in(span: Span) -> list[bytes]:
    """The comments within a span that starts and ends between tokens."""
    text = text_of(span)
    return [token.text for token in tokenize(text) if token.kind == "comment"] if b"/" in text else []


def set_counts(entity: Entity, *counts: int) -> list[Edit]:
    """Writes the counts of a heading that has them."""
    head = entity.head
    written = head.args if head.shape in ("i", "ii") else []
    return [
        Edit(entity.arg_span(head, index), b"%d" % count)
        for index, (old, count) in enumerate(zip(written, counts, strict=False))
        if int(old) != count
    ]
