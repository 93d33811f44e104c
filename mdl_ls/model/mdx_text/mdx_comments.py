"""`// mdx:` comments, which hold what MDL cannot say.

Users store these, so an item never changes its name or meaning. A new item must have the form `name=value`: that is
how an older release tells it from prose, and refuses the text instead of losing the data.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdl_ls.syntax import Comment, Leaf, Segment, Span, Tree, excerpt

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
    "missing": "What this block of a damaged MDX has lost. It is not checked while a `// DAMAGED:` line stands.",
    "lost": "Blocks that a damaged MDX has lost. Nothing is reported of their absence until this line is deleted.",
}
OF_THE_FILE = ("chunk", "trailing", "lost")
"""These items belong to no line, and may stand anywhere."""

# The second form follows another comment on its line. The name after `Parent` is in quotes, and may hold anything.
_START = re.compile(rb'//[ \t]*+mdx:|//(?![ \t]*+").*?//[ \t]*+mdx:')
_ALONE = re.compile(rb"\s*+//[ \t]*+mdx:")
_WORD = re.compile(rb"(?=\S)(?P<name>[^\s=]*+)=?+(?P<value>\S*+)")
_ITEM = re.compile(rb"[a-z][-a-z0-9]*+=")


def written(items: Sequence[bytes]) -> bytes:
    """The comment for the end of a line."""
    return b"\t// mdx: " + b" ".join(items) if items else b""


def _words(comment: bytes) -> Iterator[re.Match[bytes]]:
    """The items, known or not. They end where prose or another comment starts."""
    if start := _START.match(comment, len(comment) - len(comment.lstrip())):
        end = comment.find(b"//", start.end())
        for word in _WORD.finditer(comment, start.end(), len(comment) if end < 0 else end):
            if word["name"].decode("latin-1") not in ITEMS and not _ITEM.match(word[0]):
                break
            yield word


def names_in(comment: bytes) -> list[str]:
    return [word["name"].decode() for word in _words(comment)]


def holds_only_items(comment: bytes) -> bool:
    """Whether it is a `// mdx:` comment with no prose before, among or after its items."""
    words = comment.removeprefix(b"//").lstrip()
    return words.startswith(b"mdx:") and len(words.removeprefix(b"mdx:").split()) == len(names_in(comment))


class Item(NamedTuple):
    name: str
    value: bytes
    span: Span
    subject: Leaf | None
    """The statement or heading that the comment trails."""

    @property
    def fault(self) -> str | None:
        """Why a model with this item cannot be converted, whatever its value."""
        if self.name not in ITEMS:
            return f"`{excerpt(self.name)}` is not an item that this release knows in `// mdx:`"
        if self.subject is None and self.name not in OF_THE_FILE:
            return "this `// mdx:` comment must stand at the end of the line that it is about"
        return None


def _items(segment: Segment, index: int, subject: Leaf | None) -> Iterator[Item]:
    text, base = segment.leaves[index].text, segment.offsets[index]
    if b"mdx:" not in text:
        return
    for word in _words(text):
        name = word["name"].decode()
        # The items of a line that is commented out are out with it.
        if subject or name in OF_THE_FILE or _ALONE.match(text):
            yield Item(name, word["value"], Span(segment, base + word.start(), base + word.end()), subject)


def items_in_segment(segment: Segment) -> Iterator[Item]:
    if not any(b"mdx:" in leaf.text for leaf in segment.unusual):
        return
    subject, last = None, -1
    for index in [index for index, leaf in enumerate(segment.leaves) if type(leaf) is Comment]:
        if segment.leaves[index].starts_line:
            subject = None
        elif index != last + 1:
            subject = segment.leaves[index - 1]
        last = index
        yield from _items(segment, index, subject)


def all_items(tree: Tree) -> Iterator[Item]:
    for segment in tree.segments:
        yield from items_in_segment(segment)


def items_of(segment: Segment, subject: Leaf) -> dict[str, Item]:
    """The items that trail one statement or heading, by name."""
    found: dict[str, Item] = {}
    if not segment.unusual:
        return found
    index = bisect_right(segment.offsets, segment.offset_of(subject))
    while index < len(segment.leaves) and type(leaf := segment.leaves[index]) is Comment and not leaf.starts_line:
        found |= {item.name: item for item in _items(segment, index, subject)}
        index += 1
    return found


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
