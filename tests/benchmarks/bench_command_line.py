"""Whole processes, start-up included."""

import os
import shutil
import subprocess
import sys
from itertools import cycle, islice

from tests.benchmarks.measure import PEER, SCRATCH, best_seconds, megabytes, peer_seconds, real_models, shape
from tests.corpus import CORPUS, ROOT, corpus_files

COMMAND = [sys.executable, "-m", "mdl_ls"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
MAPS = {
    "small": (500, 0, 3e4, "0.5x; aim 1x"),
    "middling": (70, 3e4, 4e5, "0.5x; aim 1x"),
    "large": (12, 4e5, float("inf"), "2x"),
}

# A child's peak includes its parent's memory at the fork, so a small process has to start it.
_PEAK = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"


def seconds(*command):
    return best_seconds(lambda: subprocess.run(command, **QUIET), rounds=5)


def peak_megabytes(*command):
    output = subprocess.run([sys.executable, "-c", _PEAK, *command], capture_output=True).stdout
    return int(output.split()[-1]) * (1 if sys.platform == "darwin" else 1024) / 1e6


def maps():
    """Folders of copies of the real MDX files that the peer reads."""
    readable = sorted(peer_seconds("mdx", corpus_files("mdx"), rounds=1))
    for name, (count, least, most, target) in MAPS.items():
        (folder := SCRATCH / name).mkdir()
        models = cycle([path for path in readable if least <= path.stat().st_size < most])
        paths = [shutil.copyfile(model, folder / f"{at}.mdx") for at, model in enumerate(islice(models, count))]
        if paths:
            title = f"`mdl-ls check`, a map of {count} {name} MDX files ({megabytes(*paths)})"
            yield title, seconds(*COMMAND, "check", folder), seconds("node", PEER, "report", *paths), target


def run():
    yield from maps()
    if models := real_models():
        ours = seconds(*COMMAND, "check", CORPUS / "mdl")
        title = f"`mdl-ls check`, all {len(models)} real models ({megabytes(*models)}, {os.cpu_count()} cores)"
        yield title, ours, seconds("node", PEER, "report", *models), "2x"
        yield "`mdl-ls format --check`, the same", seconds(*COMMAND, "format", "--check", CORPUS / "mdl"), None, ""
        for folder, target in (("mdx", "mdl"), ("doo", "json")):
            paths, command = corpus_files(folder), [*COMMAND, "convert", CORPUS / folder, SCRATCH / folder]
            title = f"`mdl-ls convert`, {len(paths)} real .{folder} files ({megabytes(*paths)})"
            yield title, seconds(*command, "--to", target, "--force"), None, ""
    small = ROOT / "examples" / "torch.mdl"
    yield (
        "`mdl-ls check`, one small model",
        seconds(*COMMAND, "check", small),
        seconds("node", PEER, "report", small),
        "",
    )
    yield "`mdl-ls format --check`, the same", seconds(*COMMAND, "format", "--check", small), None, ""
    yield "`mdl-ls --help`", seconds(*COMMAND, "--help"), None, ""
    for size in ("generated 5 MB", "generated 50 MB"):
        (untidy := SCRATCH / "no-indents.mdl").write_bytes(shape(size).read_bytes().replace(b"\t", b""))
        title = f"`mdl-ls format --diff`, {megabytes(untidy)} without indents"
        yield title, seconds(*COMMAND, "format", "--diff", untidy), None, "linear"
    if os.name == "posix":
        large = shape("generated 50 MB")
        peak, limit = peak_megabytes(*COMMAND, "check", large), 60 + 3 * large.stat().st_size / 1e6
        yield f"`mdl-ls check`, {megabytes(large)}: peak memory {peak:.0f} MB", None, None, f"{limit:.0f} MB"
