"""Moves and buildings as text. Only this module knows both the words and the integers."""

import re
from dataclasses import dataclass

from timesim.engine.formulas.actions import Actions
from timesim.errors import IllegalMove, shown
from timesim.games.khronos.rules import moves
from timesim.games.khronos.terms import ERAS, KINDS, SPAN, TILE_BY_NAME, TILES, Verb, cell_name
from timesim.language import say, sayable
from timesim.language.english import player_name
from timesim.language.misspelling import known, misshapen

_VERBS = {verb.name.lower(): verb for verb in Verb}
_FORMS = {
    Verb.EXCHANGE: "exchange military civil",
    Verb.TRAVEL: "travel might faith",
    Verb.BUILD: "build might keep C4",
    Verb.UPGRADE: "upgrade might castle B3",
    Verb.DEMOLISH: "demolish might C4",
    Verb.POPULATE: "populate C4",
    Verb.RESTORE: "restore C4",
    Verb.END: "end discard civil civil",
    Verb.PAY: "pay civil",
    Verb.SHRINK: "shrink C4",
    Verb.PLACE: "place C4",
    Verb.EVICT: "evict p2",
    Verb.SWAP: "swap military for religious civil",
    Verb.USE: "use hire",
}


@dataclass(frozen=True)
class Cell:
    """A cell as it was written, which may lie off any map."""

    name: str
    row: int
    column: int

    @property
    def index(self) -> int:
        return self.row * SPAN + self.column

    def within(self, height: int, width: int) -> bool:
        return 0 <= self.row < height and self.column < width


_NO_CELL = Cell("A1", 0, 0)


@dataclass(frozen=True)
class Proposal:
    """A move that is well written, but may not be legal."""

    verb: Verb
    era: int = 0
    kind: int = 0
    size: int = 0
    cell: Cell = _NO_CELL
    target: int = 0  # the era travelled to, the kind paid, the player evicted or the extra action
    cards: tuple[int, ...] = (0, 0, 0)  # by kind


def read_cell(word: str) -> Cell:
    match = re.fullmatch(r"([a-z]{1,9})([0-9]{1,9})", word)
    if not match:
        text = say("{word} is no cell. A cell is written like C4.", word=shown(word))
        raise IllegalMove("notation", text)
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("a") + 1
    return Cell(word.upper(), int(match[2]) - 1, column - 1)


def read_player(word: str) -> int:
    if not re.fullmatch(r"p[0-9]{1,9}", word):
        text = say("{word} is no player. A player is written like p2.", word=shown(word))
        raise IllegalMove("notation", text)
    return int(word[1:]) - 1


def read_era(word: str) -> int:
    return ERAS.index(known(word, ERAS, sayable("{word} is no era.")))


def read_tile(word: str) -> tuple[int, int]:
    return TILE_BY_NAME[known(word, TILE_BY_NAME, sayable("{word} is no tile."))]


def _read_kind(word: str) -> int:
    return KINDS.index(known(word, KINDS, sayable("{word} is no kind of card.")))


def _read_cards(words: list[str]) -> tuple[int, ...]:
    kinds = [_read_kind(word) for word in words]
    return tuple(kinds.count(kind) for kind in range(len(KINDS)))


def read(text: str, extra: Actions) -> Proposal:
    first, *words = text.lower().split() or [""]
    verb = _VERBS[known(first, _VERBS, sayable("{word} is no move."))]
    match verb, words:
        case Verb.EXCHANGE, _:
            return Proposal(verb, cards=_read_cards(words))
        case Verb.TRAVEL, [origin, destination]:
            return Proposal(verb, read_era(origin), target=read_era(destination))
        case ((Verb.BUILD | Verb.UPGRADE), [era, tile, cell]):
            return Proposal(verb, read_era(era), *read_tile(tile), read_cell(cell))
        case Verb.DEMOLISH, [era, cell]:
            return Proposal(verb, read_era(era), cell=read_cell(cell))
        case ((Verb.POPULATE | Verb.RESTORE), [cell]):
            return Proposal(verb, ERAS.index("reason"), cell=read_cell(cell))
        case Verb.END, []:
            return Proposal(verb)
        case Verb.END, ["discard", card, *more]:
            return Proposal(verb, cards=_read_cards([card, *more]))
        case Verb.PAY, [kind]:
            return Proposal(verb, target=_read_kind(kind))
        case ((Verb.SHRINK | Verb.PLACE), [cell]):
            return Proposal(verb, cell=read_cell(cell))
        case Verb.EVICT, [player]:
            return Proposal(verb, target=read_player(player))
        case Verb.SWAP, [kind, "for", card, *more]:
            return Proposal(verb, kind=_read_kind(kind), cards=_read_cards([card, *more]))
        case Verb.USE, [_, *_]:
            return Proposal(verb, target=extra.read(" ".join(words)))
    raise misshapen(text, _FORMS[verb])


def write(move: int, extra: Actions | None = None) -> str:
    verb, era, cell = Verb(moves.verb_of(move)), moves.era_of(move), moves.cell_of(move)
    match verb:
        case Verb.EXCHANGE:
            words = card_names(moves.cards_of(move).tolist())
        case Verb.END:
            discarded = card_names(moves.cards_of(move).tolist())
            words = ["discard", *discarded] if discarded else []
        case Verb.TRAVEL:
            words = [ERAS[era], ERAS[cell]]
        case Verb.BUILD | Verb.UPGRADE:
            words = [ERAS[era], TILES[moves.kind_of(move)][moves.size_of(move)], cell_name(cell)]
        case Verb.DEMOLISH:
            words = [ERAS[era], cell_name(cell)]
        case Verb.PAY:
            words = [KINDS[cell]]
        case Verb.EVICT:
            words = [player_name(cell)]
        case Verb.SWAP:
            words = [KINDS[moves.kind_of(move)], "for", *card_names(moves.given_of(move).tolist())]
        case Verb.USE if extra:
            return extra.write(cell)
        case _:
            words = [cell_name(cell)]
    return " ".join([verb.name.lower(), *words])


def card_names(cards: list[int]) -> list[str]:
    """A number of cards per kind, spelled out."""
    return [kind for kind, number in zip(KINDS, cards, strict=True) for _ in range(number)]
