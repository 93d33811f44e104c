"""Comments and marks that are valid here, and that other tools stumble over."""

import re
from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import Edit, splice
from mdl_ls.model import Entity, Model, Note, NoteKind
from mdl_ls.rules.engine.base import Fix, Report, Rule, replacing
from mdl_ls.rules.engine.registry import checks_notes, checks_segments
from mdl_ls.schema import Form
from mdl_ls.severity import Severity
from mdl_ls.syntax import Blank, Comment, Leaf, Span, tokenize
from mdl_ls.syntax.tokens import BYTE_ORDER_MARK
from mdl_ls.wording import and_more

BLOCK_COMMENT = Rule(
    "block-comment",
    Severity.WARNING,
    """A comment is written as `/* ... */`.

    Blizzard's reader takes it, but most fan tools know only `//` and read the comment as part of the model.
    """,
)
COMMENT_IN_DATA = Rule(
    "comment-in-data",
    Severity.INFO,
    """A comment stands on a line of its own among the rows of a list or the keys of a track.

    war3-model stops with an error there, and Retera Model Studio is reported to have trouble too.
    """,
)
HAS_BYTE_ORDER_MARK = Rule(
    "byte-order-mark",
    Severity.INFO,
    """The file starts with a byte order mark, as it does when saved as "UTF-8 with BOM".

    mdx-m3-viewer and war3-model fail on it, unless the program that reads the file for them drops it first.
    """,
)

_TOOL_NAME = re.compile(rb"mdl-ls:|(?:^/\*|//|[\r\n])[ \t]*+mdx:")
_FOR_TOOLS = re.compile(rb"\s*//\s*(?:mdl-ls|mdx):")


def _as_line_comments(span: Span, model: Model) -> list[Edit]:
    lines = re.split(rb"(\r\n|\r|\n)", splice.text_of(span)[2:-2])
    for index in range(0, len(lines), 2):
        indent = lines[index][: len(lines[index]) - len(lines[index].lstrip())] if index else b""
        lines[index] = (indent + b"// " + lines[index].strip()).rstrip()
    edits, text = [], b"".join(lines)
    if remark := _line_comment_after(span):  # It may hold items for its line, so it comes first.
        edits.append(Edit(remark, b""))
        text = splice.text_of(remark).strip() + model.tree.newline + splice.indent_at(span) + text
        if remark.start == span.end:
            return [Edit(span.to(remark), text)]
    return [*edits, splice.rewrite(model, span, text)]


def _line_comment_after(span: Span) -> Span | None:
    """The `//` comment that ends the line of a block comment, with only other comments between them."""
    segment, end = span.segment, span.end
    while end < segment.size and type(leaf := segment.leaf_at(end)) is Comment and not leaf.starts_line:
        if leaf.text.lstrip().startswith(b"//"):
            return Span(segment, end, end + len(leaf.text))
        end += len(leaf.text)
    return None


@checks_notes(NoteKind.COMMENT, NoteKind.IRREGULAR)
def block_comments(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    for entity, (_, leaf, _) in notes:
        if leaf.is_run or b"/*" not in leaf.text:
            continue
        for token in tokenize(leaf.text):
            if token.kind == "comment" and token.text.startswith(b"/*"):
                span = entity.segment.span(leaf, token)
                # After `//`, such words would be obeyed.
                is_safe = not _TOOL_NAME.search(token.text)
                fix = Fix("Write it with `//`", partial(_as_line_comments, span), is_safe)
                yield BLOCK_COMMENT.at(span._replace(end=span.start + 2), "most tools cannot read `/* */`", fix)


def _without(table: Entity, comments: list[Leaf], model: Model) -> list[Edit]:
    starts = [table.segment.offset_of(comment) for comment in comments]
    spans = [Span(table.segment, at, at + len(comment.text)) for at, comment in zip(starts, comments, strict=True)]
    return [splice.rewrite(model, span, b"") for span in spans]


def _moved_out(table: Entity, comments: list[Leaf], model: Model) -> list[Edit]:
    start, newline = table.top.span(), model.tree.newline
    text = b"".join([comment.text.strip() + newline for comment in comments])
    return [Edit(start._replace(end=start.start), text), *_without(table, comments, model)]


def _is_above_a_setting(track: Entity, comment: Leaf) -> bool:
    """Whether the interpolation or `GlobalSeqId` is still to come, so that the keys have not begun."""
    offset = track.segment.offset_of(comment)
    return any(track.span(item).start > offset for item in track.items.values())


@checks_notes(NoteKind.COMMENT)
def comments_in_data(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    found: dict[Entity, list[Leaf]] = {}
    for entity, (_, leaf, _) in notes:
        is_line = entity.field.form is not Form.BLOCK and leaf.starts_line and leaf.text.lstrip().startswith(b"//")
        if is_line and not _FOR_TOOLS.match(leaf.text) and not _is_above_a_setting(entity, leaf):
            found.setdefault(entity, []).append(leaf)
    for table, comments in found.items():
        what = "comment" if len(comments) == 1 else "comments"
        yield COMMENT_IN_DATA.at(
            table.span(comments[0]),
            f"some tools cannot read a comment line inside `{table.field.name}`{and_more(len(comments) - 1, 'line')}",
            Fix(f"Move the {what} above `{table.top.field.name}`", partial(_moved_out, table, comments)),
            Fix(f"Delete the {what}", partial(_without, table, comments)),
        )


@checks_segments()
def byte_order_mark(roots: list[Entity]) -> Iterator[Report]:
    for root in roots[:1]:
        if any(type(leaf) is Blank and leaf.text == BYTE_ORDER_MARK for leaf in root.segment.leaves[:1]):
            span = Span(root.segment, 0, len(BYTE_ORDER_MARK))
            fix = replacing("Remove the byte order mark", span, b"", safe=True)
            yield HAS_BYTE_ORDER_MARK.at(span, "the file starts with a byte order mark, which some tools refuse", fix)
