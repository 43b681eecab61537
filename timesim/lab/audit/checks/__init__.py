"""The seven checks of an audit. Each plans its own games, judges them, and puts that into words."""

from timesim.lab.audit.checks.base import Check
from timesim.lab.audit.checks.cards import Cards
from timesim.lab.audit.checks.dominant import Dominant
from timesim.lab.audit.checks.luck import Luck
from timesim.lab.audit.checks.runaway import Runaway
from timesim.lab.audit.checks.seats import Seats
from timesim.lab.audit.checks.skill import Skill
from timesim.lab.audit.checks.unused import Unused

__all__ = ["CHECKS", "Check"]

_IN_ORDER: tuple[type[Check], ...] = (Seats, Skill, Luck, Dominant, Unused, Runaway, Cards)
CHECKS = {check.name: check for check in _IN_ORDER}
