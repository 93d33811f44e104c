"""What follows a keyword: its text, and what the parser would make of that, so that it need not be asked."""

from msgspec import Struct


class Value(Struct, gc=False):
    text: bytes
    """With the space before it."""
    shape: str
    args: list[bytes]
    """These two are as in a `Statement`."""
    is_finite: bool = True


NONE = Value(b"", "", [])


def whole(number: int) -> Value:
    text = b"%d" % number
    return Value(b" " + text, "i", [text])


def two_counts(first: int, second: int) -> Value:
    text = b" %d %d" % (first, second)
    return Value(text, "ii", text.split())


def in_slot(texture: int, slot: int) -> Value:
    return Value(b" %d <= %d" % (texture, slot), "i<=i", [b"%d" % texture, b"%d" % slot])


def string(content: bytes) -> Value:
    text = b'"%b"' % content
    return Value(b" " + text, "s", [text])


def word(name: str) -> Value:
    text = name.encode()
    return Value(b" " + text, "w", [text])


def words(names: list[str]) -> Value:
    texts = [name.encode() for name in names]
    return Value(b" { %b }" % b", ".join(texts), f"{{w{len(texts)}}}", texts)


def numbers(texts: list[bytes], braced: bool) -> Value:
    """Of numbers as `spelling` gives them."""
    text = b", ".join(texts)
    letter = "f" if text.strip(b"0123456789-, ") else "i"
    if not braced:
        return Value(b" " + text, letter, texts, b"n" not in text)
    return Value(b" { %b }" % text if texts else b" { }", f"{{{letter}{len(texts)}}}", texts, b"n" not in text)
