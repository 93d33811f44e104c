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
    "textures": "Textures and their paths",
}


def _time(seconds):
    return "" if seconds is None else f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f}"


# As an install does, so that no process is timed compiling.
for package in ("mdl_ls", "doo_support"):
    compileall.compile_dir(ROOT / package, quiet=1)
if not CORPUS.is_dir():
    print("There is no corpus of real files (set MDL_CORPUS), so only generated models are timed.")
for name in sys.argv[1:] or TITLES:
    print(f"\n### {TITLES[name]}\n\n| Work | Ours, ms | Peer, ms | Speed | Target |\n|---|--:|--:|--:|---|")
    for work, ours, theirs, target in import_module(f"tests.benchmarks.bench_{name}").run():
        ratio = f"{theirs / ours:.2f}x" if theirs and ours else ""
        print(f"| {work} | {_time(ours)} | {_time(theirs)} | {ratio} | {target} |", flush=True)
