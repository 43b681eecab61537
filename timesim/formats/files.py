"""The one way in and the one way out for users' files."""

import os
import secrets
import shutil
from pathlib import Path

from timesim.errors import InputError, shown
from timesim.formats.decoding import decode

__all__ = ["MAX_FILE_BYTES", "FilePath", "decode", "read_bytes", "read_text", "write_atomically"]

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 8 * 2**20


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


def _replace(target: Path, data: bytes) -> None:
    draft = target.parent / f".timesim-{secrets.token_hex(6)}.tmp"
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
