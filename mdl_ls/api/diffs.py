"""A unified diff, in time that grows in step with the files. difflib's own matching is quadratic on rows of numbers.

Where only white space differs, lines are paired without it, so a formatted line finds its old self at once.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from mdl_ls.syntax.tokens import WHITESPACE
from mdl_ls.wording import printable

_Pair = tuple[int, int]
"""The index of a line in the old text, and of one in the new."""


def unified_diff(old: bytes, new: bytes, name: str) -> bytes:
    """Empty if the two are the same."""
    if old == new:
        return b""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    parts = [f"--- {printable(name)}\n+++ {printable(name)}\n".encode()]
    for hunk in _Hunks(_equal_runs(old_lines, new_lines)).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        parts.append(f"@@ -{_range(old_start, old_end)} +{_range(new_start, new_end)} @@\n".encode())
        for tag, old_start, old_end, new_start, new_end in hunk:
            if tag == "equal":
                parts.append(_marked(b" ", old_lines[old_start:old_end]))
            else:
                parts += _marked(b"-", old_lines[old_start:old_end]), _marked(b"+", new_lines[new_start:new_end])
    return b"".join(parts)


class _Hunks(SequenceMatcher[bytes]):
    """difflib's grouping into hunks, for runs that are already known."""

    def __init__(self, runs: list[Match]) -> None:
        super().__init__(a=(), b=())
        self._runs = runs

    def get_matching_blocks(self) -> list[Match]:
        return self._runs


def _range(start: int, end: int) -> str:
    if start == end:
        return f"{start},0"
    return str(end) if end - start == 1 else f"{start + 1},{end - start}"


def _marked(mark: bytes, lines: list[bytes]) -> bytes:
    if not lines:
        return b""
    text = mark + mark.join(lines)
    return text if text.endswith((b"\n", b"\r")) else text + b"\n\\ No newline at end of file\n"


def _equal_runs(old: list[bytes], new: list[bytes]) -> list[Match]:
    """As `get_matching_blocks` gives them, with an empty one at the end."""
    old_keys, new_keys = ([line.translate(None, WHITESPACE) for line in lines] for lines in (old, new))
    if b"".join(old_keys) != b"".join(new_keys):  # Or a deleted `}` would be taken for that of the block around it.
        old_keys, new_keys = old, new
    starts: list[_Pair] = []
    sizes: list[int] = []
    following = None
    for old_index, new_index in _pairs(old_keys, new_keys):
        if old[old_index] == new[new_index]:
            if (old_index, new_index) == following:
                sizes[-1] += 1
            else:
                starts.append((old_index, new_index))
                sizes.append(1)
            following = old_index + 1, new_index + 1
    runs = [Match(*start, size) for start, size in zip(starts, sizes, strict=True)]
    return [*runs, Match(len(old), len(new), 0)]


def _after(pair: _Pair) -> _Pair:
    old_index, new_index = pair
    return old_index + 1, new_index + 1


def _pairs(old: list[bytes], new: list[bytes]) -> Iterator[_Pair]:
    """Equal lines, in order. The anchors keep a deleted block from being paired with a look-alike after it."""
    start, end = (0, 0), (len(old), len(new))
    for anchor in [*_anchors(old, new), end]:
        while pair := _nearest_pair(old, new, start, anchor):
            yield pair
            start = _after(pair)
        if anchor != end:
            yield anchor
        start = _after(anchor)


def _anchors(old: list[bytes], new: list[bytes]) -> list[_Pair]:
    """The longest chain of lines that each text has once, in the same order, as in patience diff."""
    old_counts, new_counts = Counter(old), Counter(new)
    in_new = {line: index for index, line in enumerate(new) if new_counts[line] == 1 and old_counts[line] == 1}
    pairs = [(index, in_new[line]) for index, line in enumerate(old) if line in in_new]
    lowest_ends: list[int] = []  # For each length, the lowest new index at which such a chain ends.
    places = []
    for _, new_index in pairs:
        places.append(place := bisect_left(lowest_ends, new_index))
        lowest_ends[place : place + 1] = [new_index]
    chain: list[_Pair] = []
    for pair, place in zip(reversed(pairs), reversed(places), strict=True):
        if place == len(lowest_ends) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]


def _nearest_pair(old: list[bytes], new: list[bytes], start: _Pair, end: _Pair) -> _Pair | None:
    """It looks no farther than the pair that it finds, so all the searches together are linear."""
    (old_index, new_index), (old_end, new_end) = start, end
    seen_old: dict[bytes, int] = {}
    seen_new: dict[bytes, int] = {}
    while old_index < old_end or new_index < new_end:
        if old_index < old_end:
            if old[old_index] in seen_new:
                return old_index, seen_new[old[old_index]]
            seen_old.setdefault(old[old_index], old_index)
        if new_index < new_end:
            if new[new_index] in seen_old:
                return seen_old[new[new_index]], new_index
            seen_new.setdefault(new[new_index], new_index)
        old_index, new_index = old_index + 1, new_index + 1
    return None
