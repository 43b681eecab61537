"""The one way in and the one way out for users' files."""

import errno
import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from timesim.errors import InputError, shown
from timesim.formats.decoding import decode
from timesim.language import say, sayable, translated

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 8 * 2**20
_DRAFT = ".timesim-{}.tmp"
_DRAFT_SECONDS = 3600  # after which nobody is still writing it
_REASONS = {
    errno.ENOENT: sayable("no such file or directory"),
    errno.EACCES: sayable("permission denied"),
    errno.EISDIR: sayable("is a directory"),
    errno.ENOSPC: sayable("no space left on device"),
}


def read_bytes(path: FilePath) -> bytes:
    """A file's content. Problems do not name the file: callers do, with `located`."""
    source = _path(path)
    try:
        with source.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(say("cannot be read: {reason}.", reason=_reason(error))) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(say("is larger than the limit of {n} MB.", n=MAX_FILE_BYTES // 2**20))
    return data


def read_text(path: FilePath) -> str:
    """A text file in any usual encoding, with its line ends made plain."""
    return decode(read_bytes(path))


def write_atomically(path: FilePath, data: bytes, *, overwrite: bool = True) -> None:
    """Replace the file as a whole, or leave it as it was."""
    target = _path(path)
    try:
        if not overwrite and os.path.lexists(target):
            raise InputError(say("{file}: exists already. Choose another name.", file=path))
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # a pipe or a device must not be replaced
        elif target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(say("it is read-only"))
        else:
            _replace(Path(os.path.realpath(target)), data)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(
            say("{file}: cannot be written: {reason}.", file=path, reason=_reason(error))
        ) from None


def remove_stale_drafts(folder: Path) -> None:
    """Delete what killed writers left behind, but nothing that another is writing just now."""
    for draft in folder.glob(_DRAFT.format("*")):
        with suppress(OSError):  # it has just become its file, or is another user's
            if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                draft.unlink()


def _replace(target: Path, data: bytes) -> None:
    draft = target.parent / _DRAFT.format(secrets.token_hex(6))
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(say("{value} is not a file's name.", value=shown(path)))
    try:
        return Path(path).expanduser()
    except (RuntimeError, ValueError):  # the ~ is just a letter of the name
        return Path(path)


def _reason(error: Exception) -> str:
    if reason := _REASONS.get(getattr(error, "errno", 0)):
        return translated(reason)
    return strerror.lower() if (strerror := getattr(error, "strerror", "")) else str(error)
