"""The search for a change that mends one finding: screening, and then the proofs of the best."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from math import inf

import numpy as np

from timesim.bots.base import Bot
from timesim.bots.learned import Learned, learners
from timesim.engine.chance import MAX_SEED
from timesim.engine.contract import Json
from timesim.engine.variant import Variant
from timesim.errors import InputError
from timesim.lab import rule_changes
from timesim.lab.audit.evidence import LOOKS, USUAL, Evidence
from timesim.lab.audit.findings import WARNING, Finding
from timesim.lab.checks.base import Check
from timesim.lab.checks.examination import Examination, examine, facts
from timesim.lab.fixing import halving, patterns
from timesim.lab.fixing.halving import Candidate, Stage
from timesim.lab.fixing.knobs import Knob
from timesim.lab.fixing.proof import Proof, asking
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import vocabulary
from timesim.lab.run.runner import Runner
from timesim.lab.vocabulary import steps

MOST_FIXES = 3
_STAGES = Stage(6, 2, refinements=3, leaders=4), Stage(4, 2, refinements=2), Stage(4, 1)
_GROWTH = 1, 3, 5  # of the games, by stage
_SECONDS, _GAMES = 0.2, (180, 400)  # of one candidate in the first stage
#: These cost little more than the usual games, so the last stage minds their faults too.
_SIDE_CHECKS = ("seats", "dominant", "unused", "runaway", "endings")
_LEAST_EFFORT = 0.2  # with less, the screening would be by lot
_CHEAP = 0.008  # seconds a game
_SIZE = 0.15  # what a step in a change's size weighs against its miss
_CLEARLY = 0.1
_PROOFS = 4, 2  # of single changes, and of pairs
_PAIRED = 4  # the best single changes


@dataclass
class Tried:
    """One candidate, and the most that is known of it."""

    candidate: Candidate
    variant: Variant
    stage: int = -1
    miss: float = inf
    score: float = inf
    #: Whether its screening showed another fault. That adds 1 to its score.
    harm: bool = False
    #: Of its last screening: the finding, and a hash of how the games went.
    finding: Finding | None = None
    games: int = 0
    proof: Proof | None = None

    @property
    def hope(self) -> float:
        """Its miss, if its screening was rather unlucky."""
        estimate, low, _ = self.finding.severity if self.finding else (0, 0, 0)
        return float(self.miss - max((estimate - low) * 0.6, _CLEARLY))


@dataclass
class Search:
    #: It asks for the checks that a fix must not harm.
    before: Evidence
    target: Finding
    runner: Runner
    keep: Sequence[str] = ()
    strict: bool = True
    #: Is called whenever more is known.
    on_news: Callable[[], object] = lambda: None
    knobs: dict[str, Knob] = field(default_factory=dict)
    tried: dict[Candidate, Tried] = field(default_factory=dict)
    proofs: list[Tried] = field(default_factory=list)
    _faults: set[tuple[str, str]] = field(default_factory=set)  # that the game has anyway
    _as_it_is: float = inf  # a change that misses by less than this helps

    def run(self, check: Check, own: Iterable[Knob] = ()) -> None:
        """Single changes first. If none of them will do, further ones and pairs."""
        first, later = patterns.attempts(check, self.target)
        self._faults = {each.key[:2] for each in check.own if each.is_fault}
        self.prove(self._screened(self.add([*own, *first])), _PROOFS[0])
        if not self.fixes:
            helping = (t for t in self.tried.values() if t.stage > 0 and t.miss < self._as_it_is)
            ranked = [t.candidate for t in sorted(helping, key=lambda t: (-t.stage, t.score))]
            best = halving.best(ranked, Stage(_PAIRED, 1))
            pairs = [one + other for one, other in combinations(best, 2)]
            alive = self._screened([*pairs, *self.add(later)])
            # With the amounts that a pair has come to, one of the two may do alone.
            if halves := [(half,) for each in alive if each[1:] for half in each]:
                alive = self._screened([*halves, *alive], len(_STAGES) - 1)
            self.prove(alive, _PROOFS[1])

    @property
    def fixes(self) -> list[Tried]:
        return [each for each in self.proofs if each.proof and each.proof.confirmed]

    def add(self, knobs: Iterable[Knob]) -> list[Candidate]:
        """Their first candidates."""
        new = [knob for knob in knobs if self.knobs.setdefault(knob.name, knob) is knob]
        return [((knob.name, amount),) for knob in new for amount in knob.first]

    def sentence(self, candidate: Candidate) -> str:
        return " ".join(self.knobs[name].sentence(amount) for name, amount in candidate)

    def _size(self, candidate: Candidate) -> float:
        return sum(self.knobs[name].size(n) + 1 for name, n in candidate) - 1

    def _get(self, candidate: Candidate) -> Tried | None:
        """None if it is refused, touches what is to be kept, or equals a smaller one."""
        if candidate in self.tried:
            return self.tried[candidate]
        variant = base = self.before.match.engine.variant
        touched: set[str] = set()
        try:
            for name, amount in candidate:
                changed = variant.changed(self.knobs[name].change(variant, amount))
                paths = _touched(variant, changed)
                if not paths or touched & paths:
                    return None
                variant, touched = changed, touched | paths
            variant.engine()
        except InputError:
            return None
        kept = any(_overlap(path, other) for path in touched for other in self.keep)
        if kept or not set(variant.rules.remarks()) <= set(base.rules.remarks()):
            return None
        for other in self.tried.values():
            if other.variant == variant and self._size(other.candidate) <= self._size(candidate):
                return None
        return self.tried.setdefault(candidate, Tried(candidate, variant))

    def _seed(self, step: int) -> int:
        return (self.before.match.seed + step) % (MAX_SEED + 1)

    # Screening.

    def _screened(self, first: list[Candidate], start: int = 0) -> list[Candidate]:
        """The promising ones after the stages from `start` on, the best first."""
        amounts = {name: range(1, knob.most + 1) for name, knob in self.knobs.items()}
        smallest_first = sorted(first, key=self._size)
        alive = halving.search(
            smallest_first, amounts, _STAGES[start:], lambda new, n: self._scores(new, start + n)
        )
        return [each for each in alive if self.tried[each].hope < min(WARNING, self._as_it_is)]

    def _cheap_bot(self) -> tuple[Bot, float]:
        """One that finds the fault and needs no training; and the games that it gets at first."""
        games = self.target.bot or self.before.main
        views = filter(None, (self.target, self.target.second))
        sees_it = any(each.is_fault and each.bot and each.bot.key == "greedy" for each in views)
        # Weights for other rules may go on making a choice that no longer pays.
        if sees_it and (self.target.facet or games.cost().game > _CHEAP):
            games = self.before.games("greedy")
        bot, cost = games.match.bots[0], games.cost()
        if games.key in ("learned", "expert") and self.before.solved is None:
            self.runner.prepare(learned := self.before.games("learned").match)
            bot = Learned(next(learners(learned.bots)).weights_for(learned.engine.variant))
        count = np.clip(max(cost.batch, _SECONDS) / cost.game, *_GAMES)
        count /= 1 if self.target.check == "seats" else 3  # a seat's edge is slight
        count *= max(self.before.asked["effort"], _LEAST_EFFORT)
        # A cheap game need not be screened on so few games that luck would choose.
        return bot, max(count, min(_SECONDS / 2 / cost.game, _GAMES[0] / 2))

    def _scores(self, candidates: list[Candidate], stage: int) -> dict[Candidate, float]:
        target, base = self.target, self.before.match.engine.variant
        (bot, games), is_last = self._cheap_bot(), stage == len(_STAGES) - 1
        size = int(games * _GROWTH[stage])
        checks = list(dict.fromkeys([target.check, *(_SIDE_CHECKS if is_last else ())]))
        if not (tried := [each for each in map(self._get, candidates) if each]):
            return dict.fromkeys(candidates, inf)

        def evidence(variant: Variant) -> Evidence:
            match = Match(variant.engine(), (bot,) * variant.players, self._seed(-1 - stage))
            asked = self.before.asked | {"checks": checks, "measured": checks}
            known = facts(match) if self.before.facts["repeats"] else self.before.facts
            prefix = f"screening{stage}-{variant.digest}"
            aim: Json = {"aim": target.subject, "facet": target.facet}
            return Evidence(match, asked, known, {}, prefix, screening=size, **aim)

        variants = [*[base] * is_last, *(each.variant for each in tried)]
        found = examine([*map(evidence, variants)], self.runner, 0.05)
        if is_last:
            unchanged = found.pop(0)
            self._faults |= {each.key[:2] for each in unchanged.findings if each.is_fault}
            self._as_it_is = unchanged.checks[0].miss(target.subject) - _CLEARLY
        for each, examination in zip(tried, found, strict=True):
            check = examination.checks[0]
            harm = any(f.is_fault and f.key[:2] not in self._faults for f in examination.findings)
            own = (f for f in check.own if f.subject == target.subject)
            each.stage, each.finding = (
                stage,
                min(own, key=lambda f: f.facet != target.facet, default=None),
            )
            each.miss, each.harm = check.miss(target.subject), harm
            each.score = max(each.miss, check.enough) + harm + _SIZE * self._size(each.candidate)
            each.games = hash(
                (stage, check.usual.winners.tobytes(), check.usual.decisions.tobytes(), each.miss)
            )
        self._drop_repeats(stage)
        self.on_news()
        repeats = {
            each: inf for each, own in self.tried.items() if own.stage == stage and own.score == inf
        }
        return (
            dict.fromkeys(candidates, inf)
            | {each.candidate: each.score for each in tried}
            | repeats
        )

    def _drop_repeats(self, stage: int) -> None:
        """Of changes that lead to the very same games, only the smallest is a fix of its own."""
        seen: dict[int, Tried] = {}
        for each in sorted(self.tried.values(), key=lambda each: self._size(each.candidate)):
            if each.stage == stage and seen.setdefault(each.games, each) is not each:
                each.score = inf

    # Proofs.

    def prove(self, candidates: list[Candidate], most: int) -> None:
        """In this order. One that fails is tried again, stronger or weaker."""
        waiting = list(candidates)
        while waiting and most and len(self.fixes) < MOST_FIXES:
            tried = self._get(waiting.pop(0))
            if tried is None or any(each.variant == tried.variant for each in self.proofs):
                continue
            most -= 1
            if tried.stage < 0:  # it was not screened
                tried.score = WARNING + _SIZE * self._size(tried.candidate)
            tried.proof = self._proof(tried.variant).play(self.runner, 1 / (most + 2))
            self.proofs.append(tried)
            self.on_news()
            if not tried.proof.confirmed:
                # While there is no fix, another amount is the best hope.
                place = len(waiting) if self.fixes or tried.proof.mends else 0
                waiting[place:place] = self._again(tried.candidate, tried.proof)

    def _proof(self, variant: Variant) -> Proof:
        """Each has deals of its own, since an earlier one may have led to it."""
        before, games = self.before, self.target.bot or self.before.main
        seed = self._seed(1 + len(self.proofs))
        match = replace(games.match, engine=variant.engine(), seed=seed)
        prefix = f"{before.prefix}-proof{len(self.proofs)}-{variant.digest}"
        after = Evidence(match, before.asked | {"proof": True}, facts(match), {}, prefix)
        return Proof(self.target, before, after, self.strict)

    def _again(self, candidate: Candidate, proof: Proof) -> list[Candidate]:
        *others, (name, amount) = candidate
        knob = self.knobs[name]
        if knob.corrected and not others and not proof.mends:
            return self.add(filter(None, [knob.corrected(amount, proof.after.main.usual)]))
        family = halving.family(candidate)
        own = [each for each in self.proofs if halving.family(each.candidate) == family]
        weak = [each.candidate[-1][1] for each in own if not self._overshoots(each)]
        strong = [each.candidate[-1][1] for each in own if self._overshoots(each)]
        if weak and strong:
            amount = (max(weak) + min(strong)) // 2
        else:  # a seat has a narrow range between too little and too much
            step = max(amount // 3, 1) if proof.check.stand_together or strong else amount
            amount = min(amount - step if strong else amount + step, knob.most)
        return [(*others, (name, amount))] * (amount > 0)

    def _overshoots(self, tried: Tried) -> bool:
        """Whether it has caused another fault, or the opposite one."""
        assert tried.proof
        now = tried.proof.finding
        return tried.proof.mends or bool(now and now.too_low != self.target.too_low)


def _touched(before: Variant, after: Variant) -> set[str]:
    """The paths that differ, and the parameters on which new house rules put a formula."""
    old, new = ({**each.rules.written(), "setup": each.setup.written()} for each in (before, after))
    paths = {path for path, _, _ in rule_changes.between(old, new)}
    if added := set(new.get("house_rules", ())) - set(old.get("house_rules", ())):
        shelf = vocabulary(before.engine()).shelf
        paths = paths - {"house_rules"} | {f"house_rules.{name}" for name in added}
        paths |= {parameter for name in added for parameter in shelf[name].formulas}
    return paths


def _overlap(path: str, other: str) -> bool:
    return all(a == b for a, b in zip(steps(path), steps(other), strict=False))


def handicap(examination: Examination, runner: Runner) -> Json | None:
    """An audit's search among start values alone, as `Seats` reads it. None if it has no cause.

    Without chance, a handicap would only tip one certain result into another.
    """
    evidence = examination.evidence
    seats = next((check for check in examination.checks if check.name == "seats"), None)
    if not (seats and seats.findings and seats.answer.is_fault) or evidence.facts.get("repeats"):
        return None
    # Seats that are even because the games are drawn are no gain.
    before = asking(evidence, ["seats", "endings"])
    before = replace(before, asked=before.asked | {"measured": evidence.asked["checks"]})
    search = Search(before, seats.answer, runner, strict=False)
    knob = patterns.handicap(seats.hints, seats.speaker.usual, seats.marks()[0] / 2)
    search.prove(search.add(filter(None, [knob])), 2)
    proofs = [each.proof for each in search.proofs if each.proof]
    if not proofs:
        return None
    best = min(proofs, key=lambda each: (not each.confirmed, each.check.miss("")))
    old, new = (
        each.match.engine.scores(each.match.start(range(1))) for each in (before, best.after)
    )
    return {
        "extra": (new - old)[:, 0].tolist(),
        "jobs": [best.after.main.job_name(USUAL, look) for look in range(LOOKS)],
        "proven": best.confirmed,
    }
