"""Placement files: our speed beside wc3maptranslator's, and how time and memory grow with the file."""

import time
from dataclasses import replace

import numpy as np

import doo_support
from tests.benchmarks.measure import best_seconds, peak_bytes, side_by_side
from tests.corpus import corpus_files

GROWTH = 10


def view(data):
    return doo_support.to_json(doo_support.loads(data))


def save(text):
    return doo_support.dumps(doo_support.from_json(text))


def merge(files):
    return doo_support.dumps(doo_support.merge(*map(doo_support.loads, files)).placements)


def with_two_branches(data):
    """One side reverses the order and the ids, and each deletes a tenth of the records."""
    base = doo_support.loads(data)
    ours, theirs = np.delete(base.records, np.s_[::10])[::-1].copy(), np.delete(base.records, np.s_[1::10])
    ours["id"] = np.arange(len(ours))
    return [data, *(doo_support.dumps(replace(base, records=records)) for records in (ours, theirs))]


def against_peer(name, task, work, paths, prepare=bytes):
    ours, theirs = side_by_side(task, work, paths, rounds=5, prepare=prepare)
    megabytes = sum(path.stat().st_size for path in ours) / 1e6
    worst = min(ours, key=lambda path: theirs[path] / ours[path])
    total = f"{name}, the {len(ours)} files over 100 KB that the peer reads ({megabytes:.1f} MB)"
    closest = f"{name}, the file with our smallest lead ({worst.stat().st_size / 1e3:.0f} KB)"
    return [
        (total, sum(ours.values()), sum(theirs.values()), "2x the peer"),
        (closest, ours[worst], theirs[worst], "2x the peer"),
    ]


def growth(path):
    small = path.read_bytes()
    placements = doo_support.loads(small)
    large = doo_support.dumps(replace(placements, records=np.tile(placements.records, GROWTH)))
    rows = []
    for name, work, inputs in [
        (".doo to JSON", view, (small, large)),
        ("JSON to .doo", save, (view(small), view(large))),
        ("merge", merge, (with_two_branches(small), with_two_branches(large))),
    ]:
        # CPU time: on a busy machine a long run is interrupted more often than the best of several short ones.
        seconds = [best_seconds(work, argument, rounds=3, clock=time.process_time) for argument in inputs]
        peaks = [peak_bytes(work, argument) / 1e6 for argument in inputs]
        grown = f"linear: time x{seconds[1] / seconds[0]:.1f}, memory x{peaks[1] / peaks[0]:.1f}"
        rows += [
            (
                f"{name}, the largest real file ({len(small) / 1e6:.1f} MB; peak {peaks[0]:.0f} MB)",
                seconds[0],
                None,
                "",
            ),
            (f"{name}, {GROWTH} times that file (peak {peaks[1]:.0f} MB)", seconds[1], None, grown),
        ]
    return rows


def run() -> list[tuple[str, float, float | None, str]]:
    """Rows of (work, our seconds, the peer's seconds, target); none where there is no corpus."""
    paths = [path for path in corpus_files("doo") if path.stat().st_size > 100_000]
    if not paths:
        return []
    rows = against_peer(".doo to JSON", "doo", view, paths) + against_peer("JSON to .doo", "json", save, paths, view)
    return rows + growth(max(paths, key=lambda path: path.stat().st_size))
