import pytest

from mdl_ls.model import Model, derived, spaces
from mdl_ls.rules import Checker
from mdl_ls.rules.engine.registry import CHECKS, Check, Scope
from tests.markup import TORCH, changed


def throws(*_):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    "faulty",
    [
        Check(Scope.MODEL, throws, ()),
        Check(Scope.SEGMENTS, throws, ()),
        Check(Scope.MODEL, lambda *_: (), (derived(spaces.node_ids)(throws),)),
    ],
)
def test_a_check_that_throws_is_logged_and_the_others_go_on(faulty, caplog):
    data = changed(TORCH, "Textures 3", "Textures 9").encode()
    checker, model = Checker([faulty, *CHECKS]), Model.of(data)
    assert [report.rule.code for report in checker.check(model)] == ["list-count-mismatch"]
    digit = data.index(b"Textures 9") + len("Textures ")
    assert checker.check(Model(model.tree.edit(digit, digit + 1, b"3"), model)) == []
    assert {record.exc_info[0] for record in caplog.records} == {ZeroDivisionError}
    caplog.get_records("call").clear()  # They would fail any other test.
