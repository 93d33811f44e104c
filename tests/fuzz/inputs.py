"""What the fuzzer feeds in: mutations of small files, real ones among them, and Hypothesis' own inventions."""

import json
import random
import re
from functools import cache

from hypothesis import strategies as st

from doo_support import salvage, to_json
from mdl_ls import mdx_to_mdl
from mdl_ls.schema import FILE, KINDS
from tests import generated
from tests.corpus import corpus_files
from tests.doo import samples
from tests.doo.test_fuzz import mutate, spoil
from tests.edits.tangled import tangled
from tests.markup import CASES, TORCH
from tests.mdx.builder import VERSIONS, Everything, chunk, chunks_of, file
from tests.mdx.fuzz import damaged
from tests.mutations import PIECES, mutated, respaced
from tests.rules.test_safe_fixes import with_shuffled_ids

_NUMBERS = b"0 0 1 1 2 3 5 17 -1 -2 255 256 65536 2147483648 4294967295 0.5 -0.0 1e-45 3e38 1e308 nan -inf".split()
_NAMES = [b"", b"Stand", b"Portrait", b"Origin Ref", b"SNDxAAAA", b"a.blp", b"a" * 300, b"\x1b[2J\n`$\\", b"\xff//"]
_NUMBER = re.compile(rb"(?<![\w.])-?\d[\d.e-]*")
_WORDS = sorted({name.encode() for kind in KINDS for name in kind.fields})


def _small(limit, *folders):
    return [path.read_bytes() for path in corpus_files(*folders) if 0 < path.stat().st_size <= limit]


def _one_of(rng, groups):
    return rng.choice(rng.choice([group for group in groups if group]))


@cache
def _models():
    cases = [path.read_bytes() for path in sorted(CASES.glob("*.mdl"))]
    tangles = [tangled(seed) for seed in range(4)]
    rare = [
        *(with_shuffled_ids(data, random.Random(seed)) for seed, data in enumerate(tangles * 2)),
        *tangles,
        *(mdx_to_mdl(Everything(random.Random(version), version, 0.3).data) for version in VERSIONS),
        generated.model(vertices=6, keys=1, tangents=True),
    ]
    usual = [[TORCH.encode()], cases, cases, *[_small(3500, "mdl", "fixtures")] * 3]
    return usual, [rare, _small(20_000, "mdl", "fixtures")]


def _replaced(rng, data, pattern, new):
    if not (matches := list(re.finditer(pattern, data))):
        return data
    match = rng.choice(matches)
    return data[: match.start()] + new(match[0]) + data[match.end() :]


def _new_field(rng, heading):
    fields = [field for kind in KINDS if kind.name.encode() == heading.split()[0] for field in kind.members]
    name, (x, y) = rng.choice(fields or FILE.members).name.encode(), rng.choices(_NUMBERS, k=2)
    value = rng.choice([x, x, b"{ %b, %b, 1 }" % (x, y)])
    track = b"%b 2 {\nLinear,\n0: %b,\n%b: %b,\n}" % (name, value, y, value)
    return rng.choice([name + b",", b"%b %b," % (name, value), b"static %b %b," % (name, value), track]) + b"\n"


def _still_readable(rng, data):
    """A change that mostly keeps the syntax, and so reaches the rules, the fixes and the writer."""
    pattern, new = rng.choice(
        [
            *[(_NUMBER, lambda _: rng.choice(_NUMBERS))] * 3,
            (rb"(?:ObjectId|Parent|Id|ID|Matrices \{) \d+", lambda old: re.sub(rb"\d+", b"%d" % rng.randrange(6), old)),
            (rb"(?ms)^\w[^\n]*\{\r?\n.*?^\}\r?\n", lambda old: old * rng.choice([0, 0, 2])),
            (rb"(?ms)^(\t+)\w[^\n]*\{\r?\n.*?^\1\}\r?\n", lambda old: old * rng.choice([0, 2])),
            (rb"(?m)^[^\n]*,\r?\n", lambda old: old * rng.choice([0, 2])),
            (rb"\b[A-Z]\w+", lambda old: rng.choice([old.lower(), rng.choice(_WORDS)])),
            (rb",", lambda _: b""),
            (rb"(?<=\{)\r?\n[^{}]*(?:\{[^{}]*\}[^{}]*)*(?=\})", lambda _: b"\n"),
            (rb'"[^"\n]*"', lambda _: b'"%b"' % rng.choice(_NAMES)),
            *[(rb"(?m)^\t*[A-Z]\w+ [^\n]*\{\r?\n", lambda heading: heading + _new_field(rng, heading))] * 2,
            (rb"(?m)^", lambda _: b"// mdl-ls: ignore[%b]\n" % rng.choice([b"count-mismatch", b"no-such"])),
        ]
    )
    return _replaced(rng, data, pattern, new)


def _commented(rng, data):
    share, forms = rng.choice([0.05, 0.3, 1]), rng.choice([[b" // c%d"], [b" // c%d", b"\n// c%d", b" /* c%d */"]])
    return re.sub(rb"\r?\n", lambda end: (rng.choice(forms) % end.start()) * (rng.random() < share) + end[0], data)


def model(rng):
    usual, rare = _models()
    data = _one_of(rng, rare if rng.random() < 0.04 else usual)
    for _ in range(rng.choice([0, 1, 1, 2, 4])):
        data = _still_readable(rng, data)
    if (style := rng.random()) < 0.2:
        data = _commented(rng, data)
    elif style < 0.25:
        data = respaced(data, lambda: rng.choice([b" ", b" ", b"\n", b"\r\n"]))
    elif style < 0.27:
        data = b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
    return mutated(rng, data, rng.choice([0, 0, 1, 1, 3]))


@cache
def _binary_models():
    """Each chunk alone is quick to read, and a change is as likely to land in a short one as in a long one."""
    made = [Everything(random.Random(version), version, share).data for version in VERSIONS for share in (0, 0.5)]

    def alone(files):
        parts = [(data[:16], chunk(tag, body)) for data in files for tag, body in chunks_of(data) if tag != b"VERS"]
        return [start + part for start, part in parts if len(part) < 2000]

    return [alone(made), alone(_small(60_000, "mdx"))], [made, _small(9000, "mdx")]


def binary_model(rng):
    usual, rare = _binary_models()
    return damaged(rng, _one_of(rng, rare if rng.random() < 0.02 else usual))


@cache
def _placements():
    return [[path.read_bytes() for path in (*samples.CASES, samples.EXAMPLE)], _small(1500, "doo", "units")]


def placements(rng):
    data = _one_of(rng, _placements())
    for _ in range(rng.choice([1, 1, 2])):
        data = mutate(data, rng)
    return data


@cache
def _json_of(data):
    return to_json(salvage(data))


def placement_json(rng):
    text = _json_of(_one_of(rng, _placements()))
    if (kind := rng.random()) < 0.4:
        return spoil(json.loads(text), rng).encode()
    if kind < 0.6:
        return _replaced(rng, text.encode(), _NUMBER, lambda _: rng.choice(_NUMBERS))
    return mutate(text.encode(), rng)


_VALUE = st.sampled_from(_NUMBERS) | st.binary(max_size=6).map(b'"%b"'.__mod__)
_ROW = st.lists(st.sampled_from(_NUMBERS), max_size=4).map(lambda numbers: b"{ %b }" % b", ".join(numbers))
_LINE = st.tuples(st.sampled_from([b"", b"", b"static ", b"0: ", b"9: "]), _VALUE | _ROW).map(b"%b%b,".__mod__)


@cache
def _items(kind):
    """The words of this kind of block, with values of any shape."""

    def item(field):
        inside = _items(field.kind) if field.kind else st.lists(_LINE, max_size=3).map(b"\n".join)
        block = st.tuples(st.just(b"") | _VALUE, inside).map(b"%b {\n%b\n}".__mod__)
        return (block if field.kind else st.just(b",") | _LINE | block).map(f"{field.name} ".encode().__add__)

    options = [item(field) for field in kind.members]
    return st.lists(st.one_of(*options) if options else _LINE, max_size=4).map(b"\n".join)


INVENTED_MODELS = st.one_of(
    st.deferred(lambda: _items(FILE)),
    st.lists(st.sampled_from([*PIECES, *_WORDS]) | st.binary(max_size=3), max_size=30).map(b" ".join),
).map(b'Version { FormatVersion 800, }\nModel "a" { }\n'.__add__)
INVENTED_BINARY_MODELS = st.builds(
    lambda tag, body, version: file(chunk(tag, body), version=version),
    st.sampled_from([tag for tag, _ in chunks_of(Everything(random.Random(0), VERSIONS[-1], 0).data)]),
    st.lists(st.binary(min_size=4, max_size=4) | st.integers(0, 200).map(samples.i32), max_size=40).map(b"".join),
    st.sampled_from(VERSIONS),
)
INVENTED_PLACEMENTS = st.sampled_from(samples.VARIANTS).flatmap(cache(samples.files))
