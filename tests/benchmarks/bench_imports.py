"""Copying and importing, in CPU time, against a check of the files that are read."""

from time import process_time

import mdl_ls
from mdl_ls import ops
from mdl_ls.api.checking import check_data
from mdl_ls.api.formats import format_of
from mdl_ls.ops.engine import sources
from tests.benchmarks.measure import best_seconds, shape
from tests.corpus import ROOT, corpus_files
from tests.edits.combining import usable_model

TORCH = (ROOT / "examples" / "torch.mdl").read_bytes()
JOBS = {
    "copy-sequence --reverse": lambda _: ops.CopySequence(0, "Spell", reverse=True),
    "import-sequence from itself": lambda data: ops.ImportSequence(data, 0),
    "import-part, a torch": lambda _: ops.ImportPart(TORCH, parent=0),
    "import-part, all of itself": lambda data: ops.ImportPart(data, parent=0),
}


def _applying(data, operation):
    sources._read.cache_clear()
    mdl_ls.apply(data, operation)


def _checking(data):
    return best_seconds(check_data, data, format_of(None, data), clock=process_time)


def _groups():
    for folder in ("mdl", "mdx"):
        models = list(filter(usable_model, (path.read_bytes() for path in corpus_files(folder))))
        yield f"{folder.upper()} under 100 KB", [data for data in models if len(data) < 1e5]
        yield f"larger {folder.upper()}", [data for data in models if len(data) >= 1e5]
    yield "generated 5 MB", [shape("generated 5 MB").read_bytes()]


def run():
    for group, models in _groups():
        for job, make in JOBS.items():
            pairs = []
            for data in models:
                operation = make(data)
                try:
                    seconds = best_seconds(_applying, data, operation, clock=process_time)
                except mdl_ls.MdlError:  # Such as a model without nodes.
                    continue
                pairs.append((seconds, sum(map(_checking, filter(None, [data, getattr(operation, "source", None)])))))
            if pairs:
                ours, checks = map(sum, zip(*pairs, strict=True))
                worst = max(seconds / check for seconds, check in pairs)
                work = f"{job}, {len(pairs)} {group}: {ours / checks:.1f} checks, at worst {worst:.1f}"
                yield work, ours, None, "at most 5 checks"
