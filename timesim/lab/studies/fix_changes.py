"""One change that a search for a fix has tried, in words and as games."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from timesim.engine.contract import Engine, Json
from timesim.lab.checks.registry import CHECKS
from timesim.lab.checks.shifts import shifts
from timesim.lab.fixing.proof import Proof
from timesim.lab.outline import spaced
from timesim.lab.stats import verdicts
from timesim.lab.studies import fix_finding
from timesim.lab.typed_values import as_keywords
from timesim.language import numeral, say, spoken, translated
from timesim.language.phrases import Listing
from timesim.play.game import Game

if TYPE_CHECKING:
    from timesim import game as public


@dataclass(frozen=True)
class Change:
    """One candidate as the study's notes have it, with its proof if it got one."""

    noted: Json
    proof: Proof | None

    @property
    def sentence(self) -> str:
        text: str = self.noted["sentence"][spoken()]
        return text

    @property
    def confirmed(self) -> bool:
        return bool(self.noted.get("confirmed"))

    @property
    def outcome(self) -> str:
        """What its proof has made of the finding."""
        assert self.proof
        if (now := self.proof.finding) is None:
            return say("With it, the finding no longer comes up.")
        if not (check := self.proof.check).stand_together or check.evidence.solved is not None:
            return spaced(say("With it, {claim}.", claim=now.claim), now.detail)
        seats = sorted(check.findings, key=lambda each: each.subject)
        rates = Listing(round(100 * each.figure.estimate) for each in seats)
        wins = say("The seats then win {rates} games in 100.", rates=rates)
        return spaced(say("With it, {claim}.", claim=check.answer.claim), wins)

    @cached_property
    def side_effects(self) -> list[str]:
        """The new faults, and what else has clearly got worse."""
        if not (self.proof and self.proof.mends):
            return []
        arisen = [*self.proof.new_faults, *self.proof.uncovered]
        faults = {f.check: str(f.statement) for f in reversed(arisen)}
        return list((self._shifted("worse") | faults).values())

    @property
    def gains(self) -> list[str]:
        return list(self._shifted("better").values())

    def _shifted(self, way: str) -> dict[str, str]:
        assert self.proof
        found = (each for each in shifts(*self.proof.examinations) if each.way == way)
        faulty = (each for each in found if each.before.is_fault or each.after.is_fault)
        others = [each for each in faulty if each.after.check != self.proof.target.check]
        return {each.after.check: each.sentence for each in reversed(others)}

    def held(self) -> str:
        """What a fix rests on, and its side effects."""
        assert self.proof
        after = self.proof.after
        fields = {"games": numeral(len(after.main.usual)), "bot": after.main.title}
        held = say("It held on {games} new deals, played by the bot {bot}.", **fields)
        if after.solved is not None:
            held = ""
        elif after.learns and after.main.match.bots[0].describe().keys() == {"name"}:
            held = say(
                "It held on {games} new deals, with bots that had learned the rule.", **fields
            )
        if self.proof.uncovered:
            return spaced(held, say("A lesser fault then shows."), *self.side_effects)
        if self.side_effects:
            return spaced(
                held, say("It causes no new fault, but makes one worse."), *self.side_effects
            )
        answers = self.proof.examinations[1].answers
        unsettled = [
            translated(CHECKS[each.check].topic)
            for each in answers
            if each.level == "unknown" and each.check != self.proof.target.check
        ]
        if unsettled:
            return spaced(
                held,
                say("No other check got clearly worse."),
                say("The games were too few to judge {topics}.", topics=Listing(unsettled)),
            )
        return spaced(held, say("No other check got worse."))

    def shortfall(self) -> list[str]:
        """Why it is no fix."""
        if self.proof is None:
            return [say("It did not get past the screening.")]
        if self.proof.mends:
            return [say("It mends the fault, but causes another."), *self.side_effects]
        if (
            (now := self.proof.finding)
            and now.level == "fine"
            and not self.proof.check.answer.is_fault
        ):
            return [say("The new deals do not show that the fault is gone."), now.detail]
        return [self.outcome]

    def new_game(self) -> "public.Game":
        assert self.proof
        match = self.proof.after.match
        game = Game(match.engine, match.seed)
        game.title = say("A new game: {fix}", fix=self.sentence)
        return game

    def example(self) -> "public.Game":
        assert self.proof
        check = self.proof.check
        if self.proof.finding and check.answer.subject == self.proof.finding.subject:
            return check.examples()[0]
        return check.typical(say("A typical game"))


def scores(proof: Proof) -> str:
    old, new = (each.main.usual.basics() for each in (proof.before, proof.after))
    scores, lengths = (
        verdicts.numerals([round(each[metric].mean()) for each in (old, new)])
        for metric in ("mean_score", "length")
    )
    return say(
        "The usual score goes from {old} to {new}, "
        "and the decisions in a game from {short} to {long}.",
        **dict(zip(("old", "new", "short", "long"), (*scores, *lengths), strict=True)),
    )


def call_for(engine: Engine[Any]) -> str:
    printed = engine.variant.read(engine.variant.game, engine.players, {})
    changed = fix_finding.keywords(printed, engine.variant)
    if len(repr(changed)) > 400:  # a whole table
        return f'timesim.new("{engine.name}", {engine.players}, **(rules | study.best))'
    arguments = as_keywords({"players": engine.players, **changed})
    return f'timesim.new("{engine.name}", {arguments})'
