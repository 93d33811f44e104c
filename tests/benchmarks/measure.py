"""Timing, for us and for the peer. A row is (work, our seconds, the other side's seconds or None, target)."""

import json
import subprocess
import tracemalloc
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from tests import generated
from tests.corpus import corpus_files

PEER = Path(__file__).with_name("peers.cjs")
PASSES = 3
"""The two sides take turns, so that a busy moment does not fall on one alone."""

_scratch = TemporaryDirectory(prefix="mdl-ls-bench-")
SCRATCH = Path(_scratch.name)


def best_seconds(work, *arguments, rounds=3, clock=perf_counter):
    times = []
    for _ in range(rounds):
        start = clock()
        work(*arguments)
        times.append(clock() - start)
    return min(times)


def peak_bytes(work, argument):
    tracemalloc.start()
    try:
        work(argument)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def peer_seconds(task, paths, rounds=3):
    """The peer's best warm time for each of the files that it can read."""
    command = ["node", "--max-old-space-size=8000", PEER, task, str(rounds), *paths]
    output = subprocess.run(command, check=True, capture_output=True).stdout
    return {Path(name): seconds for name, seconds in json.loads(output).items()}


def side_by_side(task, work, paths, passes=PASSES, rounds=3, prepare=bytes):
    """Ours and theirs by file, for the files that the peer reads. `prepare` makes our input of a file's bytes."""
    ours, theirs = {}, {}
    for _ in range(passes):
        for path, seconds in peer_seconds(task, list(theirs) or paths, rounds).items():
            theirs[path] = min(seconds, theirs.get(path, seconds))
            seconds = best_seconds(work, prepare(path.read_bytes()), rounds=rounds)
            ours[path] = min(seconds, ours.get(path, seconds))
    return ours, theirs


def real_models(low=0, high=float("inf")):
    return [path for path in corpus_files("mdl") if low <= path.stat().st_size < high]


def _scaled(megabytes):
    return generated.model(geosets=round(megabytes * 3.1), vertices=2500, bones=round(megabytes * 10), keys=25)


SHAPES = {
    "generated 5 MB": lambda: _scaled(5),
    "generated 50 MB": lambda: _scaled(50),
    "one huge geoset": lambda: generated.model(geosets=1, vertices=65_000),
    "500 geosets": lambda: generated.model(geosets=500, vertices=100),
    "2,000 bones, dense Hermite keys": lambda: generated.model(bones=2000, keys=10, tangents=True),
    "everything on one line": lambda: _scaled(5).replace(b"\n", b" ").replace(b"\t", b""),
    "space-indented CRLF": lambda: _scaled(5).replace(b"\t", b"    ").replace(b"\n", b"\r\n"),
    "a comment on every row": lambda: _scaled(5).replace(b",\n", b",\t// row\n"),
}


@cache
def shape(name):
    """The file of a generated model."""
    path = SCRATCH / f"shape{list(SHAPES).index(name)}.mdl"
    path.write_bytes(SHAPES[name]())
    return path


def megabytes(*paths):
    return f"{sum(path.stat().st_size for path in paths) / 1e6:.1f} MB"
