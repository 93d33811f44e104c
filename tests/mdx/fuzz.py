"""Damages binaries, and judges what comes back."""

import re

from mdl_ls import MdlError
from mdl_ls.api.binary_models import encode
from mdl_ls.mdx import salvage
from mdl_ls.mdx.framing import KNOWN, frames
from tests.mdx.builder import u32

_WORDS = [0, 1, 2, 3, 4, 8, 255, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x7FC00001, 0x1000000]
_TAG = re.compile(rb"[A-Z][A-Z0-9]{3}")


def damaged(rng, data):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, kind = rng.randrange(len(data) + 1), rng.random()
        if rng.random() < 0.5 and (tag := _TAG.search(data, at)):  # Sizes, counts and flags lie near tags.
            at = tag.start() + 4 * rng.randrange(10)
        if kind < 0.5:
            data = data[:at] + u32(rng.choice(_WORDS)) + data[at + 4 :]
        elif kind < 0.8:
            data = data[:at] + rng.randbytes(1) + data[at + 1 :]
        elif kind < 0.9:
            data = data[:at] + rng.choice(_TAG.findall(data[:20_000]) or [b"KGTR"]) + data[at + 4 :]
        else:
            data = data[:at] + data[at + rng.choice([1, 4, 100, len(data)]) :]
    return data


def _contents(data):
    found, trailing = frames(data)
    kept = [(tag, data[start:end]) for tag, start, end in found if end > start or tag not in KNOWN]
    return [*sorted(kept, key=lambda chunk: chunk[0]), (b"", trailing)]


def assert_only_allowed_changes(before, after):
    """The order of chunks, empty chunks, and the bytes after a string's terminator, which become zeros."""
    for (tag, old), (new_tag, new) in zip(_contents(before), _contents(after), strict=True):
        assert (tag, len(old)) == (new_tag, len(new))
        for at in [at for at in range(len(old)) if old[at] != new[at]] if old != new else ():
            assert new[at - 1 : at + 1] == b"\0\0", f"{tag} differs at {at}"
            assert tag not in (b"VERS", b"GLBS", b"TXAN", b"GEOA", b"PIVT", b"BPOS", b"DILG"), "it has no strings"


def assert_salvaged_or_refused(data):
    """What is shown is a sound model's text, and it converts to that model."""
    try:
        binary, text, losses = salvage(data)
    except MdlError as error:
        assert str(error).isprintable()
        return
    assert losses or binary == data
    assert all(loss.message.isprintable() and 0 <= loss.byte <= len(data) for loss in losses)
    assert_only_allowed_changes(binary, encode(text)[0])
