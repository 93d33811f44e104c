"""One cubic in its two spellings: Hermite keys hold slopes, and Bezier keys control points."""

from mdl_ls.model.tables import Floats


def control_points(values: Floats, arriving: Floats, leaving: Floats) -> tuple[Floats, Floats]:
    return values - arriving / 3, values + leaving / 3


def slopes(values: Floats, arriving: Floats, leaving: Floats) -> tuple[Floats, Floats]:
    return (values - arriving) * 3, (leaving - values) * 3
