"""Fixing, and the checks and lists of a whole map, on usual inputs and on ten times those."""

import subprocess
from functools import partial

import mdl_ls
from mdl_ls.api.checking import check_data
from mdl_ls.api.fixing import asked_for
from mdl_ls.api.formats import format_of
from mdl_ls.api.settings import DEFAULTS
from tests.benchmarks.bench_command_line import COMMAND
from tests.benchmarks.measure import SCRATCH, best_seconds
from tests.benchmarks.tenfold import SIZES, careless, cell, character, growth, maps

COLUMNS = ("Python, ms", "Command line, ms", "Steepest")


def _command(*arguments):
    finished = subprocess.run([*COMMAND, *arguments], capture_output=True)
    assert finished.returncode in (0, 1) and finished.stdout + finished.stderr, finished.stderr


def _fixing(data, name, *selected):
    settings = DEFAULTS.with_flags(selected, (), None)
    flags = [f"--select={code}" for code in selected] + ["--unsafe-fixes"] * bool(selected)

    def in_python():
        assert check_data(data, format_of(None, data), settings, fix=asked_for(selected, unsafe=True)).fixed

    def on_command_line():
        (SCRATCH / name).write_bytes(data)
        _command("check", "--fix", *flags, SCRATCH / name)
        assert (SCRATCH / name).read_bytes() != data

    return in_python, on_command_line


def _jobs(size):
    """What each is called, and how it is done in Python and on the command line."""
    yield "`check --fix`, MDL", *_fixing(careless(size), "careless.mdl")
    yield (
        "`check --fix` of unused resources, MDX",
        *_fixing(mdl_ls.mdl_to_mdx(character(size)), "spare.mdx", "unused-resource"),
    )
    for form, path in zip(("a map's folder", "a packed map"), maps(size), strict=True):
        yield f"`check`, {form}", partial(mdl_ls.check_path, path), partial(_command, "check", path)
        yield f"`assets`, {form}", partial(mdl_ls.assets, path), partial(_command, "assets", path)


def run():
    for jobs in zip(*map(_jobs, SIZES), strict=True):
        pairs = [[best_seconds(job[way], rounds=2) for job in jobs] for way in (1, 2)]
        yield jobs[0][0], *map(cell, pairs), growth(*pairs)
