"""The bots' plain names and meanings, for boards, reports and the dashboard."""

from timesim.bots.base import Bot
from timesim.language import sayable, translated

_WORDS = {
    "random": (sayable("Random"), sayable("Picks any legal move, each with the same chance.")),
    "greedy": (sayable("Greedy"), sayable("Takes what looks best right now, like a beginner.")),
    "search": (sayable("Planner"), sayable("Plays its best moves out before it chooses one.")),
    "learned": (sayable("Self-taught"), sayable("Has learned the game by playing against itself.")),
    "expert": (sayable("Expert"), sayable("Has learned the game, and also plans ahead.")),
    "easy": (sayable("Easy"), sayable("An opponent for a first game. It often slips.")),
    "medium": (sayable("Medium"), sayable("An opponent for someone who knows the rules.")),
    "hard": (sayable("Hard"), sayable("An opponent for a practised player.")),
    # The styles of `greedy`.
    "warlord": (sayable("Warlord"), sayable("Greedy, and keen on Might and on hurting others.")),
    "bishop": (sayable("Bishop"), sayable("Greedy, and keen on Faith.")),
    "restorer": (sayable("Restorer"), sayable("Greedy, and keen on Reason.")),
    "long_treks": (sayable("Long-distance trekker"), sayable("Greedy, and keen on long treks.")),
    "itinerary_filler": (
        sayable("Itinerary filler"),
        sayable("Greedy, and keen on filling its itinerary."),
    ),
    "punctual": (
        sayable("Timekeeper"),
        sayable("Greedy, and keen on ending each day on the dot."),
    ),
}


def title(bot: Bot | str) -> str:
    """A bot's plain name in the spoken language. One that is not ours keeps its own name.

    Parameters
    ----------
    bot
        A bot, or its name. Settings in brackets, as `Bot.name` has them, are kept.

    Examples
    --------
    >>> title("search(budget=200)")
    'Planner (budget=200)'
    """
    name = bot if isinstance(bot, str) else bot.name
    word, bracket, settings = name.partition("(")
    if word not in _WORDS:
        return name
    return f"{translated(_WORDS[word][0])} {bracket}{settings}".rstrip()


def meaning(bot: Bot | str) -> str:
    """One sentence on how a bot plays, in the spoken language. Empty for one that is not ours.

    Parameters
    ----------
    bot
        A bot, or its name.

    Examples
    --------
    >>> meaning("bishop")
    'Greedy, and keen on Faith.'
    """
    word = (bot if isinstance(bot, str) else bot.name).partition("(")[0]
    return translated(_WORDS[word][1]) if word in _WORDS else ""
