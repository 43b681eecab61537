"""Bring the catalogues in line with the sources: python -m tools.translations

New texts get an empty translation, which a test then asks for. Those no longer used are dropped.
"""

import ast
import csv
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from timesim.language import LANGUAGES

ROOT = Path(__file__).parent.parent
Text = str | tuple[str, str]  # or a singular and its plural
#: Which of a function's arguments are text for players.
_MARKS = {"say": [0], "sayable": [0], "Phrase": [0], "say_number": [0, 1], "parameter": [2]}
_LESSON_TEXTS = {
    "title",
    "about",
    "text",
    "question",
    "questions",
    "options",
    "task",
    "why",
    "label",
    "key",
}
_TITLE = 3  # of a parameter, which need not have one
_STRING = r'\s*("(?:[^"\\]|\\.)*")'


def _in_python(path: Path) -> Iterator[Text]:
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and (places := _MARKS.get(getattr(node.func, "id", ""))):
            texts = [getattr(node.args[place], "value", None) for place in places]
            if not all(isinstance(text, str) for text in texts):
                raise ValueError(f"{path}:{node.lineno}: text for players must be a literal.")
            yield (str(texts[0]), str(texts[1])) if texts[1:] else str(texts[0])
            if places == _MARKS["parameter"]:
                yield from (str(getattr(title, "value", "")) for title in node.args[_TITLE:])


def _in_javascript(path: Path) -> Iterator[Text]:
    pattern = rf"\bsay\({_STRING}|\bsayNumber\({_STRING},{_STRING}"
    for text, one, many in re.findall(pattern, path.read_text(encoding="utf-8")):
        yield json.loads(text) if text else (json.loads(one), json.loads(many))


def _in_lesson(value: object, key: str = "") -> Iterator[Text]:
    """Each paragraph that pupils or teachers read. An option like "149" or "A" stays as it is."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _in_lesson(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _in_lesson(inner, key)
    elif isinstance(value, str) and key in _LESSON_TEXTS and re.search("[a-z]", value):
        yield from value.split("\n\n")


def _in_content(path: Path) -> Iterator[Text]:
    text = path.read_text(encoding="utf-8")
    if path.parent.name == "lessons":
        yield from _in_lesson(tomllib.loads(text))
    elif path.suffix == ".csv":
        for row in csv.DictReader(text.splitlines()):
            yield from (row[key] for key in ("title", "note", "plan") if row.get(key))
    else:
        scenario = tomllib.loads(text)
        yield from (scenario["title"], scenario["puzzle"]["task"], *scenario["puzzle"]["hints"])
        yield from scenario.get("captions", {}).values()


_SOURCES = {
    "messages": (["timesim/**/*.py"], _in_python),
    "board": (["widgets/**/*.js"], _in_javascript),
    "content": (["timesim/games/*/data/*.csv", "timesim/games/*/data/*/*.toml"], _in_content),
}
DOMAINS = tuple(_SOURCES)
OTHER_LANGUAGES = [code for code in LANGUAGES if code != "en"]


def texts(domain: str) -> dict[Text, str]:
    """Every English text of a domain, with the first file that uses it."""
    patterns, extract = _SOURCES[domain]
    found: dict[Text, str] = {}
    for path in (path for pattern in patterns for path in sorted(ROOT.glob(pattern))):
        for text in extract(path):
            found.setdefault(text, path.relative_to(ROOT).as_posix())
    return found


def update(language: str, domain: str) -> None:
    path, known = ROOT / f"timesim/language/locale/{language}/{domain}.po", {}
    if path.exists():
        with path.open("rb") as file:
            known = {message.id: message.string for message in read_po(file)}
    catalog = Catalog()  # with a locale, Italian would get a third plural form for millions
    for text, source in texts(domain).items():
        empty = "" if isinstance(text, str) else ("", "")
        catalog.add(text, known.get(text, empty), [(source, 0)]).flags.clear()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(_HEADER.format(language=language).encode())
        write_po(file, catalog, width=0, omit_header=True, include_lineno=False)


_HEADER = """# Model-written. Keep it in line with the sources by: python -m tools.translations
msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

"""

if __name__ == "__main__":
    for code in OTHER_LANGUAGES:
        for name in DOMAINS:
            update(code, name)
