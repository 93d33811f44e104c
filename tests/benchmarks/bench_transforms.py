"""Each transform of real models, in CPU time. The other side is our own check of the same files."""

from time import process_time

import mdl_ls
from mdl_ls import ops
from mdl_ls.api.checking import check_data
from mdl_ls.api.formats import format_of
from tests.benchmarks.bench_python import CLASSES
from tests.benchmarks.measure import best_seconds, real_models
from tests.corpus import corpus_files

OPERATIONS = {
    "scale": ops.Scale(1.5),
    "move": ops.Move((1, 2, 3)),
    "rotate by 90 degrees": ops.Rotate("z", 90),
    "rotate by 37 degrees": ops.Rotate("y", 37),
    "mirror": ops.Mirror("y"),
}


def _seconds(data):
    """Of a check, and then of each operation. None if one is refused."""
    try:
        own = [best_seconds(mdl_ls.apply, data, operation, clock=process_time) for operation in OPERATIONS.values()]
    except mdl_ls.MdlError:
        return None
    return [best_seconds(check_data, data, format_of(None, data), clock=process_time), *own]


def _groups():
    for size, (low, high, _) in CLASSES.items():
        yield f"real models of {size}", real_models(low, high)
    yield "MDX of 100 KB and more", [path for path in corpus_files("mdx") if path.stat().st_size >= 1e5]


def run():
    for group, paths in _groups():
        if rows := [row for path in paths if (row := _seconds(path.read_bytes()))]:
            checks, *columns = zip(*rows, strict=True)
            for name, own in zip(OPERATIONS, columns, strict=True):
                worst = max(seconds / check for seconds, check in zip(own, checks, strict=True))
                work = f"{name}, {len(rows)} {group} (the worst takes {worst:.1f} checks)"
                yield work, sum(own), sum(checks), "0.2x"
