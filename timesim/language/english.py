"""Players' names, and small helpers for messages that stay in English."""

import re
from collections.abc import Iterable


def player_name(player: int) -> str:
    return f"p{player + 1}"


def player_names(players: int) -> list[str]:
    return [player_name(player) for player in range(players)]


def counted(number: int, noun: str) -> str:
    """'1 coin', '2 coins'."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def joined(items: Iterable[str]) -> str:
    """'a, b and c'."""
    *rest, last = items
    return f"{', '.join(rest)} and {last}" if rest else last


def folded(name: str) -> str:
    """A name as the code spells it: 'Start coins' and 'start-coins' are start_coins."""
    return re.sub(r"[\s-]+", "_", name.strip().lower())
