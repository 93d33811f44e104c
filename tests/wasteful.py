"""Models with keys that only add to their size."""

from tests.markup import CLEAN, changed


def with_tracks(tracks):
    return changed(CLEAN, "\tGeosetAnimId None,\n", "\tGeosetAnimId None,\n" + tracks)


_MOVES = """\
	Translation 7 {
		Linear,
		100: { 0, 0, 0 },
		200: { 0, 0, 0 },
		300: { 0, 0, 0 },
		1100: { 0, 0, 0 },
		1200: { 0, 0, 2 },
		2000: { 0, 0, 0 },
		3100: { 0, 0, 3 },
	}
	Rotation 2 {
		Linear,
		1300: { 0, 0, 0, 1 },
		1400: { 0, 0, 1, 0 },
	}
"""
_VISIBILITY = """\
	Visibility 4 {
		DontInterp,
		100: 1,
		1500: 0,
		1600: 1,
		1700: 0,
	}
"""
WASTEFUL = changed(with_tracks(_MOVES), "\tAttachmentID 0,\n", "\tAttachmentID 0,\n" + _VISIBILITY)


def in_stretches(count):
    """With this many stretches of two redundant keys. The keys that are kept have times that end in 0 or 3."""
    keys = [f"\t\t{100 + 10 * (key // 4) + key % 4}: {{ 0, 0, {key // 4 % 2} }},\n" for key in range(4 * count)]
    text = with_tracks(f"\tTranslation {len(keys)} {{\n\t\tDontInterp,\n{''.join(keys)}\t}}\n")
    end = 200 + 10 * count
    return changed(text, "{ 2000, 3000 }", f"{{ {end + 100}, {end + 200} }}", "{ 100, 1100 }", f"{{ 100, {end} }}")
