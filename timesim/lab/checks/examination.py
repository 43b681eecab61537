"""All checks of one variant: what they want played next, and what they have found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count

from timesim.bots.solver import solve
from timesim.engine.contract import Json
from timesim.lab.audit import restrictions
from timesim.lab.audit.evidence import USUAL, BotGames, Evidence
from timesim.lab.audit.findings import Finding, worst_first
from timesim.lab.audit.ladder import Ladder
from timesim.lab.audit.usual_games import Measure, UsualGames
from timesim.lab.checks.base import Check, Jobs
from timesim.lab.checks.registry import CAUSES_FIRST, CHECKS
from timesim.lab.run.chance_and_secrets import has_chance, is_open
from timesim.lab.run.match import Match
from timesim.lab.run.runner import Runner

_SECONDS, _GAMES = 70, (100, 1000)  # of the usual games
_ROUNDS = 6  # that an audit usually takes


def facts(match: Match) -> Json:
    """What can be known of a variant before any bot plays it."""
    engine = match.engine
    engine.check()
    found: Json = {"repeats": not has_chance(engine), "forbidden": restrictions.forbidden(engine)}
    if found["repeats"] and engine.players == 2:
        solution = solve(engine)
        found |= {"solved": solution.result, "positions": solution.positions} if solution else {}
        found["open"] = bool(solution) or is_open(engine)
    return found


def measures(names: list[str]) -> list[type[Measure]]:
    return list(dict.fromkeys(measure for name in names for measure in CHECKS[name].measures))


def examine(
    variants: Sequence[Evidence],
    runner: Runner,
    share: float = 1.0,
    tell: Callable[[list["Examination"]], object] | None = None,
) -> list["Examination"]:
    """Play until no check wants more games. That is `share` of what the study has left to do.

    The games go into each one's `parts`, and not what a folder has beyond them: those must not
    change what a round asks for.
    """
    for number in count():
        found = [Examination(replace(each)) for each in variants]
        wanted = [(each, *job) for each in found for job in each.jobs()]
        if not (
            jobs := {name: job for each, name, job in wanted if name not in each.evidence.parts}
        ):
            break
        if tell:
            tell(found)
        step = share / max(_ROUNDS - number, 2)
        played, share = runner.play(jobs, step), (share - step) / (1 - step)
        for each, name, _ in wanted:
            if name in played:
                each.evidence.parts[name] = [played[name]]
    runner.advance(share)
    return found


class Examination:
    """As the games stand now, and in the spoken language."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.ladder = evidence, Ladder(evidence)
        self.checks = [
            CHECKS[name](evidence.main, self.ladder) for name in evidence.asked["checks"]
        ]
        signs = (check.sign_of_bad_play() for check in self.checks)
        #: Why the main bot cannot be trusted, if it cannot.
        self.doubt = self.ladder.doubt() or next(filter(None, signs), "")
        for check in self.checks:
            check.doubt = self.doubt

    @cached_property
    def findings(self) -> list[Finding]:
        found = (finding for check in self.checks for finding in check.reported())
        return worst_first(found, CAUSES_FIRST)

    @cached_property
    def answers(self) -> list[Finding]:
        """One for each check that has findings, worst first."""
        return worst_first((c.answer for c in self.checks if c.findings), CAUSES_FIRST)

    def jobs(self) -> Jobs:
        """The next round of games. It follows from those so far alone, so a run can be resumed."""
        main, second = self.evidence.main, self.ladder.second
        if not main.has(USUAL):
            yield from self._usual(main)
            return
        for step in self.ladder.steps:
            if self.ladder.wins(step) is None:
                yield from self.ladder.jobs(step)
        able = [check for check in self.checks if not check.obstacle()]
        if any(check.wants_usual_games() for check in able) and (more := [*self._usual(main)]):
            yield from more  # first, since other experiments start from them
            return
        settled = []
        for check in able:
            yield from (own := [*check.jobs()])
            # The second bot waits until it is clear what it should try again.
            if check.again and not own:
                settled.append(check.again)
        if second and not second.has(USUAL):
            yield from self._usual(second)
        elif second:
            yield from (job for check in settled if not check.obstacle() for job in check.jobs())
            if any(map(self._needs_second, settled)):
                yield from self._usual(second)

    def settled(self) -> list[Finding]:
        """The answers that no further games will change."""
        main, second = self.evidence.main, self.ladder.second
        if not (second and second.has(USUAL)):
            return []
        has_more = any(self._usual(main))
        busy = {
            check.name
            for check in self.checks
            if not check.obstacle()
            and any(check.jobs())
            | (has_more and check.wants_usual_games())
            | bool(check.again and any(check.again.jobs()))
        }
        return [answer for answer in self.answers if answer.check not in busy]

    def _needs_second(self, again: Check) -> bool:
        """Whether more usual games of a better bot could overturn a finding."""
        assert again.first
        if not (self.ladder.second_is_better and again.wants_usual_games()):
            return False
        return bool(self.doubt) or any(each.is_fault for each in again.first.own)

    @property
    def _measured(self) -> list[str]:
        """A fix adds checks later on, which use the same usual games."""
        asked = self.evidence.asked
        return list(asked.get("measured") or asked["checks"])

    def _usual(self, games: BotGames) -> Iterator[tuple[str, UsualGames]]:
        if look := games.look(USUAL, _SECONDS, _GAMES):
            wanted, each = measures(self._measured), look.seconds_a_game
            yield (
                look.job,
                UsualGames(games.match, look.games, wanted, first=look.done, seconds_a_game=each),
            )
