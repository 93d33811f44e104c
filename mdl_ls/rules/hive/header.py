"""What the Hive checker asks of a model's first blocks."""

from collections import Counter
from collections.abc import Iterator

from mdl_ls.model import Entity, Model, derived, spaces
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.engine.helpers import field_span
from mdl_ls.rules.hive.own import OWN, decides
from mdl_ls.rules.text import fields, versions
from mdl_ls.schema import Kind
from mdl_ls.schema.header import MODEL, VERSION, VERSIONS


@derived(spaces.block_counts)
def header_kind(counts: Counter[str]) -> Kind | None:
    """The block on which to say what the model lacks. That checker needs only `Version`."""
    if counts["Model"]:
        return MODEL
    return VERSION if counts["Version"] else None


@decides(fields.MISSING_BLOCK)
@OWN.model(spaces.block_counts, spaces.doubtful, spaces.block_keywords)
def missing_version(model: Model, counts: Counter[str], doubtful: frozenset[str], _: object) -> Iterator[Report]:
    if not counts["Version"] and "Version" not in doubtful:
        yield from fields.report_absent(model, "Version")


@decides(versions.UNKNOWN_VERSION)
@OWN.blocks(VERSION, even_damaged=True)
def unknown_versions(blocks: list[Entity]) -> Iterator[Report]:
    for block in blocks:
        version = block.integer("FormatVersion")
        if version is None or (version in VERSIONS and version <= 1000):
            continue
        span = field_span(block, "FormatVersion")
        if version not in VERSIONS:
            yield versions.report_unknown(span, version)
        else:
            yield versions.UNKNOWN_VERSION.at(span, f"the Hive checker does not know version {version}")
