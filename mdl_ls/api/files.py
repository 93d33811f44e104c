"""Finds, reads and writes users' files."""

import errno
import os
import stat
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from mdl_ls.errors import MdlError
from mdl_ls.syntax.limits import MAX_FILE_BYTES
from mdl_ls.syntax.tree import TOO_LARGE
from mdl_ls.wording import printable


class ChangedOnDisk(MdlError):
    code = "changed-on-disk"


def files_under(folder: Path, suffixes: Collection[str], on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """The files with these suffixes, in any case and at any depth. Hidden folders such as `.git` are passed over."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if Path(name).suffix.lower() in suffixes)


def read(path: Path) -> bytes:
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
            raise MdlError(TOO_LARGE.message)
        return file.read()


def read_if_there(path: Path) -> bytes | None:
    try:
        return read(path)
    except FileNotFoundError:
        return None


def write(path: Path, data: bytes, *, was: bytes | None) -> None:
    """Replaces the file in one step, through any link and with its permissions. A failure leaves it as it was.

    `was` is what the caller read there, or None for a new file. If that is no longer so, nothing is written.
    """
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise MdlError(f"{printable(str(path))} is not an ordinary file")
    # Renaming over a read-only file would succeed on POSIX.
    if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    part = target.with_name(f".mdl-ls-{os.urandom(4).hex()}.part")
    try:
        with part.open("xb") as file:
            if target.exists():
                part.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # As late as possible, since no system can compare and replace in one step.
        if read_if_there(target) != was:
            raise ChangedOnDisk("the file has changed on disk since it was read, so it was not overwritten")
        part.replace(target)
    finally:
        part.unlink(missing_ok=True)


def explain(error: OSError) -> str:
    """The reason alone, for a message that already names the file."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]
