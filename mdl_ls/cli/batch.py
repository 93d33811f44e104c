"""Runs one job on each of many files. One bad file does not stop the others."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import click

from mdl_ls.api.formats import Format, named_format
from mdl_ls.errors import MdlError
from mdl_ls.wording import printable

T = TypeVar("T")

FINDINGS, FAILED = 1, 2
STDIN = Path("-")
WHOLE_MAP = "this is a packed map; name a file in it as if the map were a folder, such as war3map.doo"
PATHS = click.argument(
    "paths",
    metavar="PATH...",
    nargs=-1,
    required=True,
    type=click.Path(path_type=Path, readable=False, allow_dash=True),
)

_WORTH_PROCESSES = 16 * 2**20
"""Starting a process costs about as much as checking this many bytes of text. Other costs are in that unit too."""
_ANY_FILE, _MDX_BYTE = 200_000, 3


class _Failure(NamedTuple):
    message: str


def tell(message: str) -> None:
    """A message for the user, as opposed to a result. Line breaks are kept, so a name in it must be `printable`."""
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)


def read_input(path: Path) -> bytes:
    from mdl_ls.api import files
    from mdl_ls.syntax.limits import MAX_FILE_BYTES

    return sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if path == STDIN else files.read(path)


def write_output(data: bytes) -> None:
    """Exact bytes to a file or pipe. On a terminal, a model's control characters are shown and not obeyed."""
    if sys.stdout.isatty():
        lines = data.decode("utf-8", "replace").replace("\r\n", "\n").split("\n")
        click.echo("\n".join("\t".join(map(printable, line.split("\t"))) for line in lines), nl=False)
    else:
        click.echo(data, nl=False)


def _attempt(job: Callable[[Path], T], path: Path) -> T | _Failure:
    from mdl_ls.api.files import explain
    from mdl_ls.api.settings import SettingsError

    try:
        return job(path)
    except SettingsError as error:
        return _Failure(str(error))
    except MdlError as error:
        reason = str(error)
    except OSError as error:
        reason = explain(error)
    except MemoryError:
        reason = "there is not enough memory for this file"
    return _Failure(f"{printable(str(path))}: {reason}")


def _cost_of_check(path: Path) -> int:
    from mdl_ls.api.files import size_of

    return _ANY_FILE + size_of(path) * (_MDX_BYTE if named_format(path) is Format.MDX else 1)


class Batch:
    def __init__(self) -> None:
        self.status = 0
        self._told: set[str] = set()

    def fail(self, message: str) -> None:
        self.status = FAILED
        if message not in self._told:  # A faulty settings file fails every model under it.
            self._told.add(message)
            tell(f"error: {message}")

    def exit(self, at_least: int = 0) -> None:
        sys.exit(max(self.status, at_least))

    def expand(
        self, paths: Iterable[Path], suffixes: Collection[str], writing: bool = False, into_maps: bool = False
    ) -> list[Path]:
        """Each file once, under the first of its names. For `writing`, a packed map that is named is refused."""
        from mdl_ls.api.files import refuse_if_packed

        if writing:
            paths = [path for path, _ in self.run(refuse_if_packed, list(paths), spread=False)]
        found: dict[str, Path] = {}
        for path in self.names(paths, suffixes, into_maps):
            found.setdefault(os.path.realpath(path), path)
        return list(found.values())

    def names(self, paths: Iterable[Path], suffixes: Collection[str], into_maps: bool = False) -> Iterator[Path]:
        """`exclude` holds for named files too, since hooks and scripts name every changed file."""
        from mdl_ls.api.settings import settings_in
        from mdl_ls.api.walking import Walk, is_folder

        def is_wanted(path: Path) -> bool:
            return path == STDIN or not settings_of(path.parent).excludes(path)

        def failed(path: Path, reason: str) -> None:
            failures.add(path)
            self.fail(printable(f"{path}: {reason}"))

        failures, settings_of = set[Path](), cache(settings_in)
        walk = Walk(suffixes, failed, lambda path, notice: tell(printable(f"{path}: {notice}")), into_maps)
        for given in paths:
            if given != STDIN and is_folder(given):
                inside = list(walk.files_in(given))
                if not inside and given not in failures:
                    tell(f"{printable(str(given))}: no {' or '.join(suffixes)} files here")
            else:
                inside = [given]
            for path, wanted in self.run(is_wanted, inside, spread=False):
                if wanted:
                    yield path
                elif path == given:
                    tell(f"{printable(str(path))}: excluded by mdl-ls.toml")

    def run(
        self,
        job: Callable[[Path], T],
        paths: list[Path],
        spread: bool = True,
        cost: float = 1,
        modules: Sequence[str] = (),
    ) -> Iterator[tuple[Path, T]]:
        """The results in order. With `spread`, the job may go to other processes, and so must be picklable.

        `cost` is how many times as long as a check the job takes, and `modules` are the slow imports that it makes.
        """
        attempt = partial(_attempt, job)
        with ExitStack() as stack:
            results: Iterable[T | _Failure] = map(attempt, paths)
            workers = min(os.cpu_count() or 1, len(paths), 8)
            may_spread = spread and workers > 1 and STDIN not in paths
            costs = [cost * _cost_of_check(path) for path in paths] if may_spread else []
            if sum(costs) > _WORTH_PROCESSES:
                from mdl_ls.cli.pool import shared_out

                results = stack.enter_context(shared_out(attempt, paths, costs, workers, modules))
            pause: Callable[[], AbstractContextManager[object]] = nullcontext
            if spread and len(paths) > 1 and sys.stderr.isatty():
                from tqdm import tqdm

                results = stack.enter_context(tqdm(results, total=len(paths), unit="file", delay=1, leave=False))
                pause = tqdm.external_write_mode
            for path, result in zip(paths, results, strict=True):
                with pause():
                    if isinstance(result, _Failure):
                        self.fail(result.message)
                    else:
                        yield path, result
