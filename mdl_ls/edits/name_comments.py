"""The comments in which tools repeat a node's name, as in `Parent 3,	// "Arm"`."""

from mdl_ls.edits import layout
from mdl_ls.edits.text import Edit
from mdl_ls.model import Entity
from mdl_ls.syntax import Span, Statement, tokenize


def renamed_in_comment(owner: Entity, statement: Statement, old: bytes, new: bytes) -> list[Edit]:
    """Changes a name in the comment after a statement, where it stands in quotes or is all that the comment says."""
    start = owner.span(statement).end
    text = layout.text_of(Span(owner.segment, start, layout.whole_span(owner, statement).end))
    new = b" ".join(new.splitlines())
    for comment in tokenize(text):
        if not comment.text.startswith(b"//"):
            continue
        for name in dict.fromkeys((old, old.strip())):
            at = comment.text.find(b'"%b"' % name) + 1
            if not at and name and comment.text[2:].strip() == name:
                at = comment.text.index(name, 2)
            if at:
                at += start + comment.start
                return [Edit(Span(owner.segment, at, at + len(name)), new)]
    return []
