"""A few seconds of `make fuzz`, and proof that it notices each kind of failure."""

import logging
import signal

import numpy as np
import pytest

from tests.fuzz import runner
from tests.fuzz.targets import TARGETS, Target


@pytest.mark.parametrize("name", TARGETS)
def test_no_input_fails(name):
    outcome = runner.run_batch(TARGETS[name], "quick", 10 + TARGETS[name].share)
    assert outcome.count >= 10
    assert not outcome.failures, outcome.failures[0].details


def _spin(*_):
    while True:
        pass


@pytest.mark.parametrize(
    ("judge", "place"),
    [
        (lambda data, _: data[9], "IndexError"),
        (lambda *_: np.float32(3e38) * np.float32(9), "RuntimeWarning"),
        (lambda *_: logging.getLogger("mdl_ls.rules.engine.checker").error("a check failed"), "AssertionError"),
        pytest.param(_spin, "Hang", marks=pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no timer")),
    ],
)
def test_failures_are_noticed(judge, place, monkeypatch):
    if judge is _spin:
        monkeypatch.setattr(runner, "HANG_SECONDS", 0.05)
    [failure] = runner.run_batch(Target(1, lambda _: b"input", judge), 0, 1).failures
    assert (failure.place.split()[0], failure.data) == (place, b"input")
