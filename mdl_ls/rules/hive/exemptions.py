"""Where the Hive checker does not look for a fault that it otherwise judges as we do."""

from collections.abc import Callable

from mdl_ls.model import Entity, Model, places
from mdl_ls.rules.animation.track_forms import EMPTY_TRACK, MISSING_INTERPOLATION, TANGENT_MISMATCH
from mdl_ls.rules.engine.base import Report, Rule
from mdl_ls.rules.materials.textures import UNKNOWN_REPLACEABLE_ID
from mdl_ls.rules.text.counts import COUNT_MISMATCH
from mdl_ls.rules.text.versions import LEGACY_EDITOR_LIMIT
from mdl_ls.schema.emitters import PARTICLE_EMITTER2, POPCORN_EMITTER
from mdl_ls.schema.geometry import GROUPS
from mdl_ls.schema.nodes import ATTACHMENT


def is_in_attachment(entity: Entity) -> bool:
    """That checker never looks at the tracks of an attachment."""
    return entity.top.kind is ATTACHMENT


_EXEMPT: dict[Rule, Callable[[Entity], bool]] = {
    EMPTY_TRACK: is_in_attachment,
    MISSING_INTERPOLATION: is_in_attachment,
    TANGENT_MISMATCH: is_in_attachment,
    COUNT_MISMATCH: lambda entity: entity.kind is GROUPS,  # It counts them itself.
    UNKNOWN_REPLACEABLE_ID: lambda entity: entity.kind is POPCORN_EMITTER,
    LEGACY_EDITOR_LIMIT: lambda entity: entity.top.kind is not PARTICLE_EMITTER2,
}
"""Each test gets the innermost entity at the start of a report."""


def unexempt(model: Model, reports: list[Report]) -> list[Report]:
    doubtful = [report for report in reports if report.rule in _EXEMPT]
    if not doubtful:
        return reports
    roots = {root.segment: root for root in model.roots}
    exempt = {
        report
        for report in doubtful
        if _EXEMPT[report.rule](places.innermost(roots[report.span.segment], report.span.start))
    }
    return [report for report in reports if report not in exempt]
