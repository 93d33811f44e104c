"""Finds, reads and writes users' files."""

import os
import signal
import stat
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mdl_ls.errors import MdlError
from mdl_ls.syntax.limits import MAX_FILE_BYTES
from mdl_ls.syntax.tree import TOO_LARGE

if sys.platform == "win32":
    _TERMINATIONS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
else:
    _TERMINATIONS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


PACKED_SUFFIXES = (".w3x", ".w3m", ".w3n")
NEVER_WRITTEN = "a packed map is only read, never written; in the World Editor, save it as a folder and work on that"


Version = tuple[int, int, int] | None
"""Of a file. None if it is not there."""


class InPackedMap(MdlError):
    code = "packed-map"


class ChangedOnDisk(MdlError):
    code = "changed-on-disk"


def files_under(folder: Path, suffixes: Collection[str], on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """The files with these suffixes, in any case and at any depth. Hidden folders such as `.git` are passed over."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(names))
        yield from (path for path in paths if path.suffix.lower() in suffixes and not _is_special(path))


def _is_special(path: Path) -> bool:
    """Such as a pipe or a device, where reading may never end. A broken link is not, so that it gets its error."""
    with suppress(OSError):
        return not stat.S_ISREG(path.stat().st_mode)
    return False


def absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - `resolve` would follow links out of a map


def size_of(path: Path) -> int:
    """0 for a file that cannot be read."""
    with suppress(OSError, MdlError):
        if packed_map_holding(path):
            from mdl_ls.api.sources.packed import size_of_member

            return size_of_member(path)
        return path.stat().st_size
    return 0


def version_of(path: Path) -> Version:
    """A member changes with its packed map."""
    with suppress(OSError, ValueError):
        status = (packed_map_holding(path) or path).stat()
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size
    return None


def is_packed_name(path: Path) -> bool:
    return path.suffix.lower() in PACKED_SUFFIXES


def is_packed_map(path: Path) -> bool:
    """On disk or in a campaign. The World Editor gives such names to folders too."""
    return is_packed_name(path) and (os.path.isfile(path) or packed_map_holding(path) is not None)  # noqa: PTH113


def packed_map_holding(path: Path) -> Path | None:
    """The file on disk, for a member that is named as if its map were a folder: `Arena.w3x/war3map.doo`."""
    if ".w3" not in str(path).lower():
        return None
    return next((each for each in path.parents if is_packed_name(each) and os.path.isfile(each)), None)  # noqa: PTH113


def refuse_if_packed(path: Path) -> None:
    if packed_map_holding(path) or is_packed_map(path):
        raise InPackedMap(NEVER_WRITTEN)


def read(path: Path) -> bytes:
    """A member of a packed map too."""
    if packed_map_holding(path):
        from mdl_ls.api.sources.packed import read_member

        return read_member(path)
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
            raise MdlError(TOO_LARGE.message)
        return file.read()


def read_if_there(path: Path) -> bytes | None:
    """What a write to this path would replace."""
    if _is_special(path):
        raise MdlError("this is not an ordinary file")
    try:
        return read(path)
    except FileNotFoundError:
        return None


def write(path: Path, data: bytes, *, was: bytes | None) -> None:
    """Replaces the file in one step, through any link, with its owner and permissions. A failure leaves it as it was.

    `was` is what the caller read there, or None for a new file. If that is no longer so, nothing is written.
    """
    target = Path(os.path.realpath(path))  # Before Python 3.13, `resolve` raises `RuntimeError` for a loop of links.
    refuse_if_packed(target)
    old = target.stat() if target.exists() else None
    # Renaming over a read-only file would succeed on POSIX.
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise MdlError("the file is read-only")
    part = target.with_name(f".mdl-ls-{os.urandom(4).hex()}.part")
    with _termination_put_off():
        try:
            _create(part, data, like=old)
            # As late as possible, since no system can compare and replace in one step.
            if read_if_there(target) != was:
                raise ChangedOnDisk("the file has changed on disk since it was read, so it was not overwritten")
        except BaseException:
            part.unlink(missing_ok=True)
            raise
        _replace(target, part, existed=old is not None)


def _create(path: Path, data: bytes, like: os.stat_result | None) -> None:
    with path.open("xb") as file:
        if like and sys.platform != "win32":
            with suppress(OSError):  # A member of the group may keep it, but only root may give a file away.
                os.fchown(file.fileno(), -1, like.st_gid)
                os.fchown(file.fileno(), like.st_uid, -1)
            os.fchmod(file.fileno(), stat.S_IMODE(like.st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _replace(target: Path, part: Path, existed: bool) -> None:
    try:
        part.replace(target)
    except OSError as error:
        # A network drive may replace in two steps, and fail between them. Then this is the only copy.
        if existed and not target.exists():
            raise MdlError(f"{explain(error)}; what was to be saved is beside it, in {part.name}") from None
        part.unlink(missing_ok=True)
        if sys.platform == "win32" and existed and isinstance(error, PermissionError):
            raise MdlError("the file is open in another program; close it there and try again") from None
        raise


@contextmanager
def _termination_put_off() -> Iterator[None]:
    """So that no unfinished file is left behind. Only the main thread may catch signals."""
    received: list[int] = []
    caught = _TERMINATIONS if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, lambda number, _: received.append(number)) for number in caught}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


def explain(error: Exception) -> str:
    """The reason alone, for a message that already names the file."""
    if not isinstance(error, OSError):
        return str(error)
    if sys.platform == "win32" and isinstance(error, PermissionError):  # `open` does not tell the two apart.
        return "permission denied, or the file is open in another program"
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]
