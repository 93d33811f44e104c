"""What the tests of copying and importing share."""

from collections import Counter

import numpy as np

import mdl_ls
from mdl_ls.model import Model
from mdl_ls.model.posing.playback import Moments, sample
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.hierarchy import obstacle_to_renumbering
from mdl_ls.schema.types import QUATERNION
from tests.corpus import THOROUGH, corpus_cases


def real_files(every):
    """All under `MDL_THOROUGH`, and otherwise some of the smaller ones."""

    def choose(paths):
        return paths if THOROUGH else [path for path in paths if path.stat().st_size < 300_000][::every]

    return corpus_cases("mdl", "mdx", choose=choose)


def text_of(data):
    return mdl_ls.mdx_to_mdl(data) if data.startswith(b"MDLX") else data


def sound_model(data):
    """None unless all of it can be read."""
    try:
        model = Model.of(text_of(data))
    except mdl_ls.MdlError:
        return None
    return model if model[is_sound] and not model.tree.refusal else None


def usable_model(data):
    """None unless it is sound, converts to MDX, and has sequences that all run forwards."""
    if not (model := sound_model(data)):
        return None
    try:
        mdl_ls.mdl_to_mdx(model.tree.to_bytes())
    except mdl_ls.MdlError:
        return None
    return model if timeline.are_sound(model[timeline.intervals]) and not obstacle_to_renumbering(model) else None


def faults(*models):
    """How many errors and warnings they have, by code."""
    findings = [finding for data in models for finding in mdl_ls.check(text_of(data))]
    return Counter(finding.code for finding in findings if finding.severity in ("error", "warning"))


def played(track, interval, times):
    """At these times since the start. A turn and its multiples are the same, so they come out alike."""
    values = sample(track, Moments.within(*interval, interval[0] + np.asarray(times)))
    if values.shape[1] < 4:
        return values
    return values[:, :, None] * values[:, None] / np.square(values).sum(axis=1).clip(min=1e-30)[:, None, None]


def assert_plays_as(found, track, interval, times):
    """`found` is what a copy plays at the same times."""
    keys, length = np.sort(Table(track).times) - interval[0], interval[1] - interval[0]
    keys, times = keys[(keys >= 0) & (keys <= length)], np.asarray(times)
    expected, slack = played(track, interval, times), np.full(len(times), 1e-4)
    if len(keys) and track.field.type is QUATERNION:
        slack[(times < keys[0]) | (times > keys[-1])] = 0.01  # A curved turn can be cut only into straight pieces.
    found, expected = np.nan_to_num(found), np.nan_to_num(expected)
    errors = (np.abs(found - expected) - 1e-4 * np.abs(expected)).reshape(len(times), -1).max(axis=1)
    if len(jumps := keys[1:][np.diff(keys) == 0]):  # The way to a jump ends a millisecond sooner.
        steps = np.abs(np.diff(played(track, interval, np.arange(length + 1)), axis=0))
        slack += 2 * steps[~np.isin(np.arange(1, length + 1), jumps)].max(initial=0)
    assert (errors <= slack).all(), (track.top.label, track.field.name, times[errors > slack], errors.max())
