"""Ready-made house rules for Trekking Through History."""

from timesim.engine.formulas.settings import HouseRule
from timesim.language import sayable

SHELF = {
    "time_jump": HouseRule(
        sayable("Once in a game, a trek may go back in time"),
        {"continues": "usual or jumps < free_jumps"},
        counters={"jumps": "jumps + (not in_order)"},
        constants={"free_jumps": 1},
    ),
    "trailing_hurries": HouseRule(
        sayable("Cards cost the trailing player fewer hours"),
        {"hours": "usual - saved_hours * trailing"},
        constants={"saved_hours": 1},
    ),
    "later_seats_lead": HouseRule(
        sayable("Later seats start with points"),
        {"start_points": "usual + head_start * (seat > 1)"},
        constants={"head_start": 1},
    ),
    "rising_punctuality": HouseRule(
        sayable("Punctuality pays more each day"),
        {"punctuality": "usual + daily_rise * (day - 1)"},
        constants={"daily_rise": 1},
    ),
    "display_only": HouseRule(sayable("Nobody takes from the deck"), forbid="source == 'deck'"),
    "few_ancestors": HouseRule(
        sayable("Each player may visit only a few ancestors"),
        forbid="source == 'ancestor' and visits >= most_visits",
        counters={"visits": "visits + (source == 'ancestor')"},
        constants={"most_visits": 2},
    ),
    "race": HouseRule(
        sayable("A race to a score"), {"ends": "usual or score >= goal"}, constants={"goal": 60}
    ),
    "most_crystals": HouseRule(
        sayable("Most crystals win a prize"),
        {"final_bonus": "usual + majority * (crystals > max_others(crystals))"},
        constants={"majority": 5},
    ),
    "sell_crystal": HouseRule(
        sayable("Once in a turn, a crystal may be sold"),
        constants={"crystal_price": 2},
        action={"crystals": -1, "points": "crystal_price"},
        button=sayable("Sell a crystal"),
    ),
}
