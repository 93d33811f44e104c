"""An MDX's text escapes a path that is not UTF-8. The file is sought by the path's own bytes."""

import pytest

import mdl_ls
from tests.mapdata.builder import write_map
from tests.maps.models import TEXTURE, binary_model


@pytest.mark.parametrize(("name", "expected"), [("Кожа", set()), ("Skin", {"unused-import"})])
def test_a_texture_named_in_a_legacy_code_page_is_sought_as_such(tmp_path, name, expected):
    model = binary_model("Art\\XXXX.blp").replace(b"XXXX", "Кожа".encode("cp1251"))
    root = write_map(tmp_path / "map", {"a.mdx": model, f"Art/{name}.blp": TEXTURE, "war3map.j": '"a.mdx"'})
    assert {finding.code for finding in mdl_ls.check_path(root)} & {"texture-not-found", "unused-import"} == expected
