"""The command line with Italian in full-width letters: python -m tools.pseudo_language serve

Whatever still shows a plain Latin word there has not come from the catalogues.
"""

import re
from string import ascii_letters
from typing import Any

from babel.messages import pofile

from timesim.cli import main

LANGUAGE = "it"
_WIDE = {ord(letter): ord(letter) + 0xFEE0 for letter in ascii_letters}
#: A field, or the name of a phrase's form.
_MARKUP = re.compile(r"(\{[^}]*\}| \| \w+: )")
_read_po = pofile.read_po


def widened(text: str) -> str:
    parts = _MARKUP.split(text)
    return "".join(part if n % 2 else part.translate(_WIDE) for n, part in enumerate(parts))


def _read_widened(file: Any, *arguments: Any, **options: Any) -> Any:
    catalog = _read_po(file, *arguments, **options)
    for message in catalog:
        if isinstance(message.string, str):
            message.string = widened(message.string)
        else:
            message.string = tuple(map(widened, message.string or ()))
    return catalog


def switch_on() -> None:
    pofile.read_po = _read_widened  # type: ignore[assignment]


if __name__ in ("__main__", "__mp_main__"):  # the second is its name in the server's workers
    switch_on()
if __name__ == "__main__":
    main()
