"""Prints every benchmark as a Markdown table. Arguments choose some: `python -m tests.benchmarks server mdx`."""

import compileall
import sys
from importlib import import_module

from tests.corpus import CORPUS, ROOT

TITLES = {
    "python": "Python",
    "command_line": "Command line",
    "server": "Language server",
    "preview": "The preview",
    "mdx": "MDX",
    "doo": "Placement files",
    "dots": "The map of placements",
    "maps": "Maps, against the same files without one",
    "optimize": "Optimizing",
    "transforms": "Transforms, against a check",
    "looks": "Looks and versions",
    "imports": "Copying and importing",
    "operations": "Every operation, at a usual size and at ten times that",
    "requests": "The server's other requests, at a usual size and at ten times that",
    "jobs": "Fixes and whole maps, at a usual size and at ten times that",
    "textures": "Textures and their paths",
}


def _time(seconds):
    return "" if seconds is None else f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f}"


def _compared(work, ours, theirs, target):
    return work, _time(ours), _time(theirs), f"{theirs / ours:.2f}x" if theirs and ours else "", target


# As an install does, so that no process is timed compiling.
for package in ("mdl_ls", "doo_support"):
    compileall.compile_dir(ROOT / package, quiet=1)
if not CORPUS.is_dir():
    print("There is no corpus of real files (set MDL_CORPUS), so only generated models are timed.")
for name in sys.argv[1:] or TITLES:
    module = import_module(f"tests.benchmarks.bench_{name}")
    print(f"\n### {TITLES[name]}\n")
    if columns := getattr(module, "COLUMNS", None):
        print(f"| Work | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    else:
        print("| Work | Ours, ms | Peer, ms | Speed | Target |\n|---|--:|--:|--:|---|")
    for row in module.run():
        print(f"| {' | '.join(row if columns else _compared(*row))} |", flush=True)
