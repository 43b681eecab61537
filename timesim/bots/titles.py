"""The bots' plain names and meanings, for boards, reports and the dashboard."""

from timesim.bots.base import Bot
from timesim.bots.registry import kind
from timesim.language import translated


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
    if (found := kind(word)) is None:
        return name
    return f"{translated(found.title)} {bracket}{settings}".rstrip()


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
    found = kind((bot if isinstance(bot, str) else bot.name).partition("(")[0])
    return translated(found.meaning) if found else ""
