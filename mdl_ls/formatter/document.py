"""Formats a file or a range of it, and proves that only white space changed."""

from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.errors import MdlError
from mdl_ls.formatter.printer import Printer
from mdl_ls.formatter.rows import squeeze
from mdl_ls.syntax import Blank, Leaf, Rows, Segment, Tree
from mdl_ls.syntax.blocks import nest
from mdl_ls.syntax.lexer import lex
from mdl_ls.syntax.segments import text_of
from mdl_ls.syntax.tokens import TOKEN, WHITESPACE, tokenize


class Change(NamedTuple):
    start: int
    end: int
    text: bytes


def _refuse_if_broken(tree: Tree) -> None:
    if tree.refusal:
        raise MdlError(tree.refusal.message, tree.refusal.offset or None)
    for segment, start in zip(tree.segments, tree.starts, strict=False):
        if segment.broken or segment.faulty:
            for problem in segment.problems:
                if problem.unclosed:
                    raise MdlError(problem.message, start + problem.start)
    if not tree.has_blocks:
        raise MdlError(tree.emptiness)


def _keeps_tokens(leaf: Leaf, piece: bytes) -> bool:
    # In plain rows punctuation parts every number, so equal bytes without white space are equal tokens.
    if type(leaf) is Rows and leaf.plain:
        return squeeze(piece) == squeeze(leaf.text)
    return piece.strip(WHITESPACE) == leaf.text.strip(WHITESPACE) or TOKEN.findall(piece) == TOKEN.findall(leaf.text)


def _verify(before: Leaf | None, leaves: list[Leaf], pieces: list[bytes], offset: int) -> None:
    """Compares each leaf's tokens and comments, and sees that none runs into the one before."""
    for leaf, piece in zip(leaves, pieces, strict=True):
        if piece != leaf.text:
            is_first = before is None or type(before) is Blank
            space = b"\r\n" if before and b"//" in before.text and _ends_in_line_comment(before) else WHITESPACE
            # Stray text may touch the leaf before, as it did, and gain only the file's last line end.
            is_apart = piece[:1] in space or is_first or piece.startswith(leaf.text)
            if not _keeps_tokens(leaf, piece) or not is_apart:
                raise MdlError("formatting would change more than white space here, so nothing was changed", offset)
        before = leaf


def _ends_in_line_comment(leaf: Leaf) -> bool:
    return [*tokenize(leaf.text)][-1].text.startswith(b"//")


def _formatted(tree: Tree, newline: bytes, first: int, last: int) -> Iterator[tuple[Segment, list[bytes]]]:
    """Each of these segments with the new text of its leaves."""
    at_start = first == 0 or (first == 1 and all(type(leaf) is Blank for leaf in tree.segments[0].leaves))
    printer = Printer(newline, at_start)
    for index in range(first, last):
        segment = tree.segments[index]
        printer.segment(segment)
        pieces, printer.pieces = printer.pieces, []
        if index == len(tree.segments) - 1:
            pieces[-1] += newline
        if pieces != list(map(text_of, segment.leaves)):
            _verify(tree.segments[index - 1].leaves[-1] if index else None, segment.leaves, pieces, tree.starts[index])
        yield segment, pieces


def format_tree(tree: Tree, newline: bytes) -> bytes:
    """Raises `MdlError` for a file that is not a model, or whose braces or strings are broken."""
    _refuse_if_broken(tree)
    return b"".join([piece for _, pieces in _formatted(tree, newline, 0, len(tree.segments)) for piece in pieces])


def format_changes(tree: Tree, newline: bytes, start: int, end: int) -> Iterator[Change]:
    """What formatting would change in the leaves that have text between two offsets. A chunk of rows goes whole."""
    _refuse_if_broken(tree)
    first, last = tree.segment_index(start), tree.segment_index(end) + 1
    for (segment, pieces), base in zip(_formatted(tree, newline, first, last), tree.starts[first:], strict=False):
        for leaf, offset, piece in zip(segment.leaves, segment.offsets, pieces, strict=False):
            leaf_start, leaf_end = base + offset, base + offset + len(leaf.text)
            if piece == leaf.text or leaf_end <= start:
                continue
            if leaf_start + len(leaf.lead) < end or end == tree.size:
                yield Change(leaf_start, leaf_end, piece)


def lay_out_fragment(text: bytes, line_start: bytes, step: bytes = b"\t") -> bytes:
    """New items, in any spacing, each after `line_start`: a line end and an indent."""
    printer = Printer(line_start.rstrip(b" \t"), at_start=False, step=step)
    for node in nest(list(lex(text.strip(), at_start=False))) or ():
        printer.node(node, line_start)
    return b"".join(printer.pieces)
