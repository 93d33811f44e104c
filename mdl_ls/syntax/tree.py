"""The lossless tree of a file, and the reparse that follows an edit."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain, islice

from mdl_ls.schema.keywords import TOP_LEVEL
from mdl_ls.syntax.leaves import Blank, Comment, Leaf, ProblemKind, Rows, Unprinted, Unread
from mdl_ls.syntax.lexer import lex
from mdl_ls.syntax.limits import LOOKAHEAD_BYTES, MAX_FILE_BYTES, MAX_ITEMS, MAX_MISSING_COMMAS, MAX_PROBLEMS
from mdl_ls.syntax.line_ends import commonest
from mdl_ls.syntax.segments import Segment, Span, offsets_of, segments_of, starts_segment, text_of, trouble_of
from mdl_ls.syntax.signatures import HEAD_BYTES, Refusal, identify

TOO_LARGE = Refusal("input-limit", f"this file is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")


class Tree:
    """One version of a file. It never changes; `edit` gives a new tree that shares what the edit left alone."""

    def __init__(
        self, segments: list[Segment], sizes: list[int], items: int, trouble: int, refusal: Refusal | None = None
    ) -> None:
        self.segments = segments
        self.refusal = refusal
        self._sizes, self._items, self._trouble = sizes, items, trouble
        self.starts = list(accumulate(sizes, initial=0))
        self.size = self.starts[-1]

    def leaves(self) -> Iterator[Leaf]:
        return chain.from_iterable(segment.leaves for segment in self.segments)

    def to_bytes(self) -> bytes:
        return b"".join(map(text_of, self.leaves()))

    @property
    def has_blocks(self) -> bool:
        """Whether any top-level block of a model is there, whole or not."""
        return len(self.segments) > 1 or any(map(starts_segment, self.segments[0].leaves[:1]))

    @property
    def emptiness(self) -> str:
        """What to say of a file without blocks."""
        if all(isinstance(leaf, Blank) for leaf in self.leaves()):
            return "this file is empty"
        return "this is not a Warcraft III text model: it has no block such as `Version` or `Model`"

    @cached_property
    def start_of(self) -> dict[Segment, int]:
        return dict(zip(self.segments, self.starts, strict=False))

    @cached_property
    def newline(self) -> bytes:
        """The line end for new text. After an edit, only its segment is counted again."""
        counts = Counter[bytes]()
        for segment in self.segments:
            counts.update(segment.line_ends)
        return commonest(counts)

    def range(self, span: Span) -> tuple[int, int]:
        """The span's offsets in the file."""
        start = self.start_of[span.segment]
        return start + span.start, start + span.end

    def segment_index(self, offset: int) -> int:
        return max(min(bisect_right(self.starts, offset), len(self.segments)) - 1, 0)

    def edit(self, start: int, end: int, replacement: bytes) -> "Tree":
        tree, reach = None, 4 * LOOKAHEAD_BYTES
        while tree is None and not self.refusal and reach < 8 * max(self.size, 4 * LOOKAHEAD_BYTES):
            tree, reach = self._edit_within(reach, start, end, replacement), reach * 8
        if tree is not None and tree._is_readable(check_head=start < HEAD_BYTES):
            return tree
        data = self.to_bytes()
        return parse(data[:start] + replacement + data[end:])

    def with_segments(self, segments: list[Segment], check_head: bool) -> "Tree | None":
        """None if a parse would refuse their text."""
        items, trouble = sum([len(each.leaves) for each in segments]), sum([each.trouble for each in segments])
        tree = Tree(segments, [segment.size for segment in segments], items, trouble)
        return tree if tree._is_readable(check_head) else None

    def _is_readable(self, check_head: bool) -> bool:
        if self.size > MAX_FILE_BYTES or self._items >= MAX_ITEMS or self._trouble >= MAX_MISSING_COMMAS:
            return False
        if not check_head:
            return True
        head = b""
        for leaf in self.leaves():
            if type(leaf) is Unprinted or len(head := head + leaf.text[:HEAD_BYTES]) >= HEAD_BYTES:
                break
        return identify(head) is None

    def _edit_within(self, reach: int, start: int, end: int, replacement: bytes) -> "Tree | None":
        """Reparses with no more than the text within `reach` of the edit. None if that is not enough."""
        first, last = self.segment_index(start - reach), self.segment_index(end + reach) + 1
        old_segments = self.segments[first:last]
        old = list(chain.from_iterable(segment.leaves for segment in old_segments))
        offsets = offsets_of(old)
        start, end = start - self.starts[first], end - self.starts[first]

        low = _first_to_see(old, offsets, start)
        if low == 0 and first > 0:
            return None
        high = min(bisect_right(offsets, end + reach) + 1, len(old))
        to_the_end = high == len(old) and last == len(self.segments)

        # The new leaves are back in step once one ends where an old one did, with enough known text after it.
        shift = len(replacement) - (end - start) - offsets[low]
        last_safe = high if to_the_end else _first_to_see(old, offsets, offsets[high])
        first_stop = min(bisect_left(offsets, end + LOOKAHEAD_BYTES), len(old))
        stops = {offsets[index] + shift: index for index in range(first_stop, last_safe + 1)}
        if not stops:
            return None
        before = memoryview(b"".join(map(text_of, old[low:high])))
        window = b"".join([before[: start - offsets[low]], replacement, before[end - offsets[low] :]])
        if self._trouble and b"*/" in window and any(map(_has_open_comment, self.segments[:last])):
            return None
        new: list[Leaf] = []
        position = 0
        for leaf in lex(window, at_start=first == low == 0, cuts=list(stops)):
            if len(new) >= MAX_ITEMS or (not to_the_end and _is_open_comment(leaf)):
                return None
            new.append(leaf)
            if (position := position + len(leaf.text)) in stops:
                break
        if position not in stops:
            return None
        old[low : stops[position]] = sharing(old[low : stops[position]], new)

        segments = segments_of(old, old_segments)
        return Tree(
            [*self.segments[:first], *segments, *self.segments[last:]],
            [*self._sizes[:first], *(segment.size for segment in segments), *self._sizes[last:]],
            self._items + len(old) - sum(len(segment.leaves) for segment in old_segments),
            self._trouble + sum(s.trouble for s in segments) - sum(s.trouble for s in old_segments),
        )


def _first_to_see(leaves: list[Leaf], offsets: list[int], offset: int) -> int:
    """The first leaf whose reading may depend on the text at `offset`."""
    index = min(bisect_right(offsets, offset), len(leaves)) - 1
    distance = statements = 0
    while index > 0:
        leaf = leaves[index]
        if not isinstance(leaf, Comment):
            length = len(leaf.text[: offset - offsets[index]].strip())
            distance += length
            # A key looks past two tangents, however long they are.
            statements += 4 if isinstance(leaf, Rows) and length > 2 * LOOKAHEAD_BYTES else 1
            if distance > LOOKAHEAD_BYTES and statements >= 4:
                break
        index -= 1
    return max(index, 0)


def _is_open_comment(leaf: Leaf) -> bool:
    return leaf.problem is not None and b"/*" in leaf.text


def _has_open_comment(segment: Segment) -> bool:
    return any(map(_is_open_comment, segment.faulty))


def sharing(old: list[Leaf], new: list[Leaf]) -> list[Leaf]:
    """The new leaves, with the old objects at both ends where they are the same, so that caches stay valid."""
    common = min(len(old), len(new))
    front = next((index for index in range(common) if not old[index].same_as(new[index])), common)
    back = next((n for n in range(common - front) if not old[~n].same_as(new[~n])), common - front)
    return [*old[:front], *new[front : len(new) - back], *old[len(old) - back :]]


def parse(data: bytes, quick: bool = True) -> Tree:
    """Never raises. A file that cannot be read gives a tree that only holds its bytes, and the reason."""
    refusal = TOO_LARGE if len(data) > MAX_FILE_BYTES else identify(data)
    read = refusal or tree_of(lex(data, quick=quick))
    return read if isinstance(read, Tree) else Tree([Segment([Unread(data)])], [len(data)], 0, 0, read)


def tree_of(source: Iterable[Leaf]) -> Tree | Refusal:
    """Each segment is made as soon as it is read, while its leaves are still in the processor's cache."""
    segments: list[Segment] = []
    leaves: list[Leaf] = []
    items = trouble = 0
    for leaf in islice(source, MAX_ITEMS):
        if leaf.name in TOP_LEVEL and leaves and starts_segment(leaf):
            segments.append(Segment(leaves))
            items, leaves = items + len(leaves), []
        leaves.append(leaf)
        if not leaf.plain and (trouble := trouble + trouble_of(leaf)) >= MAX_MISSING_COMMAS:
            break
    if trouble >= MAX_MISSING_COMMAS or items + len(leaves) >= MAX_ITEMS:
        return _past_a_limit([*chain.from_iterable(segment.leaves for segment in segments), *leaves])
    segments.append(Segment(leaves))
    return Tree(segments, [segment.size for segment in segments], items + len(leaves), trouble)


def _past_a_limit(leaves: list[Leaf]) -> Refusal:
    if len(leaves) >= MAX_ITEMS:
        return Refusal("input-limit", f"this file reaches the limit of {MAX_ITEMS:,} statements, and was not read")
    if (problem := leaves[-1].problem) and problem.kind is ProblemKind.STATEMENT_TOO_LONG:
        index, message = len(leaves) - 1, f"{problem.message}, so the file was not read"
    else:
        index = next(
            index for index, leaf in enumerate(leaves) if leaf.problem or (not leaf.plain and trouble_of(leaf))
        )
        message = f"from here on, the file reaches the limit of {MAX_PROBLEMS:,} syntax errors or "
        message += f"{MAX_MISSING_COMMAS:,} missing commas, and was not read"
    return Refusal("input-limit", message, offsets_of(leaves[:index])[-1] + len(leaves[index].lead))
