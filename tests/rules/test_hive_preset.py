"""The preset's own checks stand apart from the standard ones."""

from mdl_ls.model import Model
from mdl_ls.rules import Checker
from mdl_ls.rules.hive import checker
from mdl_ls.rules.hive.levels import LEVELS
from mdl_ls.rules.hive.own import DECIDED, OWN
from tests.markup import encoded
from tests.rules.hive_models import MODELS, UNREADABLE


def rules_tripped(checks):
    models = [Model.of(encoded(text)) for text in (MODELS | UNREADABLE).values()]
    return {report.rule for model in models for report in Checker(checks).check(model)}


def test_its_own_checks_report_just_the_rules_that_it_decides():
    assert rules_tripped(OWN.checks) == DECIDED
    assert {rule.code for rule in DECIDED} <= LEVELS.keys()


def test_the_checks_that_it_leaves_out_report_only_what_it_decides():
    tripped = rules_tripped([check for check in checker.CHECKS if check.run in checker.WASTED])
    assert tripped
    assert tripped <= DECIDED
