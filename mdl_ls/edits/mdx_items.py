"""Changes the items of the `// mdx:` comment that trails a line."""

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Model
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.syntax import Leaf, Segment, Span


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
