"""The operations on looks and versions add no fault to real models, and another reader takes what they write."""

import pytest

import mdl_ls
from mdl_ls import MdlError, ops
from tests.corpus import THOROUGH, corpus_files
from tests.edits.combining import faults, real_files, usable_model
from tests.edits.test_set_version import HD
from tests.peer import needs_peer, read_by_peer


def with_new_looks(data):
    data = mdl_ls.apply(data, ops.Repath("", "Mine\\"), ops.Recolour(hue=100))
    try:
        return mdl_ls.apply(data, ops.AddPortrait())
    except MdlError as refusal:
        assert "no geoset shows" in str(refusal)
        return data


@pytest.mark.parametrize("path", real_files(every=20), ids=lambda path: path.name)
def test_real_models_get_no_new_fault(path):
    if not usable_model(data := path.read_bytes()):
        pytest.skip("not a sound model with sequences")
    assert faults(with_new_looks(data)) <= faults(data)


@needs_peer
@pytest.mark.parametrize("version", [800, 1000])
def test_the_peer_reads_each_result_in_a_version_that_it_knows(version, tmp_path):
    real = {path.name: path.read_bytes() for path in corpus_files("mdx")[:: 1 if THOROUGH else 8]}
    models = {"knight": mdl_ls.mdl_to_mdx(HD)} | {name: data for name, data in real.items() if usable_model(data)}
    too_new = {name for name, data in models.items() if int.from_bytes(data[12:16], "little") > 1000}
    names = read_by_peer(models, tmp_path) | too_new
    results = {name: mdl_ls.apply(with_new_looks(models[name]), ops.SetVersion(version, True)) for name in names}
    assert "knight" in results
    assert read_by_peer(results, tmp_path) == names
