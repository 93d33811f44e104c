import random
import tracemalloc

import pytest

from mdl_ls import MdlError, mdx_to_mdl
from mdl_ls.mdx import reader
from tests.markup import TORCH
from tests.mdx.builder import Everything, chunk, chunks_of, file, node, sized, u32

HUGE = 0x7FFFFFFF


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"# Title\n<Chart />", "does not start with `MDLX`"),
        (TORCH.encode(), "rename it to `.mdl`"),
        (b"MDLX", "no VERS chunk"),
        (file(chunk(b"MODL", bytes(373)), version=1300), "World of Warcraft"),
        (file(b"GEOS" + u32(HUGE)), "GEOS chunk at byte 16 is cut short"),
        (file(chunk(b"GEOS", sized(b"VRTX", u32(HUGE)))), "GEOS chunk is damaged at byte 36: .* for `VRTX`"),
        (file(chunk(b"GEOS", sized(b"NRMS", u32(0)))), "at byte 28: `VRTX` should be here, not `NRMS`"),
        (file(chunk(b"TXAN", u32(0))), "TXAN chunk is damaged at byte 24: .* size as 0"),
        (file(chunk(b"TXAN", sized(b"KTAT", u32(HUGE, 0, 0)))), "keys of `KTAT`"),
        (file(chunk(b"TXAN", sized(b"KTAT", u32(0, 9, 0)))), "unknown interpolation 9"),
        (file(chunk(b"MTLS", sized(u32(0, 0), b"LAYS", u32(HUGE)))), "MTLS chunk is damaged at byte 40"),
        (file(chunk(b"PIVT", bytes(13))), "PIVT chunk is damaged"),
        (file(chunk(b"CLID", node(), u32(3), bytes(8))), "points of a `Cylinder`"),
        (file(chunk(b"HELP", node()), b"KLAI", u32(0)), "HELP chunk is followed by `KLAI` at byte 120"),
        (file(bytes(16), chunk(b"HELP", node())), "followed by the bytes 00 00 00 00 at byte 16"),
        (file(b"\x01\x02", chunk(b"HELP", node())), "VERS chunk is followed by the bytes 01 02"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_placed_and_costs_no_memory(data, message):
    tracemalloc.start()
    try:
        with pytest.raises(MdlError, match=message):
            mdx_to_mdl(data)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_a_file_cut_anywhere_inside_a_chunk_is_refused():
    data, start = Everything(random.Random(0), 1000, 0.5).data, 4
    for tag, body in chunks_of(data):
        for length in (1, 4, 7, 8, 8 + len(body) // 2, 7 + len(body)):
            with pytest.raises(MdlError, match=f"the {tag[:length].decode()} chunk at byte {start} is cut short"):
                mdx_to_mdl(data[: start + length])
        start += 8 + len(body)


def test_text_that_could_not_be_read_back_is_not_made(monkeypatch):
    monkeypatch.setattr(reader, "MAX_ITEMS", 100)
    monkeypatch.setattr(reader, "MAX_FILE_BYTES", 1000)
    with pytest.raises(MdlError, match="limit of 100 statements"):
        mdx_to_mdl(file(chunk(b"GLBS", bytes(400))))
    with pytest.raises(MdlError, match="larger than the limit"):
        mdx_to_mdl(file(chunk(b"PIVT", bytes(1200))))
