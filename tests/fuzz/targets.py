"""What must hold of any input. A judge takes the bytes and a random generator, and raises if it does not."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from hypothesis.strategies import SearchStrategy

from mdl_ls import MdlError, edits, mdx_to_mdl
from mdl_ls.api.binary_models import encode
from mdl_ls.api.checking import findings_of
from mdl_ls.model import Model
from mdl_ls.model.soundness import is_sound
from mdl_ls.syntax import parse
from tests.doo.test_fuzz import assert_refused_or_kept, assert_refused_or_stable
from tests.formatter.test_layout import assert_keeps_tokens_and_settles
from tests.fuzz import inputs
from tests.fuzz.operations import assert_refused_or_sound
from tests.mapdata.fuzz import assert_map_is_checked, assert_readers_hold, damaged_map_data
from tests.maps.fuzz import assert_read_or_refused, damaged_archive
from tests.markup import READING, reports_of
from tests.mdx.fuzz import assert_salvaged_or_refused
from tests.preview.page import assert_follows_edits
from tests.rules.test_safe_fixes import fixed_soundly
from tests.server.test_reading_properties import exercise
from tests.syntax.test_properties import assert_edits_match_fresh_parses, assert_paths_agree
from tests.textures.fuzz import assert_shown_or_refused, damaged_texture

_SETTINGS = [{"select": ("all",)}, {"select": ("all",), "dialect": "fan"}, {"dialect": "game"}, {"preset": "hive"}]


def rules(data, rng):
    model, reports = reports_of(data, **rng.choice(_SETTINGS))
    assert model.tree.to_bytes() == data
    for finding in findings_of(model, data, reports, detailed=True):
        assert (finding.line, finding.column) <= (finding.endLine, finding.endColumn)
        words = [finding.message, finding.advice or "", *(pointer.message for pointer in finding.related)]
        assert all(map(str.isprintable, words)), words


def _errors(data):
    return Counter(report.rule.code for report in reports_of(data)[1] if report.severity == "error")


def safe_fixes(data, _rng):
    """A block that they make readable may show faults that were there all along."""
    if (fixed := fixed_soundly(data)) != data:
        new = _errors(fixed) - _errors(data)
        assert not (new if Model.of(data)[is_sound] else new.keys() & READING), new


def offered_fixes(data, rng):
    model, reports = reports_of(data, **rng.choice(_SETTINGS))
    fixes = [fix for report in reports for fix in report.fixes]
    for fix in rng.sample(fixes, min(len(fixes), 12)):
        with suppress(MdlError):
            parse(edits.apply(data, fix.changes(model)))


def text_to_binary(data, _rng):
    try:
        binary = encode(data)[0]
    except MdlError:
        return
    assert encode(mdx_to_mdl(binary))[0] == binary


def binary_to_text(data, _rng):
    assert_salvaged_or_refused(data)


def formatter(data, _rng):
    assert_keeps_tokens_and_settles(data)


def everything(data, rng):
    for judge in (rules, formatter, safe_fixes, offered_fixes, text_to_binary, assert_follows_edits):
        judge(data, rng)


def placements(data, _rng):
    assert_refused_or_kept(data)


class Target(NamedTuple):
    share: int
    """Of a thousand inputs."""
    source: Callable | SearchStrategy
    judge: Callable


TARGETS = {
    "mdl-rules": Target(60, inputs.model, rules),
    "mdl-bulk-reader": Target(4, inputs.model, lambda data, _: assert_paths_agree(data)),
    "mdl-incremental": Target(6, inputs.model, lambda data, rng: assert_edits_match_fresh_parses(rng, data, 3)),
    "mdl-formatter": Target(30, inputs.model, formatter),
    "mdl-safe-fixes": Target(12, inputs.model, safe_fixes),
    "mdl-offered-fixes": Target(12, inputs.model, offered_fixes),
    "mdl-operations": Target(20, inputs.model, assert_refused_or_sound),
    "mdl-to-mdx": Target(25, inputs.model, text_to_binary),
    "mdl-editor": Target(3, inputs.model, lambda data, rng: exercise(data, rng, positions=2)),
    "mdl-preview": Target(20, inputs.model, assert_follows_edits),
    "mdl-invented": Target(8, inputs.INVENTED_MODELS, everything),
    "mdx": Target(200, inputs.binary_model, binary_to_text),
    "mdx-invented": Target(5, inputs.INVENTED_BINARY_MODELS, binary_to_text),
    "doo": Target(242, inputs.placements, placements),
    "doo-invented": Target(3, inputs.INVENTED_PLACEMENTS, placements),
    "archive": Target(40, damaged_archive, lambda data, _: assert_read_or_refused(data)),
    "texture": Target(60, damaged_texture, assert_shown_or_refused),
    "map-data": Target(45, damaged_map_data, assert_readers_hold),
    "map-data-checks": Target(5, damaged_map_data, assert_map_is_checked),
    "json": Target(200, inputs.placement_json, lambda data, _: assert_refused_or_stable(data)),
}
