"""The preset's own checks stand apart from the standard ones."""

from mdl_ls.model import Model
from mdl_ls.rules import Checker
from mdl_ls.rules.engine.registry import CHECKS, Registry, Scope
from mdl_ls.rules.hive import checker  # noqa: F401 - this registers the preset's checks
from mdl_ls.rules.hive.levels import LEVELS
from mdl_ls.rules.hive.own import DECIDED, OWN
from mdl_ls.rules.text.syntax import SYNTAX_ERROR
from tests.markup import encoded
from tests.rules.hive_models import MODELS, UNREADABLE

MODELS_READ = [Model.of(encoded(text)) for text in (MODELS | UNREADABLE).values()]


def rules_tripped(checks):
    return {report.rule for model in MODELS_READ for report in Checker(checks).check(model)}


def test_its_own_checks_report_just_the_rules_that_it_decides():
    assert rules_tripped(OWN.checks) == DECIDED
    assert {rule.code for rule in DECIDED} <= LEVELS.keys()


def test_a_check_that_names_its_rules_reports_no_others():
    named = [check for check in CHECKS if check.rules and check.scope is not Scope.SLOW]
    tripped = {check: rules_tripped([check]) for check in named}
    assert sum(map(bool, tripped.values())) > len(named) / 2
    assert [check.run.__name__ for check in named if not tripped[check] <= set(check.rules)] == []


def test_a_check_does_not_run_while_its_rules_are_off():
    model, checks = MODELS_READ[0], Registry()
    checks.model().only_for(SYNTAX_ERROR)(lambda model: [SYNTAX_ERROR.at(model.blocks()[0].name_span(), "ran")])
    assert Checker(checks.checks, frozenset({SYNTAX_ERROR.code})).check(model)
    assert not Checker(checks.checks, frozenset({"no-textures"})).check(model)
