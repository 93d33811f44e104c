"""`// mdx:` comments, which hold what MDL cannot say.

Users store these, so an item never changes its name or meaning. A new item must have the form `name=value`: that is
how an older release tells it from prose, and refuses the text instead of losing the data.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.syntax import Comment, Leaf, Segment, Span, Tree, parse

ITEMS = {
    "static": "The fixed value under this track. It shows in a sequence where the track has no keys.",
    "value": "The number stored for this line, which has no keyword. It holds until the line is changed.",
    "nan": "The exact bits of each `nan` here, in order.",
    "escaped": "Each `%XX` in this string is one byte in hexadecimal: a quote, `%`, a control or a legacy code page.",
    "crlf": "The line breaks in this string are stored as CR LF.",
    "unterminated": "This string may fill its field, with no room for the zero byte that should end it.",
    "set": "Flag bits that are set, and have no keyword.",
    "clear": "The bit that marks this kind of node is missing.",
    "color": "A colour (blue, green, red) that is stored and switched off. A `Color` line replaces it.",
    "unused": "These keys are stored, and the tint is switched off. Delete this word to switch it on.",
    "texture": "A texture id that is still stored from version 1100, where the slots have replaced it.",
    "slot": "The slot number that is stored, then the slot that this track is shown in.",
    "order": "The order in which this block's tracks are stored.",
    "kinds": "The stored kinds of the index lists. They hold until the lists change.",
    "sizes": "The stored lengths of these lists, which are 0 or do not add up. They hold until the lists change.",
    "total": "How many numbers these lists held when their `sizes` were noted.",
    "width": "How many bytes each of these numbers takes, where that is not what the version implies.",
    "variant": "The camera's variant: the top byte of its size.",
    "extra": "Twelve bytes of unknown meaning that camera variants 1 and 2 have.",
    "no-track": "No event track is stored, not even an empty one.",
    "early": "This is stored although the model's version is older than it.",
    "tail": "Bytes of unknown meaning at the end of this block, such as an unknown track.",
    "node-tail": "Bytes of unknown meaning after this node's `Translation`, `Rotation` and `Scaling`.",
    "new-chunk": "This block starts a second chunk of its kind.",
    "chunk": "A chunk that has no text form: its tag, then its bytes. Delete the line to drop it.",
    "trailing": "Bytes after the last chunk. Delete the line to drop them.",
}
OF_THE_FILE = ("chunk", "trailing")
"""These items belong to no line, and may stand anywhere."""

# The second form follows another comment on its line. The name after `Parent` is in quotes, and may hold anything.
_START = re.compile(rb'//[ \t]*+mdx:|//(?![ \t]*+").*?//[ \t]*+mdx:')
_ITEM = re.compile(rb"[a-z][-a-z0-9]*+=")


def written(items: list[bytes]) -> bytes:
    """The comment for the end of a line."""
    return b"\t// mdx: " + b" ".join(items) if items else b""


def items_in(comment: bytes) -> list[tuple[str, bytes]]:
    """Names and values, known or not. They end where prose or another comment starts."""
    start = _START.match(comment)
    found = []
    for word in comment[start.end() :].partition(b"//")[0].split() if start else ():
        name, _, value = word.partition(b"=")
        if name.decode("latin-1") not in ITEMS and not _ITEM.match(word):
            break
        found.append((name.decode(), value))
    return found


def holds_only_items(comment: bytes) -> bool:
    """Whether it is a `// mdx:` comment with no prose before, among or after its items."""
    words = comment.removeprefix(b"//").lstrip()
    return words.startswith(b"mdx:") and len(words.removeprefix(b"mdx:").split()) == len(items_in(comment))


class Item(NamedTuple):
    name: str
    value: bytes
    span: Span
    subject: Leaf | None
    """The statement or heading that the comment trails."""


def all_items(tree: Tree) -> Iterator[Item]:
    for segment in tree.segments:
        subject, last = None, -1
        for index in [index for index, leaf in enumerate(segment.leaves) if type(leaf) is Comment]:
            comment = segment.leaves[index]
            if comment.starts_line:
                subject = None
            elif index != last + 1:
                subject = segment.leaves[index - 1]
            last = index
            for name, value in items_in(comment.text.lstrip()):
                yield Item(name, value, segment.span(comment), subject)


def items_after(segment: Segment, subject: Leaf) -> Iterator[Item]:
    """The items that trail one statement or heading. The span of each is that of its value."""
    index = bisect_right(segment.offsets, segment.offset_of(subject))
    while index < len(segment.leaves) and type(leaf := segment.leaves[index]) is Comment and not leaf.starts_line:
        for name, value in items_in(leaf.text.lstrip()):
            start = segment.offsets[index] + leaf.text.find(name.encode() + b"=" + value) + len(name) + 1
            yield Item(name, value, Span(segment, start, start + len(value)), subject)
        index += 1


def item_names(segment: Segment, subject: Leaf) -> set[str]:
    return {item.name for item in items_after(segment, subject)}


def keeps_comments(before: bytes, after: bytes) -> bool:
    """Whether an edit of a text has left every item of its `// mdx:` comments."""
    if b"mdx:" not in before:
        return True
    old, new = (Counter([item[:2] for item in all_items(parse(text))]) for text in (before, after))
    return old <= new


def whole_number(value: bytes, below: int = 2**32) -> int:
    """Like the other readers of values here, this raises `ValueError`."""
    number = int(value, 16 if value[:2].lower() == b"0x" else 10)
    if not 0 <= number < below:
        raise ValueError(number)
    return number


def whole_numbers(value: bytes) -> list[int]:
    return [whole_number(part) for part in value.split(b",")] if value else []


def hex_bytes(value: bytes) -> bytes:
    return bytes.fromhex(value.decode("ascii"))


def hex_item(name: str, data: bytes) -> bytes:
    return f"{name}={data.hex()}".encode()


def list_item(name: str, numbers: list[int]) -> bytes:
    return f"{name}={','.join(map(str, numbers))}".encode()
