"""What exists in both languages is equal: the types of the messages, the values of tracks, and poses."""

import json
import subprocess
from pathlib import Path
from random import Random

import msgspec
import numpy as np
import pytest

from mdl_ls.model import implied, spaces
from mdl_ls.model.posing.playback import Moments, sample, sample_global
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.preview.tracks import timeline_of
from mdl_ls.schema import TRACK
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.types import COLOR
from tests.corpus import ROOT, corpus_files, needs_corpus, seeds
from tests.editors.files import NODE
from tests.markup import changed
from tests.posed import posed_vertices
from tests.preview.messages import text_in
from tests.preview.page import EVERYTHING, Page, floats
from tests.rigs import random_rig

PAGE = ROOT / "editors" / "preview"


def run_node(*arguments, input=None):
    done = subprocess.run([NODE, *arguments], input=input, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def poser(tmp_path_factory):
    bundle = tmp_path_factory.mktemp("poses") / "poses.cjs"
    source = Path(__file__).with_name("poses.ts")
    run_node(PAGE / "node_modules/esbuild/bin/esbuild", source, "--bundle", "--platform=node", f"--outfile={bundle}")
    return bundle


def test_the_messages_have_the_types_that_the_page_declares(tmp_path):
    page = Page(EVERYTHING, tmp_path / "model.mdl")
    (tmp_path / "Spark.tga").write_bytes(bytes([0, 0, 2, *[0] * 9, 1, 0, 1, 0, 24, 0, 1, 2, 3]))
    messages = [{"type": "scene", **page.scene}, *page.textures().values()]
    messages += [page.focus(page.data.index(text)) for text in (b"400:", b"Blend", b"3, 2, 1 }", b"Version")]
    messages.append(page.replace("Spark", "Flame"))
    assert any(message.get("picture") for message in messages)
    (tmp_path / "scene.ts").write_bytes((PAGE / "src" / "scene.ts").read_bytes())
    source = tmp_path / "messages.ts"
    source.write_text(
        f'import type {{ SceneMessage }} from "./scene";\nconst all: SceneMessage[] = {json.dumps(messages)};'
    )
    run_node(PAGE / "node_modules/typescript/bin/tsc", "--noEmit", "--strict", "--ignoreConfig", "--lib", "es5", source)


class Case:
    """A model at some moments of a few of its sequences, and at rest."""

    def __init__(self, name, text, sequence_count):
        self.name, rng, page = name, Random(name), Page(text)
        self.model, self.scene = page.model, page.scene
        intervals = self.model[timeline.intervals]
        sound = [index for index, interval in enumerate(intervals) if timeline.can_hold_keys(interval)]
        self.plays = []
        for sequence in [*rng.sample(sound, min(len(sound), sequence_count)), None]:
            start, end = timeline.NO_INTERVAL if sequence is None else intervals[sequence]
            times = [start, end, min(start + 100, end), rng.uniform(start, end), rng.uniform(start, end)]
            clock = np.array([0, 500, 1000, rng.uniform(0, 5000), rng.uniform(0, 5000)])
            self.plays.append((sequence, Moments.within(start, end, times), clock))
        self.tracks = [track for track in self.model.entities.get(TRACK, ()) if self._is_comparable(track)]

    def _is_comparable(self, entity):
        """`sample` blends even whole numbers, and knows nothing of a tint that is off or a clock that is missing."""
        track = Track(entity)
        has_clock = track.clock is None or 0 <= track.clock < len(self.model[timeline.durations])
        blends_indices = entity.field.type.integer and track.interpolation != "DontInterp"
        return has_clock and not blends_indices and not implied.is_switched_off(entity)

    def question(self):
        moments = [
            {"sequence": sequence, "start": float(at.starts), "end": float(at.ends), "time": time, "clock": elapsed}
            for sequence, at, clock in self.plays
            for time, elapsed in zip(at.times, clock, strict=True)
        ]
        tracks = msgspec.to_builtins(list(map(timeline_of(self.model).track, self.tracks)))
        return {"update": self.scene, "tracks": tracks, "moments": moments}

    def values(self, track):
        index, durations = Track(track).clock, self.model[timeline.durations]
        values = self._joined(
            [
                sample(track, at) if index is None else sample_global(track, durations[index], clock)
                for _, at, clock in self.plays
            ],
            Track(track).width,
        )
        if track.field.type is COLOR:
            return values[:, ::-1]
        return np.radians(values) if track.field.unit == "degrees" else values

    def _joined(self, parts, *shape):
        return np.concatenate([np.broadcast_to(part, (len(self.plays[0][2]), *shape)) for part in parts])

    def assert_close(self, found, expected, what):
        """To the precision of the 32 bits that keys travel in, at the size of the largest number."""
        if np.isfinite(expected).all():
            tolerance = 1e-4 * max(np.abs(expected).max(initial=0), 1)
            np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance, err_msg=f"{self.name}: {what}")

    @np.errstate(all="ignore")
    def check(self, answer):
        for track, found in zip(self.tracks, answer["values"], strict=True):
            self.assert_close(found, self.values(track), track)
        skeleton = Skeleton(self.model, self.model[spaces.node_ids])
        matrices = [skeleton.matrices(at, clock) for _, at, clock in self.plays]
        for id_, position in self.model[spaces.node_positions].items():
            found = np.array(answer["matrices"][position], float).reshape(-1, 4, 4).swapaxes(1, 2)[:, :3]
            self.assert_close(found, self._joined([each[id_] for each in matrices], 3, 4), f"node {id_}")
        for geoset, found in zip(self.model.blocks(GEOSET), answer["vertices"], strict=True):
            posed = [
                posed_vertices(self.model, geoset, sequence, at.times, clock) for sequence, at, clock in self.plays
            ]
            self.assert_close([floats(text, 3) for text in found], np.concatenate(posed), "vertices")


def assert_same_in_both(poser, texts, sequence_count):
    cases = [Case(name, text, sequence_count) for name, text in texts.items()]
    answers = run_node(poser, input=json.dumps([case.question() for case in cases])).splitlines()
    for case, answer in zip(cases, answers, strict=True):
        case.check(json.loads(answer))


def test_generated_models_play_alike(poser):
    texts = {f"rig {seed}": random_rig(seed) for seed in seeds(60)} | {"everything": EVERYTHING}
    texts["a loop, and keys at one time"] = changed(EVERYTHING, "ObjectId 0,", "ObjectId 0, Parent 1,", "700:", "400:")
    assert_same_in_both(poser, texts, sequence_count=2)


@needs_corpus
@pytest.mark.parametrize("share", range(4))
def test_real_models_play_alike(poser, share):
    paths = corpus_files("mdl", "mdx", "fixtures")[share::4]
    assert_same_in_both(poser, {path.name: text_in(path) for path in paths}, sequence_count=1)
