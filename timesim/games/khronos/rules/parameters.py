"""Every parameter of Khronos, with its meaning and the source of its default."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from timesim.engine.formulas.arithmetic import SAFE
from timesim.engine.formulas.names import Sight
from timesim.engine.formulas.settings import MAX_GAIN, RANKING, HouseRules, Setting, Takes
from timesim.engine.parameters import EXACT, Model, between, parameter
from timesim.errors import not_known
from timesim.games.khronos.grid.maps import read_map
from timesim.games.khronos.rules.shelf import SHELF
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
        raise ValueError(say("must rise strictly with size, not {it}.", it=list(values)))
    return values


def _deck_preset(deck: Any) -> Any:
    if not isinstance(deck, str):
        return deck
    name = folded(deck).replace("_", " ")
    if name not in DECK_PRESETS:
        raise ValueError(not_known(deck, DECK_PRESETS))
    return DECK_PRESETS[name]


Amount = Annotated[int, between(0, MAX_AMOUNT)]
Price = Annotated[Setting, Takes(0, MAX_AMOUNT, reach=(0, SAFE))]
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


class Rules(HouseRules):
    """The parameters of one game of Khronos."""

    SHELF: ClassVar = SHELF
    NEWER: ClassVar = (*HouseRules.NEWER, "holdem")

    map: Annotated[str, BeforeValidator(read_map)] = parameter(
        VALLEY, "published", "The terrain. Its size is published; the layout is our own.", "Map"
    )
    map_file: None = parameter(None, "stated", "A text file to read `map` from.", "Map file")
    values: Values = parameter(
        Values(),
        "assumed",
        "What a 1×1, a 2×2 and a 3×3 building cost and are worth. The keep's 2 is published; "
        "the 3×3 values are assumed.",
        "Values of buildings",
    )
    stock: Stock = parameter(
        Stock(), "published", "Tiles by size, for all three boards together.", "Tiles in stock"
    )
    deck: Annotated[Deck, BeforeValidator(_deck_preset)] = parameter(
        Deck(),
        "published",
        "Cards of each kind. The second edition has 18, 18 and 19.",
        "Cards in the deck",
    )
    rounds: Round = parameter(
        7, "stated", "Rounds in a game. The `income_rounds` do not move with it.", "Rounds"
    )
    income_rounds: Annotated[tuple[Round, ...], Field(max_length=MAX_ROUNDS)] = parameter(
        (4, 7), "stated", "The rounds in which income is paid.", "Income rounds"
    )
    start_coins: Annotated[Setting, Takes(0, MAX_AMOUNT, Sight.START)] = parameter(
        4, "published", "Coins that each player starts with.", "Starting coins"
    )
    cubes: Amount = parameter(25, "published", "Cubes that each player has.", "Cubes a player")
    hand_size: Annotated[Setting, Takes(0, MAX_HAND, Sight.POSITION)] = parameter(
        4, "stated", "Cards in a full hand.", "Hand size"
    )
    cards_per_pawn: Amount = parameter(
        2, "stated", "Cards that one pawn may play in a turn.", "Cards a pawn"
    )
    exchange_cost: Price = parameter(
        2, "stated", "Coins to exchange cards.", "Price of an exchange"
    )
    travel_cost: Price = parameter(
        1, "stated", "Coins to move a pawn to another era.", "Price of a journey"
    )
    demolish_cost: Price = parameter(
        1, "stated", "Coins to demolish, on top of the card.", "Price of a demolition"
    )
    card_cost: Annotated[Setting, Takes(1, MAX_VALUE)] = parameter(
        "usual",
        "stated",
        "Cards of its kind that a build or an upgrade costs. Usually, the value that it adds.",
        "Cards for a building",
    )
    income: Annotated[Setting, Takes(0, MAX_GAIN, Sight.POSITION, also=("era",))] = parameter(
        "usual",
        "stated",
        "Coins from one era where a pawn stands. Usually, what the player's domains there pay.",
        "Income of an era",
    )
    first_player: Annotated[Setting, RANKING] = parameter(
        0,
        "published",
        "The player with the highest value starts a round; among equals, the lowest seat.",
        "Start player",
    )
    build_reward: tuple[Amount, Amount] = parameter(
        (1, 2),
        "stated",
        "Coins for a 2×2 or 3×3 built in Might, and in Faith.",
        "Reward for building",
    )
    forest_cost: Surcharge | None = parameter(
        None,
        "stated",
        "Extra cards on forest. If not set: 1 with 2 or 3 players, else 0.",
        "Surcharge on forest",
    )
    mountain_cost: Surcharge | None = parameter(
        None,
        "stated",
        "Extra cards on mountain. If not set: 2 with 2 or 3 players, 1 with 4, 0 with 5.",
        "Surcharge on mountain",
    )
    restore_cubes: tuple[Value, Value] = parameter(
        (1, 2), "stated", "Cubes that restore a 2×2 ruin, and a 3×3.", "Cubes to restore"
    )
    control: Literal["largest_building", "total_power"] = parameter(
        "largest_building",
        "published",
        "Who controls a domain in Might and Faith: the owner of its largest building "
        "(Italian aid), or the player with most total power (German aid).",
        "Control of a domain",
    )
    keep_cards: Switch = parameter(
        True,
        "published",
        "Unused cards may be kept (Italian aid). Otherwise all are discarded (German aid).",
        "Keeping cards",
    )
    holdem: Switch = parameter(
        False,
        "published",
        "Three cards lie open. A turn may begin by swapping cards from the hand for them.",
        "Hold'em",
    )
    income_timing: Literal["own_turn", "round_end"] = parameter(
        "own_turn",
        "published",
        "Players collect at the end of their own turn, or all together at the round's end.",
        "When income is paid",
    )
    blocked_shadow_reaches_reason: Switch = parameter(
        True,
        "disputed",
        "A shadow that is blocked in Faith is still tried in Reason (German aid).",
        "Blocked shadows reach Reason",
    )
    dominion_in_reason: Switch = parameter(
        True, "disputed", "A ruin may not join two domains in Reason.", "Dominion in Reason"
    )
    ruin_values: tuple[Amount, Amount] = parameter(
        (0, 0), "assumed", "What a 2×2 and a 3×3 ruin count for income.", "Values of ruins"
    )

    def remarks(self) -> list[str]:
        if not self.income_rounds or self.rounds in self.income_rounds:
            return super().remarks()
        text = say(
            "The last round, {round}, pays no income, since it is not among income_rounds.",
            round=self.rounds,
        )
        if min(self.income_rounds) > self.rounds:
            text += " " + say("No income is ever paid.")
        return [text, *super().remarks()]

    def surcharges(self, players: int) -> dict[str, int]:
        """Extra cards by terrain sign."""
        forest, mountain = {4: (0, 1), 5: (0, 0)}.get(players, (1, 2))
        return {
            "f": forest if self.forest_cost is None else self.forest_cost,
            "m": mountain if self.mountain_cost is None else self.mountain_cost,
        }
