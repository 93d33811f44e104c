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


def test_workers_that_start_empty_are_not_kept_waiting_for_imports(write, tmp_path):
    write("a.mdl", TORCH)
    write("b.mdl", TORCH)
    script = "import atexit, sys; atexit.register(lambda: print('numpy' in sys.modules))" + _MAIN
    result = subprocess.run(
        [sys.executable, "-c", script, "check", "."], cwd=tmp_path, capture_output=True, timeout=120
    )
    assert (result.stdout.split()[-1], result.returncode) == (b"False", 0)


def test_each_folder_has_its_own_settings_in_a_worker(write, tmp_path):
    for folder in ("a", "b", "c"):
        write(f"{folder}/model.mdl", changed(TORCH, "Textures 3", "Textures 9"))
    write("b/mdl-ls.toml", 'select = ["key-order"]')
    command = [sys.executable, "-c", _MAIN, "check", ".", "--output-format", "json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert [finding["path"][0] for finding in json.loads(result.stdout)] == ["a", "c"]


def test_workers_that_start_empty_give_the_results_in_order(write, tmp_path):
    faulty, names = changed(TORCH, "Textures 3", "Textures 9"), ["a.mdl", "b.mdl", "c.mdl"]
    for name, padding in zip(names, (0, 0, 2**21), strict=True):  # The last is begun first.
        write(name, faulty + " " * padding)
    command = [sys.executable, "-c", _MAIN, "check", ".", "--output-format", "json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert ([finding["path"] for finding in json.loads(result.stdout)], result.stderr) == (names, b"")
