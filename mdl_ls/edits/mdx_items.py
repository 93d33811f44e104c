"""Changes the items of the `// mdx:` comment that trails a line."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from operator import attrgetter

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.errors import MdlError
from mdl_ls.formatter import Change
from mdl_ls.model import Model
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.syntax import Leaf, Segment, Span, Tree
from mdl_ls.syntax.lexer import lex


def set_item(model: Model, segment: Segment, subject: Leaf, name: str, value: bytes) -> Edit:
    items, text = mdx_comments.items_of(segment, subject), b"%b=%b" % (name.encode(), value)
    if name in items:
        return Edit(items[name].span, text)
    if items:
        end = list(items.values())[-1].span.end
        return Edit(Span(segment, end, end), b" " + text)
    end = segment.span(subject).end
    here, comment = Span(segment, end, end), mdx_comments.written([text])
    following = segment.leaf_at(end)
    if following.text.lstrip(b" \t").startswith(b"//"):  # That comment must stay on its line, and can share ours.
        return Edit(here, comment + b" ")
    return splice.rewrite(model, here, comment)


def remove_item(item: mdx_comments.Item) -> Edit:
    """The comment goes too, if it said nothing else."""
    segment, start, end = item.span
    comment = segment.leaf_at(start)
    base = segment.offset_of(comment)
    before, after = comment.text[: start - base], comment.text[end - base :]
    if b"".join((before + after).split()) == b"//mdx:":
        return Edit(Span(segment, base, base + len(comment.text)), b"")
    return Edit(Span(segment, base + len(before.rstrip()), end), b"")


def require_kept(before: Tree, changes: Iterable[Change], after: Tree) -> None:
    """Refuses changes that lose an item, unless they delete what it describes or are aimed at the comment itself."""
    old = _items_only_in(before, after)
    if not old:
        return
    lost = Counter(item.name for item in old) - Counter(item.name for item in _items_only_in(after, before))
    if lost:
        lost -= Counter(item.name for item in _meant_to_go(before, list(changes), old))
    if lost:
        raise MdlError(f"this would drop `{min(lost)}` from a `// mdx:` comment, so nothing was changed")


def _items_only_in(tree: Tree, other: Tree) -> list[mdx_comments.Item]:
    """Those of the segments that the two do not share."""
    shared = set(other.segments)
    return [
        item for segment in tree.segments if segment not in shared for item in mdx_comments.items_in_segment(segment)
    ]


def _meant_to_go(tree: Tree, changes: list[Change], items: list[mdx_comments.Item]) -> Iterator[mdx_comments.Item]:
    @cache
    def deleted_by(change: Change) -> Counter[tuple[type[Leaf], str]]:
        return _lines_in(splice.text_between(tree, change.start, change.end)) - _lines_in(change.text)

    for item in items:
        start, end = tree.range(item.span)
        index = bisect_right(changes, start, key=attrgetter("start")) - 1
        if index < 0 or changes[index].end < end:
            continue
        change, segment = changes[index], item.span.segment
        comment = segment.leaf_at(item.span.start)
        comment_start = tree.start_of[segment] + segment.offset_of(comment)
        is_aimed = comment_start <= change.start and change.end <= comment_start + len(comment.text)
        if is_aimed or (item.subject and (type(item.subject), item.subject.name) in deleted_by(change)):
            yield item


def _lines_in(text: bytes) -> Counter[tuple[type[Leaf], str]]:
    return Counter((type(leaf), leaf.name) for leaf in lex(text))
