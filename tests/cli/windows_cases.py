"""What only Windows shows. `test_windows.py` runs these there, and `tests/editors/test_wine.py` under Wine.

Each takes a folder, and `python`, which runs a Windows Python with some arguments in that folder.
"""

from tests.markup import CLEAN, changed

TIDY = CLEAN.encode()
UNTIDY = changed(CLEAN, "\tBlendTime 150", "BlendTime  150").encode()
_MAIN = "from mdl_ls.cli import main; main()"

# `ReplaceFile` documents that with error 1176 the old file is gone, and the new one still has its own name.
_FAILING_REPLACE = """
import ctypes, os
def fail(*_):
    raise ctypes.WinError(1176)
def lose_the_old_file(*_):
    os.remove("a.mdl")
    return 0
ctypes.windll.kernel32.ReplaceFile = ctypes.windll.kernel32.ReplaceFileW = lose_the_old_file
os.replace = fail
"""


def _untidy(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(UNTIDY)


def _contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def brackets_are_part_of_a_name(folder, python):
    _untidy(folder, "Hero[1].mdl", "Hero1.mdl", "Hero2.mdl")
    result = python("-m", "mdl_ls", "format", "Hero[1].mdl", "Hero[2].mdl")
    assert b"Hero[2].mdl: no such file" in result.stderr
    assert _contents(folder) == {"Hero[1].mdl": TIDY, "Hero1.mdl": UNTIDY, "Hero2.mdl": UNTIDY}


def wildcards_are_expanded(folder, python):
    _untidy(folder, "[pack]/a.mdl", "p/a.mdl", "b1.mdl", "b22.mdl")
    assert python("-m", "mdl_ls", "format", r"[pack]\*.mdl", "b?.mdl").returncode == 0
    assert _contents(folder) == {"[pack]/a.mdl": TIDY, "p/a.mdl": UNTIDY, "b1.mdl": TIDY, "b22.mdl": UNTIDY}


def a_failed_replace_leaves_the_old_file(folder, python):
    _untidy(folder, "a.mdl")
    assert python("-c", _FAILING_REPLACE + _MAIN, "format", "a.mdl").returncode == 2
    assert _contents(folder) == {"a.mdl": UNTIDY}


def a_file_that_is_held_open_gets_the_reason(folder, python):
    _untidy(folder, "a.mdl")
    shared, exclusive = "open('a.mdl')", "_winapi.CreateFile('a.mdl', _winapi.GENERIC_READ, 0, 0, 3, 0, 0)"
    for opening in (shared, exclusive):
        result = python("-c", f"import _winapi; held = {opening}; {_MAIN}", "format", "a.mdl")
        assert (result.returncode, b"open in another program" in result.stderr) == (2, True), result
        assert _contents(folder) == {"a.mdl": UNTIDY}


def a_pipe_gets_utf8(folder, python):
    _untidy(folder, "Рыцарь.mdl")
    result = python("-m", "mdl_ls", "format", "--check", ".", "名.mdl")
    assert ("Рыцарь.mdl".encode() in result.stdout, "名.mdl".encode() in result.stderr) == (True, True), result


def a_name_that_ends_in_a_backslash_is_a_folder(folder, python):
    _untidy(folder, "a.mdl")
    assert python("-m", "mdl_ls", "convert", "a.mdl", "new\\").returncode == 0
    assert sorted(_contents(folder)) == ["a.mdl", "new/a.mdx"]


CASES = [
    brackets_are_part_of_a_name,
    wildcards_are_expanded,
    a_failed_replace_leaves_the_old_file,
    a_file_that_is_held_open_gets_the_reason,
    a_pipe_gets_utf8,
    a_name_that_ends_in_a_backslash_is_a_folder,
]
