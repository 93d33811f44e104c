import subprocess
import sys

import pytest

from tests.cli.windows_cases import CASES


@pytest.mark.skipif(sys.platform != "win32", reason="this needs Windows; `make test-wine` runs it under Wine")
@pytest.mark.parametrize("case", CASES)
def test_on_windows(case, tmp_path):
    case(tmp_path, lambda *arguments: subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True))
