"""The operations on looks and versions beside a check of the same file, and how far version 800 moves vertices."""

from time import process_time

import numpy as np

from mdl_ls import apply, mdx_to_mdl, ops
from mdl_ls.api.checking import check_data
from mdl_ls.api.formats import Format
from mdl_ls.model import Model
from mdl_ls.model.views import timeline
from mdl_ls.schema.geometry import GEOSET
from tests.benchmarks.measure import best_seconds, megabytes
from tests.corpus import CORPUS
from tests.posed import posed_vertices

OPERATIONS = {
    "repath": ops.Repath("", "Mine\\"),
    "recolour": ops.Recolour(hue=100),
    "add-portrait": ops.AddPortrait(),
    "set-version 800": ops.SetVersion(800, allow_loss=True),
    "set-version 1800": ops.SetVersion(1800),
}
TIMES_IN_A_SEQUENCE = 7


def distances(data):
    """Of each vertex from its place in the original, all through each sequence."""
    old, new = (Model.of(mdx_to_mdl(each)) for each in (data, apply(data, OPERATIONS["set-version 800"])))
    for before, after in zip(old.blocks(GEOSET), new.blocks(GEOSET), strict=True):
        for index, interval in enumerate(old[timeline.intervals]):
            times = np.linspace(*interval, TIMES_IN_A_SEQUENCE)
            shifts = posed_vertices(old, before, index, times) - posed_vertices(new, after, index, times)
            yield np.linalg.norm(shifts, axis=2).ravel()


def run():
    """Rows of (work, our seconds, the peer's seconds, target), in CPU time; none where there is no corpus."""
    paths = sorted(CORPUS.glob("textured/*/*.mdx"), key=lambda path: path.stat().st_size)
    hd = [path for path in paths if b"Shader_HD" in path.read_bytes()]
    for path in hd[:1] + hd[-1:]:
        data = path.read_bytes()
        check = best_seconds(check_data, data, Format.MDX, clock=process_time)
        for name, operation in OPERATIONS.items():
            seconds = best_seconds(apply, data, operation, clock=process_time)
            yield f"`{name}`, an HD model of {megabytes(path)}", seconds, None, f"5 checks; takes {seconds / check:.1f}"
    for path in hd:
        moved = np.concatenate(list(distances(path.read_bytes())))
        figures = f"mean {moved.mean():.2f}, 99% under {np.percentile(moved, 99):.2f}, most {moved.max():.2f}"
        yield f"Units that version 800 moves the vertices of {path.stem}", None, None, figures
