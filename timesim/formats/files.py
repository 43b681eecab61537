"""The one way in and the one way out for users' files."""

import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from timesim.errors import InputError, shown
from timesim.formats.decoding import decode as decode

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 8 * 2**20
_DRAFT = ".timesim-{}.tmp"
_DRAFT_SECONDS = 3600  # after which nobody is still writing it


def read_bytes(path: FilePath) -> bytes:
    """A file's content. Problems do not name the file: callers do, with `located`."""
    source = _path(path)
    try:
        with source.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {_reason(error)}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return data


def read_text(path: FilePath) -> str:
    """A text file in any usual encoding, with its line ends made plain."""
    return decode(read_bytes(path))


def write_atomically(path: FilePath, data: bytes, *, overwrite: bool = True) -> None:
    """Replace the file as a whole, or leave it as it was."""
    target = _path(path)
    try:
        if not overwrite and os.path.lexists(target):
            raise InputError(f"{path}: exists already. Choose another name.")
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # a pipe or a device must not be replaced
        elif target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("it is read-only")
        else:
            _replace(Path(os.path.realpath(target)), data)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be written: {_reason(error)}.") from None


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
        raise InputError(f"{shown(path)} is not a file's name.")
    try:
        return Path(path).expanduser()
    except (RuntimeError, ValueError):  # the ~ is just a letter of the name
        return Path(path)


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
