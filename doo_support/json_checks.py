"""What is wrong with placement JSON, and where in the text."""

from operator import itemgetter
from typing import NamedTuple

from doo_support.catalog import CHECKS, Severity
from doo_support.checks import oddities
from doo_support.errors import BadSyntaxError, DooError, UnstorableError, counted
from doo_support.in_map import MapFacts, unknown_types
from doo_support.json_places import Places
from doo_support.json_reader import from_json

_MOST_OF_A_KIND = 100
"""A real map has 8,531 records with a NaN height."""


class JsonProblem(NamedTuple):
    code: str | None
    """None for the reason why the text cannot be saved."""
    severity: Severity
    message: str
    start: int
    end: int
    """Both count characters."""


def check_json(text: str, in_map: MapFacts | None = None) -> list[JsonProblem]:
    """Why the text cannot be saved or, if it can, what `check` would find in its values. Never raises."""
    places = Places(text)
    try:
        placements = from_json(text)
    except BadSyntaxError as error:
        offset = error.offset + text.startswith("\ufeff")
        return [JsonProblem(None, "error", error.reason, offset, min(offset + 1, len(text)))]
    except UnstorableError as error:
        return [JsonProblem(None, "error", str(error), *places.find(error.path, error.key))]
    except DooError as error:
        return [JsonProblem(None, "error", str(error), 0, 0)]

    def problem(code: str, message: str, path: str) -> JsonProblem:
        return JsonProblem(code, CHECKS[code].severity, message, *places.find(path))

    problems = []
    for name, indices, what in oddities(placements):
        # The last ones, since that is where records are added.
        hidden = max(len(indices) - _MOST_OF_A_KIND, 0)
        for rank, index in enumerate(indices[hidden:]):
            more = f"; likewise in {counted(hidden, 'earlier record')}" if hidden and not rank else ""
            path = f"{placements.variant.contents}[{index}].{name}"
            problems.append(problem("doo-odd-value", f"{name} {what}{more}", path))
    # Each type's last record first, so that a common type does not crowd out the others.
    placed = [
        (rank, each, index)
        for each in unknown_types(placements, in_map)
        for rank, index in enumerate(each.indices[::-1])
    ]
    for _, each, index in sorted(placed, key=itemgetter(0))[:_MOST_OF_A_KIND]:
        problems.append(problem("doo-unknown-type", each.fault, f"{each.key}[{index}].type"))
    if extra := len(placements.trailing_bytes):
        message = f"{counted(extra, 'byte')} after the end of the data; delete this key to drop them"
        problems.append(problem("doo-trailing-bytes", message, "trailingBytes"))
    return problems
