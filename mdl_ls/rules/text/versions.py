"""Format versions, the fields that each one has, and what old tools cannot read."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import Change
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, derived, fact, spaces
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.newer_fields import VERSIONED, Use, newer_items
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule, replacing
from mdl_ls.rules.engine.helpers import field_span, pointing_at, removing
from mdl_ls.rules.engine.registry import checks_blocks, checks_model
from mdl_ls.schema.emitters import PARTICLE_EMITTER2
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.header import MODEL, VERSION, VERSIONS
from mdl_ls.schema.nodes import EVENT_TRACK
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span, Statement
from mdl_ls.wording import listed

UNKNOWN_VERSION = Rule(
    "unknown-version",
    Severity.WARNING,
    """`FormatVersion` is not one of 800, 900, 1000 and so on up to 1800.

    Tools are reported to refuse a version that they do not know. Classic models are 800.
    """,
)
VERSION_900 = Rule(
    "version-900",
    Severity.WARNING,
    """`FormatVersion` is 900, which belongs to the Reforged beta.

    mdx-m3-viewer says that the released game does not load it. That is the only witness, and real maps hold such
    models. Version 1000 has all the same fields.
    """,
)
NEEDS_NEWER_VERSION = Rule(
    "needs-newer-version",
    Severity.ERROR,
    """The model has fields that its `FormatVersion` does not.

    This is typical of a Reforged model whose number was lowered by hand. MDX of that version has no place for them, so
    they are refused or dropped. Where all such fields are empty or at their default, nothing can be lost and this is a
    warning. The whole file has one finding.
    """,
)
ANIMATION_FILE_SET = Rule(
    "animation-file-set",
    Severity.INFO,
    """`AnimationFile` is not empty.

    The game is not known to use it, and war3-model drops it. It can be a sign of a damaged header.
    """,
)
LEGACY_EDITOR_LIMIT = Rule(
    "legacy-editor-limit",
    Severity.INFO,
    """The model has something that War3 Model Editor cannot open, or loses.

    These are an animated `Variation` or `Gravity` in a `ParticleEmitter2`, `GlobalSeqId` in an event, and a second UV
    set. The game takes them all, so this is off unless asked for.
    """,
    by_default=False,
)


def report_unknown(span: Span, version: int) -> Report:
    return UNKNOWN_VERSION.at(span, f"{version} is not a known version; classic models are 800")


@checks_blocks(VERSION, even_damaged=True)
def version_numbers(blocks: list[Entity]) -> Iterator[Report]:
    for block in blocks:
        version = block.integer("FormatVersion")
        if version == 900:
            span = field_span(block, "FormatVersion")
            yield VERSION_900.at(span, "the game may not load version 900", replacing("Change to 1000", span, 1000))
        elif version is not None and version not in VERSIONS:
            yield report_unknown(field_span(block, "FormatVersion"), version)


@fact(*VERSIONED)
def _newer_fields(block: Entity) -> frozenset[Use]:
    return frozenset([use for use, _, _ in newer_items(block)])


@derived(_newer_fields)
def needed_version(blocks: tuple[frozenset[Use], ...]) -> int:
    """The lowest version that has all the model's fields, and that the game is sure to load."""
    version = max([use.since for block in blocks for use in block], default=800)
    return 1000 if version == 900 else version


def _first_use(position: int, wanted: Use, model: Model) -> Span:
    block = model.blocks(*VERSIONED)[position]
    return next(entity.name_span(item) for use, entity, item in newer_items(block) if use == wanted)


def _in_version(version: int, model: Model) -> list[Change]:
    from mdl_ls.ops.versions.conversion import converted  # A check need not wait for this import.

    conversion = converted(model, version)
    if conversion.losses:
        raise MdlError(f"version {version} would lose {conversion.lost}; `set-version` can allow that")
    return conversion.passes.changes


@checks_model(_newer_fields, spaces.format_version, needed_version).only_for(NEEDS_NEWER_VERSION)
def newer_fields(
    model: Model, blocks: tuple[frozenset[Use], ...], version: int | None, needed: int
) -> Iterator[Report]:
    if version is None or version >= needed or version not in VERSIONS:
        return
    found = [(position, use) for position, block in enumerate(blocks) for use in sorted(block) if use.since > version]
    first: dict[str, tuple[int, Use]] = {}
    for position, use in sorted(found, key=lambda entry: not entry[1].has_data):
        first.setdefault(use.name, (position, use))
    if not first:
        return
    (position, worst), *others = first.values()
    message = f"`{worst.name}` needs version {worst.since}, but `FormatVersion` is {version}"
    if others:
        message += f", which also lacks {listed([f'`{use.name}`' for _, use in others])}"
    fixes = [Fix(f"Change the version to {needed}", partial(_in_version, needed))]
    if not worst.has_data:
        fixes.insert(0, Fix("Remove the fields that this version lacks", partial(_in_version, version)))
    yield NEEDS_NEWER_VERSION.at(
        _first_use(position, worst, model),
        message,
        *pointing_at("the version", (VERSION,), [0], "FormatVersion"),
        *(Related(f"`{use.name}` needs version {use.since}", partial(_first_use, at, use)) for at, use in others),
        *fixes,
        severity=None if worst.has_data else Severity.WARNING,
    )


@checks_blocks(MODEL, even_damaged=True)
def animation_files(headers: list[Entity]) -> Iterator[Report]:
    for header in headers:
        if header.string("AnimationFile") and (line := header.statement("AnimationFile")):
            fix = removing("Remove `AnimationFile`", header, line)
            yield ANIMATION_FILE_SET.at(header.arg_span(line), "the game is not known to use an animation file", fix)


@checks_blocks(PARTICLE_EMITTER2, EVENT_TRACK, GEOSET, even_damaged=True).only_for(LEGACY_EDITOR_LIMIT)
def legacy_limits(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        found: list[tuple[Statement | Entity | None, str]] = []
        if entity.kind is PARTICLE_EMITTER2:
            found = [(entity.child(name), f"an animated `{name}`") for name in ("Variation", "Gravity")]
        elif entity.kind is EVENT_TRACK:
            found = [(entity.statement("GlobalSeqId"), "`GlobalSeqId` in an event")]
        else:
            found = [(item, "a second UV set") for item in Mesh(entity).uv_sets[1:2]]
        for item, what in found:
            if item:
                yield LEGACY_EDITOR_LIMIT.at(entity.name_span(item), f"War3 Model Editor cannot handle {what}")
