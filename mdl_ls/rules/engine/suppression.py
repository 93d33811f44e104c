"""`// mdl-ls: ignore[code]` comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from mdl_ls.edits import Edit
from mdl_ls.model import Entity, Model, derived, fact
from mdl_ls.model.spaces import nearest
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.base import RULES, Fix, Report, Rule, replacing
from mdl_ls.rules.engine.registry import checks_segments
from mdl_ls.schema import FILE
from mdl_ls.severity import Severity
from mdl_ls.syntax import Block, Comment, Leaf, Node, Rows, Segment, Span, excerpt, tokenize

UNKNOWN_IGNORE = Rule(
    "unknown-ignore",
    Severity.INFO,
    """A `// mdl-ls: ignore[code]` comment names a code that does not exist.

    It hides nothing. `mdl-ls rule` lists the codes.
    """,
)

DIRECTIVE = re.compile(rb"//[ \t]*+mdl-ls:[ \t]*+ignore[ \t]*+\[([^\]\r\n]{0,1000}+)\]")
_CODE = re.compile(rb"[^\s,]+")
_LINE_BREAK = re.compile(rb"[\r\n]")


class Directive(NamedTuple):
    """Offsets are within the segment."""

    codes: tuple[str, ...]
    start: int
    end: int
    covers_next_segment: bool = False


def _matches(segment: Segment) -> Iterator[tuple[int, int, re.Match[bytes]]]:
    """For each directive: its leaf's index, where its comment starts in that leaf, and the match in the leaf's text."""
    for index, leaf in enumerate(segment.leaves):
        if (type(leaf) is Comment or not leaf.plain) and b"mdl-ls:" in leaf.text:
            for token in tokenize(leaf.text):
                if token.kind == "comment":
                    for match in DIRECTIVE.finditer(leaf.text, token.start, token.end):
                        yield index, token.start, match


def _block_ends(segment: Segment, nodes: list[Node]) -> Iterator[tuple[Leaf, int]]:
    for node in nodes:
        if isinstance(node, Block):
            yield node.head, segment.span(node).end
            yield from _block_ends(segment, node.children)


def _line_start(segment: Segment, index: int, offset: int) -> tuple[int, int]:
    """The leaf, and the offset in the segment, at which the line with this place starts."""
    while True:
        text = segment.leaves[index].text
        start = max(text.rfind(b"\n", 0, offset), text.rfind(b"\r", 0, offset)) + 1
        if start or not index:
            return index, segment.offsets[index] + start
        index -= 1
        offset = len(segment.leaves[index].text)


def _item_end(segment: Segment, index: int, block_ends: dict[Leaf, int]) -> int:
    """Where the item that starts with this leaf ends; of a run of rows, the first row."""
    leaf = segment.leaves[index]
    if isinstance(leaf, Rows) and (line_break := _LINE_BREAK.search(leaf.text, len(leaf.lead))):
        return segment.offsets[index] + line_break.start()
    return block_ends.get(leaf, segment.offsets[index + 1])


@fact(FILE)
def _directives(root: Entity) -> tuple[Directive, ...]:
    segment, found = root.segment, []
    if not segment.unusual or not any(b"mdl-ls:" in leaf.text for leaf in segment.unusual):
        return ()
    block_ends: dict[Leaf, int] = {}
    end: int | None = 0
    item = 0
    for index, comment_start, match in _matches(segment):
        block_ends = block_ends or dict(_block_ends(segment, segment.nodes))
        codes = tuple(code.decode("utf-8", "replace") for code in _CODE.findall(match[1]))
        leaf, here = segment.leaves[index], segment.offsets[index] + comment_start
        if type(leaf) is Comment and (leaf.starts_line or not index):
            if item <= index:  # Comment lines in a row share their item, which is looked for once.
                count = len(segment.leaves)
                item = next((n for n in range(index + 1, count) if type(segment.leaves[n]) is not Comment), count)
                end = _item_end(segment, item, block_ends) if item < count else None
            found.append(Directive(codes, here, end or segment.size, covers_next_segment=end is None))
        else:
            first, start = _line_start(segment, index, comment_start)
            ends = [block_ends.get(leaf, 0) for leaf in segment.leaves[first:index]]
            found.append(Directive(codes, start, max([segment.offsets[index] + match.end(), *ends])))
    return tuple(found)


def _reaching_as_far(before: tuple[int, float], this: tuple[int, float]) -> tuple[int, float]:
    (_, end_before), (start, end) = before, this
    return start, max(end_before, end)


@derived(_directives)
def _covered(directives: tuple[tuple[Directive, ...], ...]) -> dict[tuple[int, str], list[tuple[int, float]]]:
    """By segment index and code: ranges in order, each reaching as far as any that starts no later."""
    ranges: dict[tuple[int, str], list[tuple[int, float]]] = {}
    for index, found in enumerate(directives):
        for codes, start, end, covers_next_segment in found:
            for code in codes:
                ranges.setdefault((index, code), []).append((start, end))
                if covers_next_segment:
                    ranges.setdefault((index + 1, code), []).append((0, float("inf")))
    return {key: list(accumulate(sorted(found), _reaching_as_far)) for key, found in ranges.items()}


@derived(inputs.SUMS_DEAD_KEYS, _covered)
def roughly_placed(summed: bool, covered: dict[tuple[int, str], list[tuple[int, float]]]) -> bool:
    """Whether it does not matter where in its track a report of dead keys is."""
    return summed and not covered


def unsuppressed(model: Model, reports: list[Report]) -> list[Report]:
    covered = model[_covered] if reports else {}
    if not covered:
        return reports
    index_of = {segment: index for index, segment in enumerate(model.tree.segments)}

    def is_covered(report: Report) -> bool:
        ranges = covered.get((index_of[report.span.segment], report.rule.code), [])
        after = bisect_right(ranges, report.span.start, key=lambda found: found[0])
        return after > 0 and report.span.start < ranges[after - 1][1]

    return [report for report in reports if not is_covered(report)]


def ignoring(report: Report) -> Fix:
    """The fix that adds a directive at the end of the report's line."""
    segment, code = report.span.segment, report.rule.code.encode()

    def edits(model: Model) -> list[Edit]:
        index = bisect_right(segment.offsets, report.span.start, hi=len(segment.leaves)) - 1
        end = report.span.start
        for leaf, base in zip(segment.leaves[index:], segment.offsets[index:], strict=False):
            for token in tokenize(leaf.text):
                if base + token.end <= end:
                    continue
                if base + token.start > end and _LINE_BREAK.search(leaf.text, max(end - base, 0), token.start):
                    return [Edit(Span(segment, end, end), b"\t// mdl-ls: ignore[%b]" % code)]
                if token.kind == "comment" and (match := DIRECTIVE.search(leaf.text, token.start, token.end)):
                    return [Edit(Span(segment, base + match.end(1), base + match.end(1)), b", " + code)]
                end = base + token.end
        # The next block may start on this very line, and a comment would swallow it.
        following = model.tree.segments[model.tree.segments.index(segment) + 1 :]
        tail = model.tree.newline if following and not following[0].leaves[0].starts_line else b""
        return [Edit(Span(segment, end, end), b"\t// mdl-ls: ignore[%b]%b" % (code, tail))]

    return Fix(f"Ignore `{report.rule.code}` here", edits)


@checks_segments()
def unknown_codes(roots: list[Entity]) -> Iterator[Report]:
    for root in roots:
        if not (root.segment.unusual and _directives.of(root)):
            continue
        for index, _, match in _matches(root.segment):
            base = root.segment.offsets[index]
            for code in _CODE.finditer(match.string, *match.span(1)):
                if (name := code[0].decode("utf-8", "replace")) not in RULES:
                    span, meant = Span(root.segment, base + code.start(), base + code.end()), nearest(name, list(RULES))
                    fix = replacing(f"Change to `{meant}`", span, meant) if meant else None
                    yield UNKNOWN_IGNORE.at(span, f"there is no check called `{excerpt(name)}`", fix)
