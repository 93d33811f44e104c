import faulthandler
import gc
import os
import sys
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click
from tqdm import tqdm

from tests.corpus import CORPUS, ROOT
from tests.fuzz.runner import replay, run_batch
from tests.fuzz.targets import TARGETS

SAVED = ROOT / "build" / "fuzz"
_BATCH = 500


def _batches(names, inputs, seed):
    shares = sum(TARGETS[name].share for name in names)
    counts = {name: -(-inputs * TARGETS[name].share // shares) for name in names}
    starts = sorted((start / count, name, start) for name, count in counts.items() for start in range(0, count, _BATCH))
    return [(name, f"{seed} {name} {start}", min(_BATCH, counts[name] - start)) for _, name, start in starts]


def _start_worker():
    gc.set_threshold(100_000)
    faulthandler.enable()


def _run(batch):
    name, seed, count = batch
    return name, run_batch(TARGETS[name], seed, count)


def _save(name, failure):
    path = SAVED / f"{name}.{zlib.crc32(failure.data):08x}.input"
    SAVED.mkdir(parents=True, exist_ok=True)
    path.write_bytes(failure.data)
    path.with_suffix(".txt").write_text(failure.details, "utf-8", "backslashreplace")
    return path.relative_to(ROOT)


@click.command()
@click.argument("inputs", type=click.IntRange(1), default=1_000_000)
@click.option("--seed", default=0, show_default=True)
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Processes; by default one for each core.")
@click.option("--only", default="", metavar="PREFIX", help="Only the targets whose names start so.")
@click.option("--again", type=click.Path(exists=True, path_type=Path), help="Judge one saved input again.")
def main(inputs, seed, jobs, only, again):
    """Fuzzes the readers, rules, fixes, formatter and converters. Failing inputs are saved in build/fuzz."""
    if again:
        failure = replay(TARGETS[again.name.partition(".")[0]], again.read_bytes())
        sys.exit(failure and failure.details)
    if not (names := [name for name in TARGETS if name.startswith(only)]):
        raise click.UsageError(f"the targets are {', '.join(TARGETS)}")
    print(f"Seed {seed}, {'with' if CORPUS.is_dir() else 'without'} real files.")
    batches, counts, seconds, failed, places = _batches(names, inputs, seed), Counter(), Counter(), Counter(), set()
    with ProcessPoolExecutor(jobs, initializer=_start_worker) as pool:  # Unlike a `Pool`, it notices a crash in C.
        for name, outcome in tqdm(pool.map(_run, batches), total=len(batches), disable=None, leave=False):
            counts[name] += outcome.count
            seconds[name] += outcome.seconds
            failed[name] += len(outcome.failures)
            for failure in outcome.failures:
                path = _save(name, failure)
                if (name, failure.place) not in places:
                    places.add((name, failure.place))
                    tqdm.write(f"{failure.place}: {path}")
    print(f"{'target':20}{'inputs':>10}{'failed':>8}{'CPU seconds':>13}")
    for name in names:
        print(f"{name:20}{counts[name]:10,}{failed[name]:8,}{seconds[name]:13.1f}")
    print(f"{'all':20}{counts.total():10,}{failed.total():8,}{seconds.total():13.1f}")
    sys.exit(bool(failed.total()))


if __name__ == "__main__":
    main()
