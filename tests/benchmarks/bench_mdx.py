"""Conversion between MDX and MDL: our speed beside mdx-m3-viewer's, and how time and memory grow with the file."""

from mdl_ls import mdl_to_mdx, mdx_to_mdl
from tests.benchmarks.measure import best_seconds, peak_bytes, side_by_side
from tests.corpus import corpus_files

GROWTH = 8
DIRECTIONS = {"mdl": ("MDL to MDX", mdl_to_mdx, "2x the peer"), "mdx": ("MDX to MDL", mdx_to_mdl, "3x the peer")}


def against_peer(folder, paths, name, work, target):
    ours, theirs = side_by_side(folder, work, paths)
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
    rows = [row for folder, direction in DIRECTIONS.items() for row in against_peer(folder, large[folder], *direction)]
    return rows + growth(large["mdx"][0])
