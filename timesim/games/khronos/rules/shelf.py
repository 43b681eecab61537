"""Ready-made house rules for Khronos."""

from timesim.engine.formulas.settings import HouseRule
from timesim.language import sayable

_KEEPS = "owns('might', 'keep')"

SHELF = {
    "income_cap": HouseRule(
        sayable("An era's income is capped"),
        {"income": "min(usual, cap)"},
        constants={"cap": 10},
    ),
    "river_discount": HouseRule(
        sayable("Building by the river is cheaper"),
        {"card_cost": "usual - discount * beside('river')"},
        constants={"discount": 1},
    ),
    "trailing_card": HouseRule(
        sayable("The trailing player draws more cards"),
        {"hand_size": "usual + extra_cards * trailing"},
        constants={"extra_cards": 1},
    ),
    "trailing_travels_free": HouseRule(
        sayable("The trailing player travels free"), {"travel_cost": "0 if trailing else usual"}
    ),
    "rotating_start": HouseRule(
        sayable("The start player moves on each round"),
        {"first_player": "(round - seat) % players == 0"},
    ),
    "poorest_starts": HouseRule(
        sayable("The poorest player starts the round"), {"first_player": "-score"}
    ),
    "open_riverbank": HouseRule(
        sayable("No military building stands by the river"),
        forbid="kind == 'military' and beside('river')",
    ),
    "restoration_grant": HouseRule(
        sayable("Restoring earns coins"),
        {"bonus": "usual + grant * (action == 'restore')"},
        constants={"grant": 2},
    ),
    "city_prize": HouseRule(
        sayable("Each city in Reason with your cube pays at the end"),
        {"final_bonus": "usual + prize * owns('reason', 'city')"},
        constants={"prize": 5},
    ),
    "race": HouseRule(
        sayable("A race to a score"), {"ends": "usual or score >= goal"}, constants={"goal": 35}
    ),
    "most_keeps": HouseRule(
        sayable("Most keeps in Might win a prize"),
        {"final_bonus": f"usual + majority * ({_KEEPS} > max_others({_KEEPS}))"},
        constants={"majority": 6},
    ),
    "buy_card": HouseRule(
        sayable("Once in a turn, a card may be bought"),
        constants={"card_price": 1},
        action={"coins": "-card_price", "cards": 1},
        button=sayable("Buy a card"),
    ),
    "later_seat_wins_ties": HouseRule(sayable("The later seat wins a tie"), {"tie_break": "seat"}),
}
