"""Which line end to write: the one that most lines have."""

from collections import Counter


def count_line_ends(data: bytes) -> Counter[bytes]:
    if b"\r" not in data:
        return Counter({b"\n": data.count(b"\n")})
    returns, feeds = data.count(b"\r"), data.count(b"\n")
    pairs = returns if returns == feeds else data.count(b"\r\n")
    return Counter({b"\r\n": pairs, b"\n": feeds - pairs, b"\r": returns - pairs})


def commonest(counts: Counter[bytes]) -> bytes:
    _, newline = max([(count, end) for end, count in counts.items() if count], default=(0, b"\n"))
    return newline


def newline_of(data: bytes) -> bytes:
    return commonest(count_line_ends(data)) if b"\r" in data else b"\n"
