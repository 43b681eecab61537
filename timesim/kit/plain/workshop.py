"""A kit game on the workbench: what a seat may see, why a score is what it is, and the sandbox."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from timesim.engine.chance import Keys
from timesim.engine.contract import Engine, Json
from timesim.engine.events import Step
from timesim.engine.moment import Moment
from timesim.engine.parameters import Model
from timesim.engine.variant import Variant
from timesim.engine.workshop import Fault, with_counts, with_entries
from timesim.errors import InputError
from timesim.kit import setup
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game
from timesim.kit.plan import parts_of
from timesim.language import say, sayable
from timesim.language.english import player_name, player_names
from timesim.language.phrases import amount, sentence


@dataclass(frozen=True)
class KitDraft:
    """A value outside its part's limits is refused, so it never has faults."""

    variant: Variant
    key: Keys

    @classmethod
    def of(cls, engine: Engine[Any], state: Game) -> "KitDraft":
        assert isinstance(engine, KitEngine)
        whole = setup.Setup.read(setup.whole(state, engine.plan))
        return cls(replace(engine.variant, setup=whole), state.key)

    @property
    def players(self) -> int:
        return self.variant.players

    @property
    def rules(self) -> Model:
        return self.variant.rules

    @property
    def setup(self) -> Model:
        return self.variant.setup

    def resumed(self, variant: Variant) -> "KitDraft":
        engine = variant.engine()
        return self.of(engine, engine.start(self.key))

    def with_setup(self, changes: Mapping[str, Any]) -> "KitDraft":
        """Another number of players starts from a new table, since any part may depend on it."""
        changes, draft = dict(changes), self
        if (players := changes.pop("players", self.players)) != self.players:
            draft = self.resumed(Variant.read(self.variant.game, players, self.rules.written()))
        given, seats = draft.setup.written(), player_names(draft.players)
        for key, change in changes.items():
            if key == "counters":
                change = with_counts(given.get(key, {}), change, seats)
            elif isinstance(old := given.get(key), list) and len(old) == len(seats):
                change = with_entries(old, change, seats, key)
            given[key] = change
        return self.resumed(replace(draft.variant, setup=setup.Setup.read(given, "setup")))

    def edited(self, words: list[str], ripple: bool) -> "KitDraft":
        raise InputError(say("This game has no board to edit. Use set, as in set(round=3)."))

    def inspect(self) -> tuple[Json, list[Fault]]:
        engine = self.variant.engine()
        return engine.view(engine.start(self.key)), []


class PlainWorkshop:
    STAKE = "score"
    #: A preview draws nothing of the position after a move, which chance may have shaped.
    FORESEEN: tuple[str, ...] = ()

    def __init__(self, game: type[Game]) -> None:
        self._game, self._parts = game, parts_of(game)
        self.LABELS = {
            "winners": sayable("Winners"),
            "score": sayable("Score"),
            "round": sayable("Round"),
            **{name: p.title for name, p in self._parts.items() if p.seen_by != "nobody"},
        }

    def midway(self, moment: Moment) -> bool:
        return False

    def measures(self, snapshot: Json) -> Json:
        return {}

    def foreseeable(self, steps: Sequence[Step]) -> list[Step]:
        """Of a move's steps, those that a player can count on before making it."""
        if steps[0].kind == "chose":
            return [steps[0], Step("chance", say("The choices are shown once all have chosen."))]
        if not steps[0].facts.get("chance"):
            return list(steps)
        certain = (
            step for step in steps if step.kind != "change" and not step.facts.get("by_chance")
        )
        return [*certain, Step("chance", say("Then chance has its say."))]

    def conceal(self, view: Json, shown: Collection[int]) -> Json:
        secrets = {
            name: [own if seat in shown else None for seat, own in enumerate(view[name])]
            for name, part in self._parts.items()
            if part.seen_by == "owner"
        }
        piles = [
            pile | {"cards": None} if pile["secret"] and pile["seat"] not in shown else pile
            for pile in view["plain"]["piles"]
        ]
        covered: Json = view | secrets | {"plain": view["plain"] | {"piles": piles}}
        if secrets and view["turn"] not in map(player_name, shown):
            # The legal moves and their prices tell what the mover holds.
            return covered | {"plain": covered["plain"] | {"legal": []}, "extraActions": []}
        return covered

    def explain(self, past: Sequence[Moment], words: list[str]) -> list[Step]:
        seats, unit = player_names(past[-1].engine.players), self._game.score_unit
        if len(words) != 2 or words[0] != "score" or words[1] not in seats:
            raise InputError("subject: " + say("name a player's score, like 'score p1'."))
        view, seat = past[-1].view(), seats.index(words[1])
        score = view["score"][seat]
        told = say(
            "If the game ended now, {who} would have {points}.",
            who=words[1],
            points=amount(unit, score),
        )
        by_source = {source: points[seat] for source, points in view["plain"]["sources"].items()}
        return [
            Step("total", told, {"points": score}),
            *(
                Step(
                    "source",
                    f"{sentence(source)}: {amount(unit, n)}.",
                    {"source": source, "points": n},
                )
                for source, n in by_source.items()
                if n
            ),
        ]

    def draft(self, moment: Moment) -> KitDraft:
        return KitDraft.of(moment.engine, moment.state)
