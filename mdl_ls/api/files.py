"""Finds, reads and writes users' files."""

import errno
import os
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from boltons.fileutils import atomic_save

from mdl_ls.errors import MdlError
from mdl_ls.syntax.limits import MAX_FILE_BYTES
from mdl_ls.syntax.tree import TOO_LARGE
from mdl_ls.wording import printable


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


def write(path: Path, data: bytes) -> None:
    """Replaces the file in one step, through any link and with its permissions. A failure leaves it as it was."""
    target = path.resolve()
    # Renaming over a read-only file would succeed on POSIX.
    if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    if target.exists() and not stat.S_ISREG(target.stat().st_mode):
        raise MdlError(f"{printable(str(path))} is not an ordinary file")
    part = target.with_name(f".mdl-ls-{os.urandom(4).hex()}.part")
    file = None
    try:
        with atomic_save(str(target), part_file=part.name) as file:
            file.write(data)
    finally:
        # boltons leaves it behind, and open, when the last flush fails, as on a full disk.
        if file:
            with suppress(OSError):
                file.close()
        part.unlink(missing_ok=True)


def explain(error: OSError) -> str:
    """The reason alone, for a message that already names the file."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]
