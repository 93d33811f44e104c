"""Runs the checks on each version of a model, redoing only what an edit can have changed."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from operator import is_
from typing import Any

from mdl_ls.model import Entity, Model
from mdl_ls.model.views import timeline
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.engine.keys import in_one_pass
from mdl_ls.rules.engine.naming import Namer
from mdl_ls.rules.engine.registry import CHECKS, Check, Scope
from mdl_ls.schema import TRACK
from mdl_ls.schema.nodes import EVENT_TRACK
from mdl_ls.syntax import Segment, Span

log = logging.getLogger(__name__)


class _Subjects:
    """The entities and notes of all segments whose nesting is sure, sorted into what the checks ask for."""

    def __init__(self) -> None:
        self._all: defaultdict[object, dict[Segment, list[Any]]] = defaultdict(dict)
        self._added: defaultdict[object, list[Any]] = defaultdict(list)

    def replace(self, removed: list[Segment], added: list[Entity]) -> None:
        for by_segment in self._all.values():
            for segment in removed:
                by_segment.pop(segment, None)
        self._added.clear()
        for root in added:
            if root.broken:
                continue
            found: defaultdict[object, list[Any]] = defaultdict(list)
            for entity in root.walk():
                found[entity.kind].append(entity)
                for note in entity.notes:
                    found[note.kind].append((entity, note))
            for subject, items in found.items():
                self._all[subject][root.segment] = items
                self._added[subject] += items

    def added(self, check: Check) -> list[Any]:
        return list(chain.from_iterable(filter(None, map(self._added.get, check.subjects))))

    def all(self, check: Check) -> list[Any]:
        found = filter(None, map(self._all.get, check.subjects))
        return list(chain.from_iterable(chain.from_iterable(map(dict.values, found))))


class _Results:
    """What one check found, and the values that it was given."""

    def __init__(self, values: list[Any]) -> None:
        self.values = values
        self.by_segment: dict[Segment, list[Report]] = {}

    @property
    def reports(self) -> Iterable[Report]:
        return chain.from_iterable(self.by_segment.values())

    def add(self, check: Check, subjects: object) -> None:
        try:
            for report in check.run(subjects, *self.values):
                self.by_segment.setdefault(report.span.segment, []).append(report)
        except MemoryError:
            raise  # No fault of the check, and the model must not pass for clean.
        except Exception:
            # One faulty check must not cost the user all the others.
            log.exception("the check %s failed", check.run.__name__)


def in_order(model: Model, reports: list[Report]) -> list[Report]:
    """That of the text."""
    start_of = model.tree.start_of if reports else {}
    return sorted(
        reports,
        key=lambda report: (start_of[report.span.segment] + report.span.start, report.rule.code, report.message),
    )


def slow_reports(checks: list[Check], model: Model) -> list[Report]:
    """This shares nothing with a `Checker`, so it can run while later versions are checked."""
    reports: list[Report] = []
    for check in checks:
        results = _Results([model[query] for query in check.needs])
        results.add(check, model)
        reports += results.reports
    return Namer().named(model, reports)


def still_placed(model: Model, reports: list[Report]) -> list[Report]:
    """Of an earlier version's reports, those that point only at text that no edit has touched since."""

    def is_placed(report: Report) -> bool:
        places = [report.span, *(other.where for other in report.related)]
        return all(place.segment in model.tree.start_of for place in places if isinstance(place, Span))

    return list(filter(is_placed, reports))


class Checker:
    """Follows one document. Give `check` each model that was made from the one before; any other is checked whole."""

    def __init__(self, checks: Iterable[Check] = CHECKS) -> None:
        checks = list(checks)
        self._file_checks = [check for check in checks if check.scope is Scope.FILE]
        self.slow_checks = [check for check in checks if check.scope is Scope.SLOW]
        """`check` leaves these to `slow_reports`."""
        self._checks = [check for check in checks if check.scope not in (Scope.FILE, Scope.KEYS, Scope.SLOW)]
        if of_keys := [check.run for check in checks if check.scope is Scope.KEYS]:
            needs = timeline.known_intervals, timeline.known_durations
            self._checks.append(Check(Scope.BLOCKS, in_one_pass(of_keys), needs, (TRACK, EVENT_TRACK)))
        self._results: dict[Check, _Results] = {}
        self._subjects = _Subjects()
        self._roots: list[Entity] | None = None
        self._namer = Namer()

    def check(self, model: Model) -> list[Report]:
        """All reports but the slow ones, in the order of the text."""
        if faults := [report for check in self._file_checks for report in check.run(model)]:
            self._results, self._roots = {}, None
            return faults
        if model.roots is not self._roots:
            self._update(model, afresh=model.previous_roots is not self._roots)
            self._roots = model.roots
        reports = [report for results in self._results.values() for report in results.reports]
        return in_order(model, self._namer.named(model, reports))

    def _update(self, model: Model, afresh: bool) -> None:
        removed, added = [root.segment for root in model.removed], model.added
        if afresh:
            self._results, self._subjects, added = {}, _Subjects(), model.roots
        self._subjects.replace(removed, added)
        for check in self._checks:
            try:
                values = [model[query] for query in check.needs]
            except MemoryError:
                raise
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
                results = self._results[check] = _Results(values)
                subjects = model.roots if check.scope is Scope.SEGMENTS else self._subjects.all(check)
            else:
                subjects = added if check.scope is Scope.SEGMENTS else self._subjects.added(check)
                if results.by_segment:
                    for segment in removed:
                        results.by_segment.pop(segment, None)
            if subjects and check.skips_damaged:
                subjects = [entity for entity in subjects if not entity.damaged]
            if subjects:
                results.add(check, subjects)
