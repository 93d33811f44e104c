"""Each model in tests/cases is `clean.mdl` with one change, and `expected.tsv` says what must be found in it."""

import csv

import pytest

import mdl_ls
from mdl_ls.severity import Severity
from tests.markup import CASES, edited, reports_of

ROWS = list(csv.DictReader((CASES / "expected.tsv").read_text().splitlines(), delimiter="\t"))


def test_every_model_has_an_expectation():
    assert sorted(row["file"] for row in ROWS) == sorted(path.name for path in CASES.glob("*.mdl"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_expected_findings(row):
    findings, wanted = mdl_ls.check((CASES / row["file"]).read_bytes()), row["must_report"].split()
    assert sorted(finding.code for finding in findings if finding.code in wanted) == sorted(wanted)
    worst = row["worst_other_finding"]
    others = [finding for finding in findings if finding.code not in wanted]
    assert not [f for f in others if worst == "none" or Severity(f.severity).rank < Severity(worst).rank]


@pytest.mark.parametrize(
    ("name", "code", "result"),
    [
        ("stale-key-count", "count-mismatch", " 3 {"),
        ("emitter-speed-for-initvelocity", "wrong-track-name", "InitVelocity"),
        ("pasted-emitter-duplicate-id", "duplicate-object-id", "PivotPoints 3 {"),
        ("pasted-emitter-duplicate-id", "pivot-count", "ObjectId 2,"),
        ("geosetanim-deleted-geoset", "bad-geoset-id", "GeosetAnimId None"),
        ("ribbon-without-material", "ribbon-without-material", "\tMaterialID 0,\n}"),
    ],
)
def test_one_fix_leaves_nothing_to_mend(name, code, result):
    data = (CASES / f"{name}.mdl").read_bytes()
    model, reports = reports_of(data)
    [report] = [report for report in reports if report.rule.code == code]
    text = edited(data, report.fixes[0].edits, model)
    assert result in text
    assert [finding for finding in mdl_ls.check(text.encode()) if finding.severity != "hint"] == []
