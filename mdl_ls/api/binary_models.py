"""Between MDX and MDL."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

from mdl_ls import mdx
from mdl_ls.api.gc_pause import paused_collection
from mdl_ls.api.positions import Positions
from mdl_ls.errors import MdlError
from mdl_ls.model import Model
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.syntax import parse
from mdl_ls.wording import and_more

_MOST_SHOWN = 20
_UNREADABLE = frozenset(
    {
        "not-warcraft-mdl",
        "wrong-encoding",
        "binary-mdx-as-mdl",
        "input-limit",
        "syntax-error",
        "unknown-keyword",
        "unknown-filter-mode",
        "missing-value",
        "value-shape",
    }
)
"""The findings that say why part of a text cannot be read. No setting or `ignore` comment changes a refusal."""


class Salvage(NamedTuple):
    text: bytes
    losses: list[str]
    """Each damaged place, and what is lost with it. Empty for a sound file."""


def mdx_to_mdl(data: bytes) -> bytes:
    """The model as UTF-8 text, from which `mdl_to_mdx` gets it back. Raises `MdlError` for a damaged file."""
    return mdx.decode(bytes(data))


def salvage_mdx(data: bytes) -> Salvage:
    """As `mdx_to_mdl`, but a damaged file gives all that can be read. Raises `MdlError` if that is nothing."""
    _, text, losses = mdx.salvage(bytes(data))
    return Salvage(text, [loss.message for loss in losses])


def is_damaged(data: bytes) -> bool:
    """Whether it is an MDX of which only part can be read."""
    try:
        return not mdx.unprinted_tree(data) and bool(mdx.salvage(data).losses)
    except MdlError:
        return False


def is_salvaged(text: bytes) -> bool:
    """Whether it says that it is what is left of a damaged MDX."""
    return b"lost=" in text and any(item.name == "lost" for item in mdx_comments.all_items(parse(text)))


def summary(losses: Sequence[mdx.Loss]) -> str | None:
    if not losses:
        return None
    return losses[0].message + and_more(len(losses) - 1, "damaged place")


def mdl_to_mdx(data: bytes) -> bytes:
    """Raises `MdlError`, which lists the lines at fault, for text that has no one binary meaning.

    A line that means nothing, and that MDX has no place for, gives a `UserWarning`.
    """
    binary, notice = encode(bytes(data))
    if notice:
        warnings.warn(notice, stacklevel=2)
    return binary


@paused_collection()
def encode(text: bytes) -> tuple[bytes, str | None]:
    """The MDX, and what the user should know about it."""
    return encode_model(Model.of(text))


@paused_collection()
def encode_model(model: Model) -> tuple[bytes, str | None]:
    """As `encode`, for a text that has been read already."""
    try:
        binary, notices = mdx.encode(model)
    except mdx.Unstorable as refusal:
        faults = _with_lines(model, refusal.faults or _why_unreadable(model))
        raise MdlError("\n".join(faults) or str(refusal)) from None
    return binary, "\n".join(_with_lines(model, notices)) or None


def is_tidied(old: bytes, new: bytes) -> bool:
    """Whether `new` is only `old` after a round trip, so that there is no reason to replace the file."""
    try:
        return old == new or (mdx.may_be_round_trip(old, new) and encode(mdx.decode(old))[0] == new)
    except MdlError:
        return False


def _why_unreadable(model: Model) -> list[mdx.Remark]:
    from mdl_ls.rules import Checker  # Only a refusal waits for the rules.

    reports = Checker().check(model)
    causes = [report for report in reports if report.rule.code in _UNREADABLE]
    # A word in the wrong capitals is usually understood, but not as a value.
    causes = causes or [report for report in reports if report.rule.code == "keyword-case"]
    return [mdx.Remark(report.span, f"{report.message} [{report.rule.code}]") for report in causes]


def _with_lines(model: Model, remarks: Sequence[mdx.Remark]) -> list[str]:
    if not remarks:
        return []
    placed = sorted({(model.tree.range(span)[0], message) for span, message in remarks})
    positions = Positions(model.tree.to_bytes(), last=max(offset for offset, _ in placed[:_MOST_SHOWN]))
    shown = [positions.before(message, offset) for offset, message in placed[:_MOST_SHOWN]]
    shown[-1] += and_more(len(placed) - len(shown), "place")
    return shown
