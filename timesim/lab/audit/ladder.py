"""Which bots an audit can trust: they play each other, and a second one checks the first."""

from collections.abc import Iterator
from functools import cached_property

from timesim.bots import stored
from timesim.engine.contract import Json
from timesim.lab.audit.evidence import BOTS, USUAL, BotGames, Evidence, Values
from timesim.lab.audit.findings import in_hundred
from timesim.lab.outline import Level
from timesim.lab.run.challenge import Challenge
from timesim.lab.run.jobs import Job
from timesim.language import say

#: A better bot, and the one that it challenges.
Step = tuple[str, str]
_SECONDS, _DEALS, _SEARCHED_DEALS = 14, (8, 100), (8, 32)
#: A bot that has won this part of the games beyond its fair share wins nearly every game.
_NEARLY_ALL = 0.8
_AFFORDABLE = 100, 40  # so many games of a second bot, in so many seconds
_TELLING = 16  # deals: with fewer, a step is not worth playing


class Ladder:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.main = evidence, evidence.main
        self.fair = 1 / evidence.match.engine.players
        self.slight, self.large = evidence.asked["thresholds"]["seats"]

    def wins(self, step: Step) -> Values | None:
        """The better bot's share of the win, if the two have met."""
        return self.evidence.games(step[1]).values(f"against-{step[0]}", "won ")

    def pays(self, step: Step) -> Level:
        """`fine` if the better bot clearly gains wins, and `warning` if it gains hardly any."""
        if (wins := self.wins(step)) is None:
            return "unknown"
        gain = wins.rate().scaled(1, self.fair)
        if gain.estimate >= self.slight and gain.low > 0:
            return "fine"
        return "warning" if gain.high < 2 * self.slight else "unknown"

    def jobs(self, step: Step, is_open: bool | None = None) -> Iterator[tuple[str, Job]]:
        """The next look at a step. By default it is open until it is clear whether it `pays`."""
        strong, table = step[0], self.evidence.games(step[1])
        deals = _SEARCHED_DEALS if strong in ("search", "expert") else _DEALS
        look = table.look(f"against-{strong}", _SECONDS, deals, table.cost(strong), 1, True)
        if look and (self.pays(step) == "unknown" if is_open is None else is_open):
            sized: Json = {"first": look.done, "seconds_a_game": look.seconds_a_game}
            challenger = {"": self.evidence.bot(strong)}
            yield look.job, Challenge(table.match, look.games, challenger, **sized)

    def can_afford(self, step: Step) -> bool:
        """Whether a step with a searching bot gets enough deals to tell anything."""
        cost = self.evidence.games(step[1]).cost(step[0])
        seconds = _SECONDS * max(self.evidence.asked["effort"], 1)
        # The audit before a proof has seen whether the bots can play the game.
        is_wanted = (
            cost.batch + _TELLING * cost.game <= seconds and "proof" not in self.evidence.asked
        )
        return self.wins(step) is not None or bool(is_wanted)

    @cached_property
    def _above(self) -> str:
        """The next bot up from the main one, if there is one to ask."""
        evidence = self.evidence
        if evidence.learns:
            known = evidence.solved is not None or stored.is_shipped(evidence.match.engine.variant)
            has_one = self.main.key == "learned" and not known
            return "expert" * (has_one and self.can_afford(("expert", "learned")))
        if evidence.solved is not None:
            return "perfect"
        above = "learned" if evidence.has_shipped_weights or evidence.trains else "search"
        return above * (above != self.main.key)

    @property
    def steps(self) -> list[Step]:
        """Those that tell whether the main bot can play."""
        if self.evidence.screening:
            return []
        below = self.evidence.learns and self.evidence.solved is None
        return [(self.main.key, "greedy")] * below + [(self._above, self.main.key)] * bool(
            self._above
        )

    def _gain(self, step: Step) -> tuple[float, float, float]:
        wins = self.wins(step)
        return wins.rate().scaled(1, self.fair) if wins else (0.0, -1.0, 1.0)

    @cached_property
    def is_outclassed(self) -> bool:
        """Whether the next bot up wins nearly every game against the main one."""
        if not self._above:
            return False
        gain, low, _ = self._gain((self._above, self.main.key))
        return gain >= _NEARLY_ALL * (1 - self.fair) and low > self.large

    @cached_property
    def second(self) -> BotGames | None:
        """The bot that checks the main one: a better one if that can be had. None until then."""
        if self.evidence.screening:
            return None
        games = self.evidence.games
        for key in BOTS:
            if key != self.main.key and games(key).has(USUAL):
                return games(key)
        if any(self.wins(step) is None for step in self.steps):
            return None
        if self._above != "expert":
            return games(self._above or "greedy")
        gain, low, _ = self._gain(("expert", self.main.key))
        cost, (count, seconds) = games("expert").cost(), _AFFORDABLE
        affordable = cost.batch + count * cost.game <= seconds * self.evidence.asked["effort"]
        better = gain >= self.large and low > self.slight
        return games("expert" if self.is_outclassed or (better and affordable) else "greedy")

    @cached_property
    def second_is_better(self) -> bool:
        """Shipped weights may play worse than `greedy` under rules that they have not met."""
        if self.second is None or self.second.key != self._above:
            return False
        return self._above == "perfect" or self._gain((self._above, self.main.key))[0] >= 0

    @property
    def second_can_play(self) -> bool:
        """A search only looks a little further than the bot that it beats."""
        return self.second_is_better and self._above in ("learned", "perfect")

    def doubt(self) -> str:
        """Why the main bot's figures may tell of the bot and not of the game, if they may."""
        for step in self.steps:
            gain, _, high = self._gain(step)
            loses = step[0] == self.main.key and gain <= -self.large and high < -self.slight
            if (wins := self.wins(step)) and (
                loses or (step[0] == self._above and self.is_outclassed)
            ):
                strong, weak = (self.evidence.games(key).title for key in step)
                return say(
                    "The bot {strong} wins {rate} games in 100 against {weak} ({low} to {high}).",
                    strong=strong,
                    weak=weak,
                    **in_hundred(wins.rate()),
                )
        return ""
