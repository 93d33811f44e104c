"""Runs the checks on each version of a model, redoing only what an edit can have changed."""

import logging
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from operator import is_
from typing import Any

from mdl_ls.model import Entity, Model
from mdl_ls.model.model import by_kind
from mdl_ls.rules.base import CHECKS, Check, Report, Scope
from mdl_ls.rules.reading import whole_file_fault
from mdl_ls.syntax import Segment

log = logging.getLogger(__name__)


class _Work:
    """Some segments, sorted once into what each check asks for."""

    def __init__(self, roots: list[Entity]) -> None:
        self.roots = roots

    @cached_property
    def _subjects(self) -> dict[Any, list[Any]]:
        entities = by_kind(self.roots)
        notes: dict[Any, list[Any]] = {}
        for entity in chain.from_iterable(entities.values()):
            for note in entity.notes:
                notes.setdefault(note.oddity, []).append((entity, note))
        return entities | notes

    def given_to(self, check: Check) -> list[Any]:
        if check.scope is Scope.SEGMENTS:
            return self.roots
        subjects = self._subjects
        return [item for subject in check.subjects if subject in subjects for item in subjects[subject]]


class _Results:
    """What one check found, and the values that it was given."""

    def __init__(self, values: list[Any]) -> None:
        self.values = values
        self.by_segment: dict[Segment, list[Report]] = {}

    def add(self, check: Check, subjects: object) -> None:
        try:
            for report in check.run(subjects, *self.values):
                self.by_segment.setdefault(report.span.segment, []).append(report)
        except Exception:
            # One faulty check must not cost the user all the others.
            log.exception("the check %s failed", check.run.__name__)


class Checker:
    """Follows one document. Give `check` each model that was made from the one before; any other is checked whole."""

    def __init__(self, checks: Iterable[Check] = CHECKS) -> None:
        self._checks = list(checks)
        self._results: dict[Check, _Results] = {}
        self._roots: list[Entity] | None = None

    def check(self, model: Model) -> list[Report]:
        """All reports, in the order of the text."""
        if fault := whole_file_fault(model):
            self._results, self._roots = {}, None
            return [fault]
        if model.roots is not self._roots:
            if model.previous_roots is not self._roots:
                self._results = {}
            self._roots = model.roots
            self._update(model)
        reports = [
            report for results in self._results.values() for found in results.by_segment.values() for report in found
        ]
        start_of = model.tree.start_of if reports else {}
        return sorted(
            reports,
            key=lambda report: (start_of[report.span.segment] + report.span.start, report.rule.code, report.message),
        )

    def _update(self, model: Model) -> None:
        everything, added = _Work(model.roots), _Work(model.added)
        removed = [root.segment for root in model.removed]
        for check in self._checks:
            try:
                values = [model[query] for query in check.needs]
            except Exception:
                log.exception("an input of the check %s failed", check.run.__name__)
                self._results.pop(check, None)
                continue
            results = self._results.get(check)
            is_current = results is not None and all(map(is_, values, results.values))
            if check.scope is Scope.MODEL:
                if results is None or not is_current or not results.by_segment.keys().isdisjoint(removed):
                    results = self._results[check] = _Results(values)
                    results.add(check, model)
                continue
            if results is None or not is_current:
                results, work = _Results(values), everything
                self._results[check] = results
            else:
                work = added
                for segment in removed if results.by_segment else ():
                    results.by_segment.pop(segment, None)
            if subjects := work.given_to(check):
                results.add(check, subjects)
