"""Fixtures mark ranges as «this» and the cursor as $0, so that no test counts lines or columns."""

import re
from collections import Counter
from textwrap import dedent

from mdl_ls import edits
from mdl_ls.api.analysis import Analysis
from mdl_ls.api.fixing import fix_all
from mdl_ls.api.settings import Settings
from mdl_ls.model import Model
from mdl_ls.syntax import parse
from tests.corpus import ROOT

CASES = ROOT / "tests" / "cases"
CLEAN = (CASES / "clean.mdl").read_text()
TORCH = (ROOT / "examples" / "torch.mdl").read_text()

READING = {"syntax-error", "missing-comma", "unknown-keyword", "keyword-case", "missing-value", "value-shape"}


def encoded(text):
    return text if isinstance(text, bytes) else dedent(text).removeprefix("\n").encode()


def unmarked(text):
    """The bytes without their marks, and the marked ranges in order. A cursor is an empty range."""
    data, ranges, opened = b"", [], []
    for piece in re.split("(«|»|\\$0)".encode(), encoded(text)):
        if piece == "«".encode():
            opened.append(len(data))
        elif piece == "»".encode():
            ranges.append((opened.pop(), len(data)))
        elif piece == b"$0":
            ranges.append((len(data), len(data)))
        else:
            data += piece
    return data, sorted(ranges)


def changed(base, *replacements):
    """`base` with the first of each old text replaced by the new one after it."""
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in base, old
        base = base.replace(old, new, 1)
    return base


def reports_of(data, **settings):
    return Analysis(Settings(**settings)).check(parse(data))


def edited(text, make, model=None):
    """The text after the edits that `make(model)` gives."""
    data = encoded(text)
    model = model or Model.of(data)
    return edits.apply(data, edits.resolve(model.tree, make(model))).decode()


def _errors(reports):
    return Counter(report.rule.code for report in reports if report.severity == "error")


def check(text, *expected, among=None, fixed=None, fix=None, **settings):
    """Asserts the findings, each given as "code" or "code: part of the message", on the marked ranges in order.

    Any other error or warning fails, as does any finding of an expected code. For a fragment, `among` names the codes
    that count. Every fix must remove its finding and add no error, and the safe ones must settle. `fixed` is the text
    after the first fix of the first finding, or after the one whose title holds `fix`.
    """
    data, ranges = unmarked(text)
    model, everything = reports_of(data, **settings)
    codes = {wanted.partition(":")[0] for wanted in expected} | set(among or ()) | READING
    reports = [r for r in everything if r.rule.code in codes or (among is None and r.severity in ("error", "warning"))]
    shown = [f"{r.rule.code}: {r.message} «{data[slice(*model.tree.range(r.span))].decode()}»" for r in reports]
    assert [r.rule.code for r in reports] == [wanted.partition(":")[0] for wanted in expected], shown
    assert sorted(model.tree.range(r.span) for r in reports) == ranges, shown
    results = []
    for report, wanted in zip(reports, expected, strict=True):
        assert wanted.partition(": ")[2] in report.message
        for offered in report.fixes:
            new = edits.apply(data, offered.changes(model))
            after = reports_of(new, **settings)[1]
            assert sum(r.rule is report.rule for r in after) < sum(r.rule is report.rule for r in everything), new
            assert not _errors(after) - _errors(everything), (offered.title, new)
            results.append((offered.title, new))
    settled = fix_all(model.tree, Analysis(Settings(**settings))).data
    assert not [r for r in reports_of(settled, **settings)[1] if any(offered.safe for offered in r.fixes)]
    if fixed is not None:
        assert next(new for title, new in results if (fix or "") in title).decode() == encoded(fixed).decode()
    return reports
