"""Damages textures, and judges what comes back."""

from functools import cache

from mdl_ls import MdlError
from mdl_ls.textures import decode, worst_flaw
from mdl_ls.textures.png import thumbnails
from tests.corpus import corpus_files
from tests.doo.samples import i32
from tests.textures.builder import one_of_each

_WORDS = [0, 1, 2, 3, 4, 5, 8, 16, 255, 1024, 16_384, 65_535, 2**31 - 1, -1]


@cache
def _textures():
    real = [path.read_bytes() for path in corpus_files("textures") if path.stat().st_size < 10_000]
    return [*one_of_each().values(), *real]


def damaged_texture(rng):
    data = rng.choice(_textures())
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, kind = rng.randrange(min(rng.choice([24, 160, 800, len(data)]), len(data)) + 1), rng.random()
        if kind < 0.4:
            data = data[: at & ~3] + i32(rng.choice(_WORDS)) + data[(at & ~3) + 4 :]
        elif kind < 0.85:
            data = data[:at] + bytes([rng.choice([rng.randrange(256), rng.randrange(33)])]) + data[at + 1 :]
        else:
            data = data[:at] + data[at + rng.choice([1, 4, len(data)]) :]
    return data


def assert_shown_or_refused(data, _rng):
    """And never reported as undecodable if it decodes."""
    flaw = worst_flaw(data, on_model=True)
    assert flaw is None or flaw.words.isprintable()
    try:
        picture = decode(data)
    except MdlError as error:
        assert str(error).isprintable()
        return
    assert flaw is None or "cannot be decoded" not in flaw.words
    assert (picture.pixels.dtype, picture.pixels.shape[2]) == ("uint8", 4)
    assert max(thumbnails(picture.pixels)["texture"].shape) == 130
