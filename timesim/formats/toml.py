"""The TOML files that users write: scenarios, puzzles and experiments."""

import os
import re
import tomllib
from itertools import accumulate
from pathlib import Path
from typing import Any

import tomli_w

from timesim.errors import InputError, shown
from timesim.formats.decoding import plain_lines, unfenced
from timesim.formats.files import MAX_FILE_BYTES, FilePath, read_text
from timesim.language import numeral, say, sayable, translated
from timesim.language.english import folded

MAX_NESTING = 20
MAX_ENTRIES = 100_000  # keys, list entries and tables

#: The only kinds of file that another file may name.
_NAMED_KINDS = (".csv", ".tsv", ".txt", ".md", ".xlsx", ".xlsm", ".ods")
#: A string or a comment, closed or not, so that no search has to start over.
_TEXT = re.compile(
    r'("""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+)",
    re.DOTALL,
)
_SPACES = str.maketrans(dict.fromkeys("\u00a0\u2007\u2009\u200b\u202f\u3000\ufeff", " "))
_SWITCH = re.compile(r"=[ \t]*+(?:True|TRUE|False|FALSE)\b")
_NUMBERS = re.compile(r"\[\n((?: *-?\d+,\n)++) *\]")
_QUOTE = re.compile("[\u2018-\u201f«»\u2033]")
#: How the parser's commonest complaints begin.
_CAUSES = (
    sayable("Invalid value"),
    sayable("Invalid statement"),
    sayable("Unclosed array"),
    sayable("Unclosed inline table"),
    sayable("Unterminated string"),
    sayable("Illegal character"),
    sayable("Cannot overwrite a value"),
    sayable("Expected newline or end of document after a statement"),
    sayable("Expected '=' after a key in a key/value pair"),
    sayable("Expected ']' at the end of a table declaration"),
    sayable("Unescaped '\\' in a string"),
)


def read_toml(path: FilePath, newest_format: int) -> dict[str, Any]:
    """A file's content. Problems do not name the file: callers do, with `located`."""
    return parse_versioned(read_text(path), newest_format)


def parse_versioned(text: str, newest_format: int) -> dict[str, Any]:
    content = parse_toml(text)
    for key, version in content.items():
        if folded(key) == "format" and isinstance(version, int | float) and version > newest_format:
            raise InputError(
                say(
                    "format: is {version}, but this Timesim reads up to {newest}. Upgrade Timesim.",
                    version=shown(version),
                    newest=newest_format,
                )
            )
    return content


def with_files_beside(path: FilePath, rules: dict[str, Any]) -> dict[str, Any]:
    """The rules by their plain names, each `*_file` looked up beside the file that names it.

    It has to be a table or a text in or below that folder, and not hidden, so that a stranger's
    file cannot read just any other.
    """
    folder, found = Path(os.path.realpath(os.path.expanduser(path))).parent, {}
    for key, value in rules.items():
        if (name := folded(key)) in found:
            raise InputError(say("rules: {name} is given twice.", name=name[:60]))
        named = name.endswith("_file") and isinstance(value, str)
        found[name] = _beside(folder, value, f"rules.{name[:60]}") if named else value
    return found


def _beside(folder: Path, name: str, place: str) -> Path:
    place = f"{place}: {shown(name)}"
    if len(name) > 1000 or re.search(r"[\0-\x1f\ud800-\udfff]", name):
        raise InputError(say("{file} is no file's name. Write / between folders.", file=place))
    file = folder / name.replace("\\", "/")
    # By its name first: on Windows, merely resolving //host/share goes out to the network.
    for resolve in (os.path.abspath, os.path.realpath):
        if not (file := Path(resolve(file))).is_relative_to(folder):
            raise InputError(say("{file} must lie in this file's folder.", file=place))
    if any(part.startswith(".") for part in file.relative_to(folder).parts):
        raise InputError(say("{file} must not be hidden.", file=place))
    if file.suffix.lower() not in _NAMED_KINDS:
        raise InputError(
            say("{file} must end in one of {endings}.", file=place, endings=", ".join(_NAMED_KINDS))
        )
    if os.path.exists(file) and not os.path.isfile(file):
        raise InputError(say("{file} is not a file.", file=place))
    return file


def write_toml(content: dict[str, Any]) -> str:
    """Raises `InputError` rather than give a text that could not be read again."""
    # A text of several lines would lose its carriage returns.
    parts = _TEXT.split(tomli_w.dumps(content, multiline_strings="\\r" not in repr(content)))
    parts[::2] = (_NUMBERS.sub(_on_one_line, code) for code in parts[::2])
    data = "".join(parts).encode(errors="replace")
    if len(data) > MAX_FILE_BYTES:
        raise InputError(say("would be larger than the limit of {n} MB.", n=MAX_FILE_BYTES >> 20))
    _check_size(text := data.decode())
    return text


def _on_one_line(numbers: re.Match[str]) -> str:
    return f"[{' '.join(numbers[1].split()).rstrip(',')}]"


def parse_toml(text: str) -> dict[str, Any]:
    _check_size(text := unfenced(plain_lines(text)))
    parts = _TEXT.split(text)  # code and text by turns
    parts[::2] = (_retyped(code) for code in parts[::2])
    text = "".join(parts)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        cause = str(error)
        if not isinstance(error, tomllib.TOMLDecodeError):
            cause = say("a number has too many digits")
        problem = say("is not valid TOML: {cause}.", cause=_spoken(cause[-200:]))
        raise InputError(f"{problem} {_hint(text, cause)}".rstrip()) from None


def _spoken(cause: str) -> str:
    """The parser's complaint, translated as far as it is known."""
    if known := next((words for words in _CAUSES if cause.startswith(words)), None):
        cause = translated(known) + cause.removeprefix(known)
    if place := re.search(r"at line (\d+), column (\d+)", cause):
        where = say("at line {line}, column {column}", line=place[1], column=place[2])
        return cause.replace(place[0], where)
    return cause.replace("at end of document", say("at end of document"))


def _retyped(code: str) -> str:
    """What lies between strings, with a web page's spaces and Python's `True` made TOML's."""
    return _SWITCH.sub(lambda word: word[0].lower(), code.translate(_SPACES))


def _check_size(text: str) -> None:
    """Refuse what would keep the parser busy for long."""
    code, texts = _TEXT.subn("", text, MAX_ENTRIES * 2)
    if texts >= 2 * MAX_ENTRIES or sum(map(code.count, ",=[{.")) > MAX_ENTRIES:
        raise InputError(say("has more than the limit of {n} entries.", n=numeral(MAX_ENTRIES)))
    depths = accumulate(1 if sign in "[{" else -1 for sign in re.findall(r"[\[\]{}]", code))
    dots = (key.count(".") for key in re.split(r"[,=\n]", code))
    if max(depths, default=0) + max(dots) > MAX_NESTING:
        raise InputError(say("is nested too deeply: the limit is {n} levels.", n=MAX_NESTING))


def _hint(text: str, cause: str) -> str:
    place = re.search(r"at line (\d+), column \d+\)$", cause)
    # Without a line, a string was never closed.
    start = max(text.rfind('"""' if '"""' in text else "\n"), 0)
    source = text.split("\n", int(place[1]))[int(place[1]) - 1] if place else text[start:]
    if quote := _QUOTE.search(source):
        line = place[1] if place else text.count("\n", 0, start + quote.start()) + 1
        return say(
            'Line {line} has a typographic quote, {quote}. TOML needs plain ones: ".',
            line=line,
            quote=quote[0],
        )
    if place and "\\" in source:
        return say("Write / between folders, and \\\\ for a backslash.")
    if place and cause.startswith("Invalid value") and '"' not in source:
        return say('Text needs quotes around it: "like this".')
    if cause.startswith("Unclosed array"):
        return say("Is a comma or a ] missing before it?")
    return ""
