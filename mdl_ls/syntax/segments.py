"""A file is a row of segments: each top-level block, with what follows it up to the next.

A segment's structure depends on its own leaves alone, so a mistake never reaches past it.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from mdl_ls.schema import FILE, keywords
from mdl_ls.syntax.blocks import Block, Node, Recovery, nest
from mdl_ls.syntax.leaves import (
    Blank,
    Closer,
    Comment,
    Header,
    Leaf,
    Problem,
    ProblemKind,
    Rows,
    Statement,
    Unprinted,
    Unread,
)
from mdl_ls.syntax.limits import MAX_MISSING_COMMAS, MAX_PROBLEMS
from mdl_ls.syntax.line_ends import count_line_ends
from mdl_ls.syntax.tokens import Token, excerpt

text_of = attrgetter("text")
_NEVER_STRAY = (Block, Comment, Blank, Unread)


def _sizes(leaves: list[Leaf]) -> list[int]:
    return [leaf.room if type(leaf) is Unprinted else len(leaf.text) for leaf in leaves]


def offsets_of(leaves: list[Leaf]) -> list[int]:
    """Where each leaf starts, and where the last ends."""
    return list(accumulate(_sizes(leaves), initial=0))


def trouble_of(leaf: Leaf) -> int:
    """How much a leaf that is not plain counts towards `MAX_MISSING_COMMAS`, which all kinds of mistake share."""
    if leaf.problem:
        return MAX_MISSING_COMMAS // (1 if leaf.problem.kind is ProblemKind.STATEMENT_TOO_LONG else MAX_PROBLEMS)
    return len(leaf.missing_commas) if isinstance(leaf, Rows) else not leaf.text.endswith((b",", b"{"))


class Span(NamedTuple):
    """A range within a segment. It stays true for as long as edits leave that segment alone."""

    segment: "Segment"
    start: int
    end: int

    def to(self, last: "Span") -> "Span":
        return Span(self.segment, self.start, last.end)


class Segment:
    # As they are in most segments, which need not each say so.
    faulty: Sequence[Leaf] = ()
    trouble = 0
    stray: Sequence[Leaf] = ()
    """The text that is in no block."""
    ends_open = False
    broken = False
    """Whether the nesting here is a guess."""
    problems: Sequence[Problem] = ()
    """The syntax errors, one for each mistake as far as that can be told."""

    def __init__(self, leaves: list[Leaf]) -> None:
        self.leaves = leaves
        self._sizes = _sizes(leaves)
        self.size = sum(self._sizes)
        self.unusual = [leaf for leaf in leaves if not leaf.plain or type(leaf) is Comment]
        """Among them are all that hold a comment."""
        nodes = nest(leaves)
        self._recovery = Recovery(leaves) if nodes is None else None
        self.nodes: list[Node] = self._recovery.outermost if self._recovery else nodes or []
        if self.unusual or self._recovery or len(self.nodes) != 1 or type(self.nodes[0]) is not Block:
            self._find_faults()

    def _find_faults(self) -> None:
        if irregular := [leaf for leaf in self.unusual if not leaf.plain]:
            self.faulty = [leaf for leaf in irregular if leaf.problem]
            self.trouble = sum(map(trouble_of, irregular))
        self.stray = [node for node in self.nodes if not isinstance(node, _NEVER_STRAY)]
        if self.faulty or self.stray or self._recovery:
            self.ends_open = self._recovery is not None and self._recovery.ends_open
            self.broken = self._is_broken()
            self.problems = self._problems()

    @cached_property
    def offsets(self) -> list[int]:
        return list(accumulate(self._sizes, initial=0))

    @cached_property
    def _offset_of(self) -> dict[Leaf, int]:
        return dict(zip(self.leaves, accumulate(self._sizes, initial=0), strict=False))

    @cached_property
    def line_ends(self) -> Counter[bytes]:
        return count_line_ends(b"".join([leaf.text for leaf in self.leaves if type(leaf) is not Unprinted]))

    def offset_of(self, leaf: Leaf) -> int:
        """Where the leaf starts, white space included."""
        return self._offset_of[leaf]

    def leaf_at(self, offset: int) -> Leaf:
        return self.leaves[min(bisect_right(self.offsets, offset), len(self.leaves)) - 1]

    def span(self, node: Node, first: Token | None = None, last: Token | None = None) -> Span:
        """The span of a node without the white space before it, or of some tokens of a leaf."""
        head, tail = (node.head, node.last_leaf) if isinstance(node, Block) else (node, node)
        offset = self._offset_of[head]
        if first:
            return Span(self, offset + first.start, offset + (last or first).end)
        return Span(self, offset + len(head.lead), self._offset_of[tail] + len(tail.text))

    def _is_broken(self) -> bool:
        if self._recovery:
            return True
        stray = set(self.stray) if self.faulty else ()
        return any(leaf.problem and leaf.problem.unclosed and leaf not in stray for leaf in self.faulty)

    def _problems(self) -> list[Problem]:
        stray = set(self.stray)
        found = [self._placed(leaf, leaf.problem) for leaf in self.faulty if leaf.problem and leaf not in stray]
        if self._recovery:
            # A fault inside a line, such as an open string, is the likely cause of the imbalance.
            found += (self._placed(leaf, leaf.problem) for leaf in self.stray if leaf.problem and not found)
            return [(found or [self._brace_problem(*self._recovery.faults[0])])[0]._replace(unclosed=True)]
        if self.broken:
            return [found[0]._replace(unclosed=True)]
        if stray:
            first = self.stray[0]
            if first.problem and first.problem.unclosed:
                return [*found, self._placed(first, first.problem)]
            shown = first.text.strip().splitlines()[0] if first.text.strip() else first.text[-1:]
            start = self.span(first).start
            message = f"`{excerpt(shown)}` is outside any block; a note must start with `//`"
            found.append(Problem(ProblemKind.OUTSIDE_ANY_BLOCK, start, start + len(shown), message))
        return found

    def _placed(self, leaf: Leaf, problem: Problem) -> Problem:
        offset = self._offset_of[leaf]
        return problem._replace(start=offset + problem.start, end=offset + problem.end)

    def _brace_problem(self, leaf: Leaf, kind: ProblemKind, message: str) -> Problem:
        span = self.span(leaf, leaf.tokens()[0]) if isinstance(leaf, Closer) else self.span(leaf)
        return Problem(kind, span.start, span.end, message)


def starts_segment(leaf: Leaf) -> bool:
    if leaf.name not in keywords.TOP_LEVEL:
        return False
    if type(leaf) is Header:
        return True
    # A top-level block without its brace, as opposed to the same word in a stray note or a half-typed field.
    kind = FILE.fields[leaf.name].kind
    if not isinstance(leaf, Statement) or leaf.comma or kind is None or leaf.lead.endswith((b" ", b"\t")):
        return False
    return leaf.shape in kind.heading_shapes or (leaf.problem is not None and leaf.problem.unclosed)


def segments_of(leaves: list[Leaf], old: Sequence[Segment]) -> list[Segment]:
    """An old one whose leaves are all the same is kept, with what is known of it."""
    kept = {segment.leaves[0]: segment for segment in old if segment.leaves}
    return [
        same if own and (same := kept.get(own[0])) and same.leaves == own else Segment(own) for own in split(leaves)
    ]


def split(leaves: list[Leaf]) -> list[list[Leaf]]:
    """The leaves of each segment."""
    top_level = keywords.TOP_LEVEL
    starts = [index for index, leaf in enumerate(leaves) if leaf.name in top_level and index and starts_segment(leaf)]
    return [leaves[start:end] for start, end in zip([0, *starts], [*starts, len(leaves)], strict=True)]
