"""Another reader takes what copying and importing write."""

import mdl_ls
from mdl_ls import ops
from tests.corpus import THOROUGH, corpus_files
from tests.edits.combining import usable_model
from tests.edits.test_import_part import KNIGHT, PEON
from tests.peer import needs_peer, read_by_peer


@needs_peer
def test_the_peer_reads_each_result_whose_host_it_read(tmp_path):
    real = {path.name: path.read_bytes() for path in corpus_files("mdx")[:: 1 if THOROUGH else 6]}
    hosts = {"peon": mdl_ls.mdl_to_mdx(PEON)} | {name: data for name, data in real.items() if usable_model(data)}
    operations = [ops.CopySequence(0, "Spell", reverse=True), ops.ImportSequence(KNIGHT, 1), ops.ImportPart(KNIGHT)]
    results = {name: mdl_ls.apply(hosts[name], *operations) for name in read_by_peer(hosts, tmp_path)}
    assert "peon" in results
    assert read_by_peer(results, tmp_path) == results.keys()
