"""A kit game's cards as the plain board draws them: their faces, and the piles that they lie in."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, starmap

import numpy as np

from timesim.engine.batch import ONLY
from timesim.engine.contract import Json
from timesim.engine.identity import steps_of
from timesim.formats.card_tables import COPIES, CardTable, word
from timesim.kit.card_sheet import CARD, cost_headings
from timesim.kit.declarations import NONE, Part, Verb
from timesim.kit.game import Game
from timesim.kit.piles import One
from timesim.kit.plan import Plan
from timesim.language.phrases import sentence

#: Words of headings whose column is for the designer, and not for the players.
_UNPRINTED = {
    *("note", "notes", "comment", "comments", "remarks", "todo", "status", "id", "no", "nr"),
    *("art", "artist", "image", "notiz", "notizen", "kommentar", "anmerkung", "bild", "nota"),
    *("start", "starter", "starting"),
}
_TICKS = dict.fromkeys(("x", "yes", "y", "true", "ja", "sì", "✓"), True) | dict.fromkeys(
    ("no", "n", "false", "nein", "-"), False
)
_LONGEST_KIND = 16  # letters of a word such as a card's type
_MOST_SPREAD = 8  # cards of an open pile with an order, beyond which only its top is shown


def is_cards(plan: Plan, name: str, part: Part) -> bool:
    """Whether it is a pile, or a part that counts cards as a pile would."""
    if name in plan.piles:
        return True
    named = CARD in plan.labels and not all(map(str.isdecimal, plan.labels[CARD]))
    axes = {*plan.tables, *[CARD] * named}
    return len(part.axes) == 1 and part.axes[0] in axes and not part.words


@lru_cache(maxsize=16)
def faces(plan: Plan) -> dict[str, list[Json]]:
    """By axis, what is printed on each card."""
    axes = {part.axes[0] for name, part in plan.parts.items() if is_cards(plan, name, part)}
    found = {
        axis: [
            {"name": sentence(label.replace("_", " ")), "tint": entry}
            | {"costs": [], "kind": "", "numbers": [], "text": ""}
            for entry, label in enumerate(plan.labels[axis])
        ]
        for axis in sorted(axes)
    }
    starts = [p.first_cards for p in plan.piles.values() if isinstance(p.first_cards, str)]
    return found | {axis: [*_faces(table, starts)] for axis, table in plan.tables.items()}


def _faces(table: CardTable, starts: list[str]) -> Iterator[Json]:
    columns, costs = table.columns, cost_headings(table)
    spare = {*costs, *map(table.heading, (COPIES, *starts))}
    printed = [h for h in columns if h not in spare and not {*word(h).split("_")} & _UNPRINTED]
    numbers = [heading for heading in printed if table.holds_numbers(heading)]
    words = [heading for heading in printed if heading not in numbers]
    short = (h for h in words if max(len(str(cell)) for cell in columns[h]) <= _LONGEST_KIND)
    varied = (h for h in short if {str(cell).lower() for cell in columns[h]} - {"", *_TICKS})
    kind = next((h for h in varied if len({*columns[h]}) < len(table.names)), None)
    kinds = list(dict.fromkeys(columns[kind])) if kind else []
    for row, name in enumerate(table.names):
        texts = {h: str(columns[h][row]) for h in words if h != kind and columns[h][row]}
        yield {
            "name": name,
            "tint": kinds.index(columns[kind][row]) if kind else row,
            "costs": [[h, columns[h][row]] for h in costs if columns[h][row] or len(costs) == 1],
            "kind": columns[kind][row] if kind else "",
            "numbers": [[sentence(h), columns[h][row]] for h in numbers if columns[h][row]],
            "text": " ".join(filter(None, starmap(_printed, texts.items()))),
        }


def _printed(heading: str, text: str) -> str:
    if text.lower() in _TICKS:
        return f"{sentence(heading.rstrip('?'))}." * _TICKS[text.lower()]
    return text if " " in text else f"{sentence(heading)}: {text}."


def piles(plan: Plan, state: Game) -> list[Json]:
    """Each shared pile, and each player's. `cards` are [card, copies], or None if face down."""
    sources = _sources(plan)
    reshuffled = {pile.reshuffle for pile in plan.piles.values()}
    found = []
    for name, part in plan.parts.items():
        pile = plan.piles.get(name)
        if not is_cards(plan, name, part) or (part.seen_by == "nobody" and not pile):
            continue
        verbs = [number for number, source in enumerate(sources) if source == name]
        for seat in range(state.players) if part.by_player else [None]:
            counts = vars(state)[name][..., 0] if seat is None else vars(state)[name][:, seat, 0]
            cards = [[int(card), int(counts[card])] for card in np.flatnonzero(counts)]
            size, is_long = int(counts.sum()), False
            if pile and pile.ordered:
                order = One.of(state, name, seat).cards(ONLY)[::-1, 0]
                cards = [[c, len([*run])] for c, run in groupby(order[order != NONE].tolist())]
                is_long = size > _MOST_SPREAD and part.seen_by == "all"
            if part.seen_by == "nobody":
                cards = [[card, 1] for card, _ in cards[:1]]
            found.append(
                {
                    "name": name,
                    "title": part.title,
                    "axis": part.axes[0],
                    "seat": seat,
                    "size": size if pile else None,
                    "cards": cards
                    if part.seen_by != "nobody" or (pile and pile.shows_top)
                    else None,
                    "stacked": not verbs
                    and (part.seen_by == "nobody" or name in reshuffled or is_long),
                    "secret": part.seen_by == "owner",
                    "verbs": verbs,
                }
            )
    return found


@lru_cache(maxsize=16)
def _sources(plan: Plan) -> list[str]:
    return [_source(plan, verb) if len(verb.options) == 1 else "" for verb in plan.verbs]


def _source(plan: Plan, verb: Verb) -> str:
    """Where its card is clicked: the pile that it declares, or else the first that it mentions."""
    methods = filter(None, (getattr(plan.game, f"may_{verb.name}", None), verb.play))
    mentioned = (s.argval for m in methods if hasattr(m, "__code__") for s in steps_of(m.__code__))
    open_to_it = [
        name
        for name, part in plan.parts.items()
        if is_cards(plan, name, part)
        and part.seen_by != "nobody"
        and part.axes == tuple(verb.options.values())
    ]
    return next((name for name in (*verb.piles.values(), *mentioned) if name in open_to_it), "")
