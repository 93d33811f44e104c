"""Conversion between MDX and MDL: our speed beside mdx-m3-viewer's, and how time and memory grow with the file."""

import json
import math
import subprocess
from pathlib import Path

from mdl_ls import mdl_to_mdx, mdx_to_mdl
from tests.benchmarks.bench_doo import peak_bytes
from tests.benchmarks.measure import best_seconds
from tests.corpus import corpus_files

ROUNDS = 3
PASSES = 3  # the two sides take turns, so that a busy moment does not fall on one alone
GROWTH = 8
DIRECTIONS = {"mdl": ("MDL to MDX", mdl_to_mdx, "2x the peer"), "mdx": ("MDX to MDL", mdx_to_mdl, "3x the peer")}


def peer_seconds(paths):
    """The peer's best time for each of the files that it can convert."""
    command = ["node", Path(__file__).with_name("mdx_peer.cjs"), str(ROUNDS), *paths]
    output = subprocess.run(command, check=True, capture_output=True).stdout
    return {Path(name): seconds for name, seconds in json.loads(output).items() if seconds is not None}


def against_peer(paths, name, work, target):
    ours, theirs = {}, {}
    for _ in range(PASSES):
        for path, seconds in peer_seconds(list(theirs) or paths).items():
            theirs[path] = min(seconds, theirs.get(path, math.inf))
            ours[path] = min(best_seconds(work, path.read_bytes(), rounds=ROUNDS), ours.get(path, math.inf))
    megabytes = sum(path.stat().st_size for path in ours) / 1e6
    worst = min(ours, key=lambda path: theirs[path] / ours[path])
    total = f"{name}, the {len(ours)} files over 1 MB that the peer converts ({megabytes:.1f} MB)"
    closest = f"{name}, the file with our smallest lead ({worst.stat().st_size / 1e6:.1f} MB)"
    return [(total, sum(ours.values()), sum(theirs.values()), target), (closest, ours[worst], theirs[worst], target)]


def growth(path):
    """A real model, and one with all its geosets and nodes several times over."""
    text = mdx_to_mdl(path.read_bytes())
    start, end = text.index(b"\nGeoset {"), text.index(b"\nPivotPoints ")
    texts = (text, text[:start] + text[start:end] * GROWTH + text[end:])
    rows = []
    for (name, work, _), inputs in zip(DIRECTIONS.values(), (texts, tuple(map(mdl_to_mdx, texts))), strict=True):
        seconds = [best_seconds(work, data, rounds=2) for data in inputs]
        peaks = [peak_bytes(work, data) / 1e6 for data in inputs]
        sizes = [len(data) / 1e6 for data in inputs]
        size, time, memory = (f"x{large / small:.1f}" for small, large in (sizes, seconds, peaks))
        grown = f"linear: size {size}, time {time}, memory {memory}"
        rows.append((f"{name}, {sizes[1]:.0f} MB (peak {peaks[1]:.0f} MB)", seconds[1], None, grown))
    return rows


def run() -> list[tuple[str, float, float | None, str]]:
    """Rows of (work, our seconds, the peer's seconds, target); none where there is no corpus."""
    large = {folder: [path for path in corpus_files(folder) if path.stat().st_size >= 1e6] for folder in DIRECTIONS}
    if not all(large.values()):
        return []
    rows = [row for folder, direction in DIRECTIONS.items() for row in against_peer(large[folder], *direction)]
    return rows + growth(large["mdx"][0])


if __name__ == "__main__":
    rows = run()
    for work, ours, theirs, target in rows:
        peer = f"peer {theirs * 1e3:.1f} ms, {theirs / ours:.1f}x" if theirs else ""
        print(f"{work:<72}{ours * 1e3:8.1f} ms  {peer:<24}{target}")
    if not rows:
        print("No corpus of real files; set MDL_CORPUS.")
