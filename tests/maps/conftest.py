import json

import pytest

from tests.cli.conftest import run, write  # noqa: F401


@pytest.fixture
def missing(run):  # noqa: F811
    """The messages of `texture-not-found`, without the name of the block."""

    def missing(*arguments, **options):
        result = run("check", *arguments, "--output-format", "json", **options)
        assert result.exit_code < 2, result.stderr
        found = [each for each in json.loads(result.stdout) if each["code"] == "texture-not-found"]
        return [each["message"][each["message"].index('"') :] for each in found]

    return missing
