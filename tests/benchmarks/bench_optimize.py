"""`optimize`: what it saves on real models, the largest errors that playing finds, and how its time grows."""

import zlib
from time import process_time

import numpy as np

import mdl_ls
from mdl_ls import ops
from tests import generated
from tests.benchmarks.measure import SCRATCH, best_seconds, peak_bytes, peer_seconds
from tests.corpus import corpus_files
from tests.edits.deviation import Deviation, deviation

TARGETS = {0: "under 96%", 0.1: "at most 60%; aim 50%"}
TIMES_IN_A_SEQUENCE = 100
GROWTH = 8


def _deflated(models):
    return sum(len(zlib.compress(data)) for data in models)


def _read_by_peer(models):
    paths = [SCRATCH / f"optimized{index}.mdx" for index in range(len(models))]
    for path, data in zip(paths, models, strict=True):
        path.write_bytes(data)
    return len(peer_seconds("mdx", paths, rounds=1))


def savings(models, tolerance):
    start = process_time()
    results = [mdl_ls.apply(data, ops.Optimize(tolerance)) for data in models]
    seconds = process_time() - start
    texts = (map(mdl_ls.mdx_to_mdl, each) for each in (models, results))
    errors = [deviation(old, new, tolerance, TIMES_IN_A_SEQUENCE) for old, new in zip(*texts, strict=True)]
    worst, before, after = Deviation(*np.max(errors, axis=0)), _deflated(models), _deflated(results)
    work = (
        f"tolerance {tolerance}, {len(models)} files: {before:,} to {after:,} bytes, **{after / before:.1%}**; "
        f"largest errors {worst.place:.4f} units, {worst.normal:.2f}° in a normal, {worst.uv:.5f} in a UV, "
        f"{worst.colour:.4f} in a colour or alpha; the peer reads {_read_by_peer(results)}"
    )
    return work, seconds, None, TARGETS[tolerance]


def growth():
    def work(data):
        return mdl_ls.apply(data, ops.Optimize(0.1))

    inputs = [generated.model(geosets=2 * times, vertices=2500, bones=30 * times, keys=50) for times in (1, GROWTH)]
    seconds = [best_seconds(work, data, rounds=1, clock=process_time) for data in inputs]
    measures = (list(map(len, inputs)), seconds, [peak_bytes(work, data) for data in inputs])
    size, time, memory = (f"x{large / small:.1f}" for small, large in measures)
    name = f"tolerance 0.1, generated {len(inputs[1]) / 1e6:.0f} MB"
    return name, seconds[1], None, f"linear: size {size}, time {time}, memory {memory}"


def run():
    paths = corpus_files("mdx")
    models = [path.read_bytes() for path in peer_seconds("mdx", paths, rounds=1)] if paths else []
    rows = [savings(models, tolerance) for tolerance in TARGETS] if models else []
    return [*rows, growth()]
