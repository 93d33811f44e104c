"""Emitters whose settings show nothing, or not what was meant."""

from collections.abc import Iterator

from mdl_ls.model import Entity
from mdl_ls.rules.animation.key_order import UNSEEN
from mdl_ls.rules.engine.base import Report, Rule, replacing
from mdl_ls.rules.engine.helpers import field_span
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_blocks
from mdl_ls.schema.emitters import PARTICLE_EMITTER2, POPCORN_EMITTER
from mdl_ls.severity import Severity
from mdl_ls.wording import listed, short

PARTICLE_TIME = Rule(
    "particle-time",
    Severity.WARNING,
    """An emitter's `Time` is outside 0 to 1.

    It is not a length of time, but the part of a particle's life at which it has its middle colour, opacity and size.
    mdx-m3-viewer rates any other value as severe, and HiveWE reports it too. Rounding errors of up to 0.01 are not
    reported.
    """,
)
PARTICLE_XY_QUAD = Rule(
    "particle-xy-quad",
    Severity.WARNING,
    """An `XYQuad` emitter has a `Speed` or a `Latitude` of 0.

    A flat particle is turned to face the way that it moves sideways, and these do not. mdx-m3-viewer rates this as
    severe, and is the only witness. A tiny value is enough.
    """,
)
PARTICLE_SQUIRT = Rule(
    "particle-squirt",
    Severity.WARNING,
    """A `Squirt` emitter has no `EmissionRate` track.

    It emits one burst at each key of that track, so it probably emits nothing. mdx-m3-viewer rates this as severe.
    """,
)
PARTICLE_GRID = Rule(
    "particle-grid",
    Severity.WARNING,
    """An emitter's `Rows` or `Columns` is not a power of two.

    By HiveWE's account the game then shows the wrong cell of the texture. It is the only witness, but nearly every real
    emitter keeps to this.
    """,
)
PARTICLE_LIFESPAN = Rule(
    "particle-lifespan",
    Severity.WARNING,
    """An emitter's `LifeSpan` is negative.

    By HiveWE's account it then emits nothing. A `LifeSpan` of 0 is Blizzard's way to switch one off, and is not
    reported.
    """,
)
PARTICLE_INVISIBLE = Rule(
    "particle-invisible",
    Severity.INFO,
    """All three numbers of an emitter's `Alpha` are 0 or 1.

    They run from 0 to 255, unlike other opacities, so the particles cannot be seen. `Modulate` emitters are not
    reported, since they do not go by opacity.
    """,
)
POPCORN_GUIDE = Rule(
    "popcorn-guide",
    Severity.WARNING,
    """A Popcorn emitter has no `AnimVisibilityGuide`.

    The guide says in which sequences the effect runs, as in `Always=on, Death=off`. mdx-m3-viewer rates an empty one as
    severe, and is the only witness.
    """,
)


def report_still(emitter: Entity, still: list[str]) -> Report:
    message = f"{own_name(emitter)} has `XYQuad`, which needs a {listed([f'`{name}`' for name in still])} other than 0"
    return PARTICLE_XY_QUAD.at(emitter.name_span(emitter.items["XYQuad"]), message)


def report_time(emitter: Entity, time: float) -> Report:
    span = field_span(emitter, "Time")
    fixes = [replacing(f"Change to {new}", span, new) for new in ("1" if time > 1 else "0", "0.5")]
    message = f"`Time` of {own_name(emitter)} is a part of the particle's life, from 0 to 1, not {short(time)}"
    return PARTICLE_TIME.at(span, message, *fixes)


def _flags(emitter: Entity) -> Iterator[Report]:
    if "XYQuad" in emitter.items:
        still = [name for name in ("Speed", "Latitude") if not emitter.number(name) and not emitter.child(name)]
        if still:
            yield report_still(emitter, still)
    if (squirt := emitter.statement("Squirt")) and squirt.args != [b"0"] and not emitter.child("EmissionRate"):
        message = f"`Squirt` emits at the keys of `EmissionRate`, and {own_name(emitter)} has none"
        yield PARTICLE_SQUIRT.at(emitter.name_span(squirt), message)


def _numbers(emitter: Entity) -> Iterator[Report]:
    if (time := emitter.number("Time") or 0) < -UNSEEN or time > 1 + UNSEEN:
        yield report_time(emitter, time)
    for name in ("Rows", "Columns"):
        if (count := emitter.integer(name) or 0) & (count - 1):
            yield PARTICLE_GRID.at(
                field_span(emitter, name), f"`{name}` of {own_name(emitter)} should be a power of two, not {count}"
            )
            break
    if (emitter.number("LifeSpan") or 0) < 0:
        yield PARTICLE_LIFESPAN.at(
            field_span(emitter, "LifeSpan"), f"`LifeSpan` is negative, so {own_name(emitter)} emits nothing"
        )
    alphas = emitter.vector("Alpha")
    if alphas and set(alphas) <= {0, 1} and emitter.choice("filter mode") not in ("Modulate", "Modulate2x"):
        message = f"`Alpha` runs from 0 to 255, so the particles of {own_name(emitter)} cannot be seen"
        yield PARTICLE_INVISIBLE.at(field_span(emitter, "Alpha"), message)


@checks_blocks(PARTICLE_EMITTER2)
def particles(emitters: list[Entity]) -> Iterator[Report]:
    for emitter in emitters:
        yield from _flags(emitter)
        yield from _numbers(emitter)


@checks_blocks(POPCORN_EMITTER)
def guides(emitters: list[Entity]) -> Iterator[Report]:
    for emitter in emitters:
        if not emitter.string("AnimVisibilityGuide"):
            message = f"{own_name(emitter)} has no `AnimVisibilityGuide` to say when it runs, such as `Always=on`"
            yield POPCORN_GUIDE.at(field_span(emitter, "AnimVisibilityGuide"), message)
