import json
import subprocess
import sys

from mdl_ls.cli.pool import shares_of
from tests.markup import TORCH, changed

_MAIN = """
import multiprocessing, os
from mdl_ls.cli import batch, main
os.cpu_count, batch._WORTH_PROCESSES = lambda: 2, 0
multiprocessing.set_start_method("spawn")
main()
"""


def test_small_files_go_together_and_a_large_one_alone():
    costs = [1, 1, 1, 1, 9, 2, 2, 1]
    assert [costs[share] for share in shares_of(costs, 3)] == [[1, 1, 1], [1], [9], [2, 2], [1]]


def test_workers_that_start_empty_give_the_results_in_order(write, tmp_path):
    faulty, names = changed(TORCH, "Textures 3", "Textures 9"), ["a.mdl", "b.mdl", "c.mdl"]
    for name, padding in zip(names, (0, 0, 2**21), strict=True):  # The last is begun first.
        write(name, faulty + " " * padding)
    command = [sys.executable, "-c", _MAIN, "check", ".", "--output-format", "json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert ([finding["path"] for finding in json.loads(result.stdout)], result.stderr) == (names, b"")
