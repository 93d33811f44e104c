import json

from tests.markup import CASES

DOO = (CASES / "v8-skin.doo").read_bytes()


def test_convert_there_and_back(run, write, tmp_path):
    path = write("war3map.doo", DOO)
    assert run("convert", "war3map.doo").exit_code == 0
    assert (tmp_path / "war3map.json").read_text() == run("view", "war3map.doo").stdout
    refused = run("convert", "war3map.json")
    assert (refused.exit_code, "--force" in refused.stderr) == (2, True)
    assert (run("convert", "war3map.json", "--force").exit_code, path.read_bytes()) == (0, DOO)
    assert run("convert", "-", input=run("convert", "-", input=DOO).stdout_bytes).stdout_bytes == DOO
    assert run("convert", "war3map.doo", "out.doo").exit_code == 2


def test_convert_a_folder(run, write, tmp_path):
    write("maps/a/war3map.DOO", DOO)
    write("maps/b/war3map.doo", b"nonsense")
    result = run("convert", "maps", "text", "--to", "json")
    assert (result.exit_code, "W3do" in result.stderr) == (2, True)
    assert run("convert", "text", "--to", "doo").exit_code == 0
    assert (tmp_path / "text/a/war3map.doo").read_bytes() == DOO


def test_a_damaged_file_is_viewed_and_not_converted(run, write, tmp_path):
    write("a.doo", DOO[:80])
    result = run("view", "a.doo")
    shown = json.loads(result.stdout)
    assert (result.exit_code, len(shown["doodads"]), shown["incomplete"] in result.stderr) == (2, 1, True)
    assert (run("convert", "a.doo").exit_code, (tmp_path / "a.json").exists()) == (2, False)


def test_the_view_for_diffs_cannot_be_written_back(run):
    text = run("view", "-", "--for-diff", input=DOO).stdout
    assert run("convert", "-", input=text).exit_code == 2


def test_bytes_after_the_end_are_reported_and_kept(run, write):
    path = write("a.doo", DOO + b"xyz")
    assert all("(3 bytes)" in run(command, "a.doo").stderr for command in ("view", "convert"))
    assert (run("convert", "a.json", "--force").exit_code, path.read_bytes()) == (0, DOO + b"xyz")
