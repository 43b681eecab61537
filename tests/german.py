"""Finds what a German reader must not meet: English, move notation, identifiers and paths.

Every sentence comes from the catalogues, so a word that no German translation holds is foreign.
"""

import re
from functools import cache

from babel.dates import get_month_names

from timesim.language import catalogue

_WORD = re.compile(r"[^\W\d_]{2,}")
_CODE = re.compile(
    r"""
      \w*[^\W_]_\w+                        # own_turn
    | \b[a-z]{2,}(\.[a-z]\w+|\[\d+\])+     # setup.treks, coins[0]
    | (?<![^\n])[a-z][a-z\d]+:             # games: must be …
    | (?<!\w)'[a-z][a-z\d]*(\ \w+)*'       # 'plan chronicler'
    | \b[a-z]+\ =\ \S+                     # discount = 3
    | (?<![\w/])(/[\w.-]+){2,} | \b[A-Z]:\\\S+
    | \{\w*\}
    """,
    re.VERBOSE,
)
#: The same in every language: names, tables' codes, addresses and kinds of file.
_EVERYWHERE = re.compile(
    r"Timesim|Khronos|Trekking Through History|English|Deutsch|Italiano|Python|\b[A-Z]{2,4}\b"
    r"|(http://)?127\.0\S+"
)
#: Every text under an element, shown or not, with those for screen readers and pointers.
_TEXTS = """(root) => {
    const found = [];
    for (const element of root.querySelectorAll(":not(script, style, textarea, code, pre)")) {
        const names = ["aria-label", "title", "placeholder", "alt"];
        found.push(...names.map((name) => element.getAttribute(name)));
        for (const node of element.childNodes) if (node instanceof Text) found.push(node.data);
    }
    return found.filter(Boolean);
}"""


@cache
def _german_words():
    texts = [t for d in ("messages", "board", "content") for t in catalogue("de", d).values()]
    texts += [m for w in ("wide", "abbreviated") for m in get_month_names(w, locale="de").values()]
    # Fields, the names of a phrase's forms, and quoted code are no German.
    plain = (_CODE.sub(" ", re.sub(r"\{[^}]*\}| \| \w+: ", " ", text)) for text in texts)
    return {word.lower() for text in plain for word in _WORD.findall(text)}


def foreign(texts, allowed=(), named=()):
    """A line for each text with something foreign in it, so a test asserts that there are none.

    `allowed` are texts that the user has typed, such as names. `named` are the seats whose players
    have names, and so must not be called "p1".
    """
    found = set()
    for text in texts:
        rest = text
        for own in sorted(allowed, key=len, reverse=True):
            rest = rest.replace(own, "…")
        rest = _EVERYWHERE.sub("…", rest)
        faults = [match[0] for match in _CODE.finditer(rest)]
        faults += [word for word in _WORD.findall(rest) if word.lower() not in _german_words()]
        faults += [seat for seat in named if re.search(rf"\b{seat}\b", rest)]
        if faults:
            found.add(f"{', '.join(dict.fromkeys(faults))} in: {text.strip()[:200]}")
    return sorted(found)


def foreign_on_page(root, allowed=(), named=()):
    """`foreign` for all texts under a Playwright locator, but those in <code> and in fields."""
    texts = root.evaluate(_TEXTS)
    assert texts
    return foreign(texts, allowed, named)


def foreign_in_figure(figure, allowed=(), named=()):
    """`foreign` for all texts of a matplotlib figure."""
    from matplotlib.text import Text

    return foreign([text.get_text() for text in figure.findobj(Text)], allowed, named)
