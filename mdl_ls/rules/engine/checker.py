"""Runs the checks on each version of a model, redoing only what an edit can have changed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain
from operator import is_
from typing import Any

from msgspec import Struct

from mdl_ls.model import Entity, Model
from mdl_ls.model.views import timeline
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.engine.keys import in_one_pass
from mdl_ls.rules.engine.naming import Namer
from mdl_ls.rules.engine.registry import CHECKS, Check, Scope
from mdl_ls.rules.engine.suppression import roughly_placed
from mdl_ls.schema import TRACK
from mdl_ls.schema.nodes import EVENT_TRACK
from mdl_ls.syntax import Segment, Span

_MODEL, _SEGMENTS = Scope.MODEL, Scope.SEGMENTS  # An enum's members take long to look up.


def _log_failure(what: str, check: Check) -> None:
    import logging  # A sound check need not wait for this import.

    logging.getLogger(__name__).exception("%s %s failed", what, check.run.__name__)


def _subjects_in(roots: list[Entity]) -> dict[object, list[Any]]:
    """The entities and notes of the segments whose nesting is sure, by their kinds."""
    found: defaultdict[object, list[Any]] = defaultdict(list)
    for root in roots:
        if not root.segment.broken:
            for entity in root.walk():
                found[entity.kind].append(entity)
                for note in entity.notes:
                    found[note.kind].append((entity, note))
    return found


def _asked_for(check: Check, by_kind: Mapping[object, Iterable[Any]]) -> list[Any]:
    found: list[Any] = []
    for kind in check.subjects:
        if kind in by_kind:
            found += by_kind[kind]
    return found


class _Subjects:
    """What there is for the checks to look at, and which of it is new."""

    def __init__(self) -> None:
        self._all: dict[object, dict[Any, None]] = {}
        self._added: dict[object, list[Any]] = {}
        self.kinds = self._all.keys()

    def replace(self, removed: list[Entity], added: list[Entity]) -> None:
        for kind, items in _subjects_in(removed).items():
            for item in items:
                del self._all[kind][item]
        self._added = _subjects_in(added)
        for kind, items in self._added.items():
            self._all.setdefault(kind, {}).update(dict.fromkeys(items))

    def added(self, check: Check) -> list[Any]:
        return _asked_for(check, self._added)

    def all(self, check: Check) -> list[Any]:
        return _asked_for(check, self._all)


class _Results(Struct):
    """What one check found, and the values that it was given."""

    values: list[Any]
    by_segment: dict[Segment, list[Report]] = {}

    def add(self, check: Check, subjects: object) -> None:
        try:
            for report in check.run(subjects, *self.values):
                self.by_segment.setdefault(report.span.segment, []).append(report)
        except MemoryError:
            raise  # No fault of the check, and the model must not pass for clean.
        except Exception:
            # One faulty check must not cost the user all the others.
            _log_failure("the check", check)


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
        reports += chain.from_iterable(results.by_segment.values())
    return Namer().named(model, reports)


def still_placed(model: Model, reports: list[Report]) -> list[Report]:
    """Of an earlier version's reports, those that point only at text that no edit has touched since."""

    def is_placed(report: Report) -> bool:
        places = [report.span, *(other.where for other in report.related)]
        return all(place.segment in model.tree.start_of for place in places if isinstance(place, Span))

    return list(filter(is_placed, reports))


@lru_cache(8)
def _by_turn(checks: tuple[Check, ...]) -> tuple[list[Check], list[Check], list[Check]]:
    """Those that come first, those for every version, with the checks of keys as one, and the slow ones."""
    usual = [check for check in checks if check.scope not in (Scope.FILE, Scope.KEYS, Scope.SLOW)]
    if of_keys := [check.run for check in checks if check.scope is Scope.KEYS]:
        needs = timeline.known_intervals, timeline.known_durations, roughly_placed
        usual.append(Check(Scope.BLOCKS, in_one_pass(of_keys), needs, (TRACK, EVENT_TRACK)))
    first, slow = ([check for check in checks if check.scope is scope] for scope in (Scope.FILE, Scope.SLOW))
    return first, usual, slow


class Checker:
    """Follows one document. Give `check` each model that was made from the one before; any other is checked whole."""

    def __init__(self, checks: Iterable[Check] = CHECKS) -> None:
        self._file_checks, self._checks, self.slow_checks = _by_turn(tuple(checks))
        """`check` leaves the slow ones to `slow_reports`."""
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
        found = [results.by_segment for results in self._results.values() if results.by_segment]
        reports = [report for by_segment in found for some in by_segment.values() for report in some]
        return in_order(model, self._namer.named(model, reports))

    def _update(self, model: Model, afresh: bool) -> None:
        gone, added = ([], model.roots) if afresh else (model.removed, model.added)
        if afresh:
            self._results, self._subjects = {}, _Subjects()
        self._subjects.replace(gone, added)
        removed, kinds = [root.segment for root in gone], self._subjects.kinds
        for check in self._checks:
            if check.subjects and kinds.isdisjoint(check.subjects):
                continue  # Not even its queries are worked out.
            try:
                values = list(map(model.__getitem__, check.needs)) if check.needs else []
            except MemoryError:
                raise
            except Exception:
                _log_failure("an input of the check", check)
                self._results.pop(check, None)
                continue
            results = self._results.get(check)
            is_current = results is not None and all(map(is_, values, results.values))
            if check.scope is _MODEL:
                if results is None or not is_current or not results.by_segment.keys().isdisjoint(removed):
                    results = self._results[check] = _Results(values)
                    results.add(check, model)
                continue
            if results is None or not is_current:
                results = self._results[check] = _Results(values)
                subjects = model.roots if check.scope is _SEGMENTS else self._subjects.all(check)
            else:
                subjects = added if check.scope is _SEGMENTS else self._subjects.added(check)
                if results.by_segment:
                    for segment in removed:
                        results.by_segment.pop(segment, None)
            if subjects and check.skips_damaged:
                subjects = [entity for entity in subjects if not entity.damaged]
            if subjects:
                results.add(check, subjects)
