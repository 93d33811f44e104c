"""The comments in which tools repeat a node's name, as in `Parent 3,	// "Arm"`."""

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.syntax import Span, tokenize


def renamed_in_comments(span: Span, old: bytes, new: bytes) -> list[Edit]:
    """Changes a name in the comments of a span, where it stands in quotes or is all that a comment says."""
    edits, new = [], b" ".join(new.splitlines())
    for comment in tokenize(splice.text_of(span)):
        if not comment.text.startswith(b"//") or comment.text[2:].lstrip().startswith((b"mdx:", b"mdl-ls:")):
            continue
        for name in dict.fromkeys((old, old.strip())):
            at = comment.text.find(b'"%b"' % name) + 1
            if not at and name and comment.text[2:].strip() == name:
                at = comment.text.index(name, 2)
            if at:
                at += span.start + comment.start
                edits.append(Edit(Span(span.segment, at, at + len(name)), new))
                break
    return edits
