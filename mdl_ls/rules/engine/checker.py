"""Runs the checks on each version of a model, redoing only what an edit can have changed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import is_
from typing import Any

from mdl_ls.model import Entity, Model
from mdl_ls.model.soundness import is_sound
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
        self.all: dict[object, dict[Any, None]] = {}
        self.added: dict[object, list[Any]] = {}

    def replace(self, removed: list[Entity], added: list[Entity]) -> None:
        for kind, items in _subjects_in(removed).items():
            for item in items:
                del self.all[kind][item]
        self.added = _subjects_in(added)
        for kind, items in self.added.items():
            if kind in self.all:
                self.all[kind].update(dict.fromkeys(items))
            else:
                self.all[kind] = dict.fromkeys(items)


def _adds_a_rival(model: Model, added: list[Entity]) -> bool:
    """To a block such as `Model`, of which there should be one. Reports on the whole model are placed on the first."""
    return any(len(model.blocks(new.kind)) > 1 for root in added for new in root.children if not new.field.repeats)


def _reports_of(check: Check, subjects: object, values: list[Any]) -> list[Report]:
    reports: list[Report] = []
    try:
        reports += check.run(subjects, *values)
    except MemoryError:
        raise  # No fault of the check, and the model must not pass for clean.
    except Exception:
        # One faulty check must not cost the user all the others.
        _log_failure("the check", check)
    return reports


def in_order(model: Model, reports: list[Report]) -> list[Report]:
    """That of the text."""
    start_of = model.tree.start_of if reports else {}
    return sorted(
        reports,
        key=lambda report: (start_of[report.span.segment] + report.span.start, report.rule.code, report.message),
    )


def slow_reports(checks: list[Check], model: Model) -> list[Report]:
    """This shares nothing with a `Checker`, so it can run while later versions are checked."""
    reports = [report for check in checks for report in _reports_of(check, model, model.values_of(check.needs))]
    return Namer().named(model, reports)


def still_placed(model: Model, reports: list[Report]) -> list[Report]:
    """Of an earlier version's reports, those that point only at text that no edit has touched since."""

    def is_placed(report: Report) -> bool:
        places = [report.span, *(other.where for other in report.related)]
        return all(place.segment in model.tree.start_of for place in places if isinstance(place, Span))

    return list(filter(is_placed, reports))


@lru_cache(8)
def _by_turn(checks: tuple[Check, ...], codes: frozenset[str] | None) -> tuple[list[Check], list[Check], list[Check]]:
    """Those that come first, those for every version, with the checks of keys as one, and the slow ones."""
    if codes is not None:
        checks = tuple(check for check in checks if not check.rules or any(rule.code in codes for rule in check.rules))
    usual = [check for check in checks if check.scope not in (Scope.FILE, Scope.KEYS, Scope.SLOW)]
    if of_keys := [check.run for check in checks if check.scope is Scope.KEYS]:
        needs = timeline.known_intervals, timeline.known_durations, roughly_placed
        usual.append(Check(Scope.BLOCKS, in_one_pass(of_keys), needs, (TRACK, EVENT_TRACK)))
    first, slow = ([check for check in checks if check.scope is scope] for scope in (Scope.FILE, Scope.SLOW))
    return first, usual, slow


class Checker:
    """Follows one document. Give `check` each model that was made from the one before; any other is checked whole."""

    def __init__(self, checks: Iterable[Check] = CHECKS, codes: frozenset[str] | None = None) -> None:
        """Given the `codes` that are wanted, it may leave out others."""
        self._file_checks, self._checks, self.slow_checks = _by_turn(tuple(checks), codes)
        """`check` leaves the slow ones to `slow_reports`."""
        self._values: dict[Check, list[Any]] = {}
        """Those with which each check last ran."""
        self._found: dict[Check, dict[Segment, list[Report]]] = {}
        self._subjects = _Subjects()
        self._roots: list[Entity] | None = None
        self._namer = Namer()

    def check(self, model: Model) -> list[Report]:
        """All reports but the slow ones, in the order of the text."""
        if faults := [report for check in self._file_checks for report in check.run(model)]:
            self._roots = None
            return faults
        if model.roots is not self._roots:
            self._update(model, afresh=model.previous_roots is not self._roots)
            self._roots = model.roots
        reports = [report for by_segment in self._found.values() for some in by_segment.values() for report in some]
        return in_order(model, self._namer.named(model, reports))

    def _update(self, model: Model, afresh: bool) -> None:
        gone, added = ([], model.roots) if afresh else (model.removed, model.added)
        if afresh:
            self._values, self._found, self._subjects = {}, {}, _Subjects()
        self._subjects.replace(gone, added)
        self._forget([root.segment for root in gone])
        if _adds_a_rival(model, added):
            self._values = {check: values for check, values in self._values.items() if check.scope is not _MODEL}
        known, kinds, is_whole = self._values, self._subjects.all.keys(), model[is_sound]
        for check in self._checks:
            if check.subjects and kinds.isdisjoint(check.subjects):
                continue  # Not even its queries are worked out.
            try:
                values = model.values_of(check.needs) if check.needs else []
            except MemoryError:
                raise
            except Exception:
                _log_failure("an input of the check", check)
                known.pop(check, None)
                self._found.pop(check, None)
                continue
            is_current = check in known and all(map(is_, values, known[check]))
            if not is_current:
                known[check] = values
                self._found.pop(check, None)
            subjects: Any
            if check.scope is _MODEL:
                subjects = None if is_current else model
            elif check.scope is _SEGMENTS:
                subjects = added if is_current else model.roots
            else:
                subjects = _asked_for(check, self._subjects.added if is_current else self._subjects.all)
                if check.skips_damaged and not is_whole:
                    subjects = [entity for entity in subjects if not entity.damaged]
            if subjects and (reports := _reports_of(check, subjects, values)):
                by_segment = self._found.setdefault(check, {})
                for report in reports:
                    by_segment.setdefault(report.span.segment, []).append(report)

    def _forget(self, segments: list[Segment]) -> None:
        """Drops the reports there. A check of the whole model that had any must run again."""
        for check, by_segment in self._found.items():
            for segment in segments:
                if by_segment.pop(segment, None) and check.scope is _MODEL:
                    self._values.pop(check, None)
