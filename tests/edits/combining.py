"""What the tests of copying and importing share."""

import numpy as np

import mdl_ls
from mdl_ls.model import Model
from mdl_ls.model.posing.playback import Moments, sample
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.views import timeline
from mdl_ls.model.views.hierarchy import obstacle_to_renumbering
from tests.corpus import THOROUGH, corpus_cases


def real_files(every):
    """All under `MDL_THOROUGH`, and otherwise some of the smaller ones."""

    def choose(paths):
        return paths if THOROUGH else [path for path in paths if path.stat().st_size < 300_000][::every]

    return corpus_cases("mdl", "mdx", choose=choose)


def text_of(data):
    return mdl_ls.mdx_to_mdl(data) if data.startswith(b"MDLX") else data


def usable_model(data):
    """None unless it is sound, converts to MDX, and has sequences that all run forwards."""
    try:
        model = Model.of(text_of(data))
        mdl_ls.mdl_to_mdx(model.tree.to_bytes())
    except mdl_ls.MdlError:
        return None
    is_usable = model[is_sound] and timeline.are_sound(model[timeline.intervals])
    return model if is_usable and not obstacle_to_renumbering(model) else None


def faults(*models):
    """The codes of their errors and warnings."""
    findings = [finding for data in models for finding in mdl_ls.check(text_of(data))]
    return {finding.code for finding in findings if finding.severity in ("error", "warning")}


def played(track, interval, times):
    """At these times since the start. A turn and its negative are the same, so they come out alike."""
    values = sample(track, Moments.within(*interval, interval[0] + np.asarray(times)))
    return values[:, :, None] * values[:, None] if values.shape[1] == 4 else values
