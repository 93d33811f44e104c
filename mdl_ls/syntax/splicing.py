"""Many changes to a sound tree at once. Only the leaves around each are read again."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple, cast

from mdl_ls.syntax.leaves import Blank, Closer, Header, Leaf, Rows, Statement, Unprinted
from mdl_ls.syntax.lexer import lex
from mdl_ls.syntax.rows import LONG_LIST
from mdl_ls.syntax.segments import Segment, offsets_of, segments_of
from mdl_ls.syntax.signatures import HEAD_BYTES
from mdl_ls.syntax.tree import Tree, sharing

_Piece = Leaf | bytes
"""Bytes have yet to be read."""


class Splice(NamedTuple):
    start: int
    end: int
    new: bytes | list[Leaf]
    """Leaves take the place of whole leaves, and are not read again."""


def spliced(tree: Tree, splices: Sequence[Splice]) -> Tree | None:
    """The splices must be in order. None if one meets or makes a syntax error, whose reach only a parse can tell."""
    if tree.refusal:
        return None
    segments, done = list[Segment](), 0
    for first, last, group in _groups(tree, splices):
        old = tree.segments[first:last]
        pieces = _cut(list(chain.from_iterable(segment.leaves for segment in old)), tree.starts[first], group)
        if (leaves := _read(pieces, tree, at_start=first == 0, at_end=last == len(tree.segments))) is None:
            return None
        new = segments_of(leaves, old)
        if any(segment.problems for segment in (*old, *new)):
            return None
        segments += (*tree.segments[done:first], *new)
        done = last
    return tree.with_segments([*segments, *tree.segments[done:]], check_head=splices[0].start < HEAD_BYTES)


def _groups(tree: Tree, splices: Sequence[Splice]) -> Iterator[tuple[int, int, Sequence[Splice]]]:
    """Each range of segments that is changed, with one more at each end."""
    first = last = taken = 0
    for index, (start, end, _) in enumerate(splices):
        if last and end < tree.starts[last - 1]:
            continue
        if (before := max(tree.segment_index(start) - 1, 0)) >= last:
            if index:
                yield first, last, splices[taken:index]
            first, taken = before, index
        last = min(tree.segment_index(end) + 2, len(tree.segments))
    yield first, last, splices[taken:]


def _cut(leaves: list[Leaf], base: int, splices: Sequence[Splice]) -> list[_Piece]:
    offsets, pieces, at = offsets_of(leaves), list[_Piece](), 0
    for start, end, new in (*splices, (base + offsets[-1], 0, list[Leaf]())):
        if at < (stop := start - base):
            first, last = bisect_right(offsets, at) - 1, bisect_right(offsets, stop) - 1
            if at > offsets[first]:
                pieces.append(leaves[first].text[at - offsets[first] : stop - offsets[first]])
                first += 1
            pieces += leaves[first:last]
            if first <= last and stop > offsets[last]:
                pieces.append(leaves[last].text[: stop - offsets[last]])
        pieces += [new] if isinstance(new, bytes) else new
        at = end - base
    return pieces


def _is_tangent(leaf: Leaf) -> bool:
    return isinstance(leaf, Statement) and leaf.name in ("InTan", "OutTan")


def _is_firm(piece: _Piece) -> bool:
    """Whether it keeps what follows it from changing how the text before it is read."""
    if type(piece) is Statement or type(piece) is Header:
        return piece.plain and piece.name != "" and not _is_tangent(piece)
    return type(piece) is Closer or (type(piece) is Rows and piece.plain and piece.count > 2 * LONG_LIST)


def _opens_unprinted(pieces: list[_Piece], index: int) -> bool:
    """The brace of a long list cannot be read without its numbers."""
    piece = pieces[index]
    if type(piece) is Header and not piece.name and index + 1 < len(pieces):
        piece = pieces[index + 1]
    return type(piece) is Unprinted


def _take_back(leaves: list[Leaf]) -> list[Leaf]:
    """Takes off the end those that may read differently before other text."""
    count = 0
    for leaf in reversed(leaves):
        if type(leaf) is Unprinted or (type(leaf) is Statement and _is_firm(leaf)):
            break
        count += 1
        if _is_firm(leaf):
            break
    return [leaves.pop() for _ in range(count)][::-1]


def _window_end(pieces: list[_Piece], index: int) -> int:
    """How far to read, from some bytes on."""
    for end in range(index + 1, len(pieces)):
        last = pieces[end - 1]
        if type(pieces[end]) is bytes:
            continue
        if (type(last) is not Header and _is_firm(last)) or _opens_unprinted(pieces, end):
            return end
    return len(pieces)


def _read(pieces: list[_Piece], tree: Tree, at_start: bool, at_end: bool) -> list[Leaf] | None:
    leaves, done = list[Leaf](), 0
    for index in [index for index, piece in enumerate(pieces) if type(piece) is bytes]:
        if index < done:
            continue
        leaves += cast(list[Leaf], pieces[done:index])
        done = _window_end(pieces, index)
        window = [*_take_back(leaves), *pieces[index:done]]
        texts = [piece if isinstance(piece, bytes) else piece.text for piece in window]
        text, ends = b"".join(texts), list(accumulate(map(len, texts)))
        if b"*/" in text and any(segment.faulty for segment in tree.segments):  # It may close a comment far above.
            return None
        cuts = [end for end, piece in zip(ends, window, strict=True) if type(piece) is Rows]
        new = list(lex(text, at_start=at_start and not leaves, cuts=cuts))
        if new and not (at_end and done == len(pieces)) and not _is_in_step(window[-1], new[-1]):
            return None
        if leaves and type(leaves[-1]) is Unprinted and any(map(_is_tangent, new)):
            return None  # It belongs to the last of those rows.
        leaves += sharing([piece for piece in window if not isinstance(piece, bytes)], new)
    return leaves + cast(list[Leaf], pieces[done:])


def _is_in_step(old: _Piece, new: Leaf) -> bool:
    """Of the last that was read. If it ends as it did, all after it reads as it did."""
    if isinstance(old, bytes):  # `Unprinted` rows follow.
        return type(new) is not Blank
    return type(new) is type(old) and (b"/" not in new.text or new.text == old.text)
