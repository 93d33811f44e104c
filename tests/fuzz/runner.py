"""Runs one batch of inputs, and catches every way in which one can fail."""

import logging
import random
import signal
import traceback
import warnings
import zlib
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import process_time
from typing import NamedTuple
from unittest.mock import patch

import hypothesis
from hypothesis.strategies import SearchStrategy

from mdl_ls.syntax import rows

HANG_SECONDS = 10
"""Of processor time, so that a busy machine is not taken for a hang."""


class Failure(NamedTuple):
    place: str
    """The exception and the line that raised it. Failures at one place are usually one fault."""
    data: bytes
    details: str


class Outcome(NamedTuple):
    count: int
    seconds: float
    failures: list[Failure]


class Hang(BaseException):
    """Not an `Exception`, which the checker would log before it went on."""


class _Raising(logging.Handler):
    def emit(self, record):
        raise record.exc_info[1] if record.exc_info else AssertionError(record.getMessage())


def _hang(*_):
    raise Hang


@contextmanager
def _strictly():
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="error"))
        stack.enter_context(patch.object(logging.getLogger("mdl_ls"), "handlers", [_Raising()]))
        if hasattr(signal, "setitimer"):  # Not on Windows.
            stack.callback(signal.signal, signal.SIGPROF, signal.signal(signal.SIGPROF, _hang))
        yield


def _set_alarm(seconds):
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _failure_of(judge, data):
    # What the judge draws follows from the input alone, so that a saved input fails again.
    rng = random.Random(zlib.crc32(data))
    usual = rows.CHUNK_BYTES
    rows.CHUNK_BYTES = rng.choice([usual, usual, 60])
    _set_alarm(HANG_SECONDS)
    try:
        judge(data, rng)
    except (Exception, Hang) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
        return Failure(place, data, traceback.format_exc())
    finally:
        _set_alarm(0)
        rows.CHUNK_BYTES = usual
    return None


def replay(target, data):
    with _strictly():
        return _failure_of(target.judge, data)


def _inputs(source, seed, count):
    if not isinstance(source, SearchStrategy):
        rng = random.Random(seed)
        return [source(rng) for _ in range(count)]
    found = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count, database=None, deadline=None, suppress_health_check=list(hypothesis.HealthCheck)
    )
    @hypothesis.given(source)
    def collect(data):
        found.append(data)

    collect()
    return found


def run_batch(target, seed, count):
    start = process_time()
    inputs = _inputs(target.source, seed, count)
    with _strictly():
        failures = [failure for data in inputs if (failure := _failure_of(target.judge, data))]
    return Outcome(len(inputs), process_time() - start, failures)
