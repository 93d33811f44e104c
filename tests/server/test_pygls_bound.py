import tomllib
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version


def test_no_later_series_of_pygls_is_allowed_than_the_one_under_test():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    [allowed] = [needed.specifier for needed in map(Requirement, project["dependencies"]) if needed.name == "pygls"]
    tested = Version(version("pygls"))
    assert tested in allowed
    assert f"{tested.major}.{tested.minor + 1}" not in allowed
