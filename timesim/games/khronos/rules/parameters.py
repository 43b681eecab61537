"""Every parameter of Khronos, with its meaning and the source of its default."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from timesim.engine.parameters import EXACT, Model, between, parameter
from timesim.errors import shown, suggest
from timesim.games.khronos.grid.maps import read_map
from timesim.games.khronos.terms import MAX_HAND
from timesim.language import say
from timesim.language.english import folded

MAX_ROUNDS = 1000
MAX_AMOUNT = 1_000_000
MAX_VALUE = 100
VALLEY = (Path(__file__).parents[1] / "data/valley.txt").read_text(encoding="utf-8")
DECK_PRESETS = {"second edition": {"military": 18, "religious": 18, "civil": 19}}


def _rising(values: tuple[int, int, int]) -> tuple[int, int, int]:
    if not values[0] < values[1] < values[2]:
        raise ValueError(f"must rise strictly with size, not {list(values)}.")
    return values


def _deck_preset(deck: Any) -> Any:
    if not isinstance(deck, str):
        return deck
    name = folded(deck).replace("_", " ")
    if name not in DECK_PRESETS:
        raise ValueError(f"{shown(deck)} is no preset. {suggest(deck, DECK_PRESETS)}")
    return DECK_PRESETS[name]


Amount = Annotated[int, between(0, MAX_AMOUNT)]
Value = Annotated[int, between(1, MAX_VALUE)]
Round = Annotated[int, between(1, MAX_ROUNDS)]
Surcharge = Annotated[int, between(0, MAX_VALUE)]
Switch = Annotated[bool, EXACT]
RisingValues = Annotated[tuple[Value, Value, Value], AfterValidator(_rising)]


class Values(Model):
    military: RisingValues = (1, 2, 4)
    religious: RisingValues = (1, 2, 4)
    civil: RisingValues = (1, 2, 3)


class Stock(Model):
    military: tuple[Amount, Amount, Amount] = (20, 24, 9)
    religious: tuple[Amount, Amount, Amount] = (20, 20, 9)
    civil: tuple[Amount, Amount, Amount] = (20, 24, 9)


class Deck(Model):
    military: Amount = 11
    religious: Amount = 11
    civil: Amount = 11


class Rules(Model):
    """The parameters of one game of Khronos."""

    map: Annotated[str, BeforeValidator(read_map)] = parameter(
        VALLEY, "published", "The terrain. Its size is published; the layout is our own."
    )
    map_file: None = parameter(None, "stated", "A text file to read `map` from.")
    values: Values = parameter(
        Values(), "assumed", "What a 1×1, a 2×2 and a 3×3 building cost and are worth."
    )
    stock: Stock = parameter(Stock(), "published", "Tiles by size, for all three boards together.")
    deck: Annotated[Deck, BeforeValidator(_deck_preset)] = parameter(
        Deck(), "published", 'Cards of each kind, or "second edition" for 18, 18 and 19.'
    )
    rounds: Round = parameter(
        7, "stated", "Rounds in a game. The `income_rounds` do not move with it."
    )
    income_rounds: Annotated[tuple[Round, ...], Field(max_length=MAX_ROUNDS)] = parameter(
        (4, 7), "stated", "The rounds in which income is paid."
    )
    start_coins: Amount = parameter(4, "published", "Coins that each player starts with.")
    cubes: Amount = parameter(25, "published", "Cubes that each player has.")
    hand_size: Annotated[int, between(0, MAX_HAND)] = parameter(
        4, "stated", "Cards in a full hand."
    )
    cards_per_pawn: Amount = parameter(2, "stated", "Cards that one pawn may play in a turn.")
    exchange_cost: Amount = parameter(2, "stated", "Coins to exchange cards.")
    travel_cost: Amount = parameter(1, "stated", "Coins to move a pawn to another era.")
    demolish_cost: Amount = parameter(1, "stated", "Coins to demolish, on top of the card.")
    build_reward: tuple[Amount, Amount] = parameter(
        (1, 2), "stated", "Coins for a 2×2 or 3×3 built in Might, and in Faith."
    )
    forest_cost: Surcharge | None = parameter(
        None, "stated", "Extra cards on forest. If not set: 1 with 2 or 3 players, else 0."
    )
    mountain_cost: Surcharge | None = parameter(
        None,
        "stated",
        "Extra cards on mountain. If not set: 2 with 2 or 3 players, 1 with 4, 0 with 5.",
    )
    restore_cubes: tuple[Value, Value] = parameter(
        (1, 2), "stated", "Cubes that restore a 2×2 ruin, and a 3×3."
    )
    control: Literal["largest_building", "total_power"] = parameter(
        "largest_building",
        "disputed",
        'Who controls a domain in Might and Faith: the owner of its "largest_building" '
        '(Italian aid), or the player with most "total_power" (German aid).',
    )
    keep_cards: Switch = parameter(
        True,
        "disputed",
        "Unused cards may be kept (Italian aid). If false, all are discarded (German aid).",
    )
    income_timing: Literal["own_turn", "round_end"] = parameter(
        "own_turn",
        "disputed",
        'Players collect at the end of their "own_turn", or all together at the "round_end".',
    )
    blocked_shadow_reaches_reason: Switch = parameter(
        True, "disputed", "A shadow that is blocked in Faith is still tried in Reason (German aid)."
    )
    dominion_in_reason: Switch = parameter(
        True, "disputed", "A ruin may not join two domains in Reason."
    )
    ruin_values: tuple[Amount, Amount] = parameter(
        (0, 0), "assumed", "What a 2×2 and a 3×3 ruin count for income."
    )

    def remarks(self) -> list[str]:
        if not self.income_rounds or self.rounds in self.income_rounds:
            return []
        return [
            say(
                "The last round, {round}, pays no income, since it is not among income_rounds.",
                round=self.rounds,
            )
        ]

    def surcharges(self, players: int) -> dict[str, int]:
        """Extra cards by terrain sign."""
        forest, mountain = {4: (0, 1), 5: (0, 0)}.get(players, (1, 2))
        return {
            "f": forest if self.forest_cost is None else self.forest_cost,
            "m": mountain if self.mountain_cost is None else self.mountain_cost,
        }
