"""Restricted play: how a seat fares that is denied a part of the game, or made to choose it.

A restricted game is the usual one up to the first move that the restriction changes. So only the
rest is played again, and a game in which there is none costs nothing and adds no noise.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from timesim.bots.base import Bot, Random
from timesim.bots.handicaps import Avoiding
from timesim.bots.learned import learners
from timesim.engine.batch import Array, Batch, Ints, Mask, joined, where
from timesim.engine.contract import Engine, Json
from timesim.engine.formulas.settings import HouseRules
from timesim.engine.variant import Variant, shared_engine
from timesim.errors import InputError
from timesim.lab.audit import hints
from timesim.lab.audit.costs import Cost
from timesim.lab.audit.evidence import BotGames, Values
from timesim.lab.audit.hints import NONE, hints_of
from timesim.lab.audit.usual_games import Measure, play_on
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import Watcher
from timesim.lab.run.parts import Part, Script

#: The counter that holds which part a player is denied, from 1. It lets all arms share a batch.
_COUNTER = "denied_by_the_audit"
_GAMES = 24, 600
_RANDOM_GAMES = 300
_LEFT_TO_PLAY = 0.8  # of a game, after a restriction has first changed it


class Arm(NamedTuple):
    """A part that one seat does without, or else chooses whenever it can."""

    part: hints.Part
    insists: bool = False

    @property
    def name(self) -> str:
        return f"{'always' if self.insists else 'without'} {self.part.key}"

    def breaks(self, moves: Ints) -> Mask:
        """Which moves it would not make, where it has the choice."""
        used = self.part.used_by(moves)
        return self.part.among(moves) & ~used if self.insists and self.part.among else used


def _legal_counts(
    engine: Engine[Any], state: Batch, games: Ints, parts: Sequence[hints.Part]
) -> Array:
    """[own, among or any; part; row] how many moves are legal. A formula's part is one of two."""
    if not all(part.among for part in parts):
        return np.broadcast_to([[[1]], [[2]], [[2]]], (3, len(parts), len(games)))
    legal = engine.action_mask(state, games).astype(np.float32)
    counts: Array = _masks(engine, tuple(parts)) @ legal.T
    return counts


@lru_cache(maxsize=16)
def _masks(engine: Engine[Any], parts: tuple[hints.Part, ...]) -> Array:
    """[own, among or any; part; action]"""
    moves = engine.actions
    masks = [(p.used_by(moves), (p.among or p.used_by)(moves), moves == moves) for p in parts]
    return np.array(masks, np.float32).transpose(1, 0, 2)


class Uses(Measure):
    """How each part of the game was used.

    `seats ARM` counts the seats whose play that arm would change. Of the decisions between a choice
    and its rivals, `offered` counts all, `picked` those for it, and `by lot` how many that would be
    by lot. `forced` counts those in which there was nothing else, and `kept` those picks after
    which the player could still choose every rival.
    """

    _NAMES = "used", "legal", "forced", "offered", "picked", "by lot", "kept"

    def __init__(self, watch: Watcher, part: Part) -> None:
        super().__init__(watch, part)
        self._parts = hints_of(self.engine).parts()
        parts, games = len(self._parts), len(part)
        self._counts = np.zeros((len(self._NAMES), parts, games), np.float32)
        self._changed = np.zeros((2, parts, part.players, games), bool)  # by `Arm.insists`
        # Of the last pick: [part, game] the rivals that were open, and [game] who made it.
        self._rivals, self._mover = np.zeros((parts, games)), np.full(games, NONE)

    def note(self, number: int, games: Ints, moves: Ints) -> None:
        if not (parts := self._parts):
            return
        own, among, every = _legal_counts(self.engine, self.watch.state, games, parts)
        used = np.array([each.used_by(moves) for each in parts])
        rival = np.array([Arm(each, True).breaks(moves) for each in parts]) & ~used & (own > 0)
        offered = rival | (used & (among > own))
        picked, lot = offered & used, offered * own / np.maximum(among, 1)
        seats, before = self.engine.decider(self.watch.state, games), self._rivals[:, games]
        kept = (self._mover[games] == seats) & (before > 0) & (among - own >= before)
        self._counts[:, :, games] += [used, own > 0, own == every, offered, picked, lot, kept]
        self._changed[:, :, seats, games] |= [picked, rival]
        self._rivals[:, games], self._mover[games] = (among - own) * picked, seats

    def columns(self) -> dict[str, Array]:
        found, seats = dict[str, Array](), self._changed.sum(axis=2)
        for i, part in enumerate(self._parts):
            counts = zip(self._NAMES, self._counts[:, i], strict=True)
            found |= {f"{name} {part.key}": count for name, count in counts}
            found |= {f"seats {Arm(part, bool(n)).name}": seats[n, i] for n in (0, 1)}
        return found


def picks(games: BotGames, part: hints.Part) -> Values:
    """Numbers by deal whose mean is how often a choice is made where it is on offer."""
    picked, offered = (games.usual.columns[f"{how} {part.key}"] for how in ("picked", "offered"))
    rate = picked.sum() / offered.sum()
    return games.of_usual(rate + (picked - rate * offered) / offered.mean())


def loss(games: BotGames, experiment: str, arm: Arm, what: str = "wins") -> Values | None:
    """The `wins` or the `lead` that a seat loses by an arm, if that has been tried."""
    return games.values(experiment, f"{what} {arm.name}")


def forbidden(engine: Engine[Any]) -> list[str]:
    """The keys of the parts that come up in random games only without the rules that forbid."""
    rules, parts = engine.rules, hints_of(engine).parts()
    if not isinstance(rules, HouseRules):
        return []
    allowing = [name for name in rules.house_rules if not rules.SHELF[name].forbid]
    if not rules.forbid and len(allowing) == len(rules.house_rules):
        return []
    written = {**rules.written(), "forbid": {}, "house_rules": allowing}
    variant, found = engine.variant, []
    for each in (engine, Variant.read(variant.game, engine.players, written).engine()):
        match = Match(each, (Random(),) * engine.players, 0)
        moves = match.play(range(_RANDOM_GAMES), keep_moves=True).script.moves
        found.append({part.key for part in parts if part.used_by(moves).any()})
    return sorted(found[1] - found[0])


def jobs(
    games: BotGames, experiment: str, seconds: float, arms: Sequence[Arm]
) -> Iterator[tuple[str, Job]]:
    """The next look at these arms, each on as many of the usual games as it can afford."""
    whole, usual = games.cost(), games.usual.columns
    cost = Cost(whole.batch, whole.game * _LEFT_TO_PLAY)
    if not arms or not (look := games.look(experiment, seconds, _GAMES, cost, max(len(arms), 2))):
        return
    ranges, trials = {}, 0
    for arm in arms:
        done = known.games if (known := loss(games, experiment, arm)) else 0
        seats = usual[f"seats {arm.name}"][done:].cumsum()
        if count := int((seats <= look.games).sum()):
            ranges[arm], trials = range(done, done + count), trials + int(seats[count - 1])
    if ranges:
        deals = range(min(r.start for r in ranges.values()), max(r.stop for r in ranges.values()))
        each = look.seconds_a_game / max(len(arms), 2) * (trials + 1) / len(deals)
        played: Json = {"first": deals.start, "source": games.usual.script.part(deals)}
        yield look.job, Restricted(games.match, len(deals), ranges, seconds_a_game=each, **played)


@dataclass(frozen=True, eq=False)
class Restricted(Job):
    """A row has each arm's `wins` and `lead`: what a seat loses by it, as a mean over the seats."""

    arms: dict[Arm, range]  # with the deals on which each is tried

    @property
    def needs_bots(self) -> bool:
        return True

    @property
    def batch_size(self) -> int:
        return self.match.engine.batch_size // 4

    def play(self, deals: range) -> Part:
        assert self.source
        match, arms, numbers = self.match, list(self.arms), np.array(deals)
        tried = np.array([(r.start <= numbers) & (numbers < r.stop) for r in self.arms.values()])
        if denying := restricted_engine(match.engine, [each.part for each in arms]):
            for bot in learners(match.bots):  # so that none has to learn these rules
                bot.adopt(denying.variant, bot.weights_for(match.engine.variant))
            match = replace(match, engine=denying)
        usual, changes, states = _first_changes(match, numbers, self.source, arms, tried)
        losses = np.zeros((2, len(arms), len(deals)))  # [wins or lead, arm, game]
        if states:
            (arm, seat, game), state = np.hstack(changes), joined(states)
            if denying and denying.house:
                counter = [each.label for each in denying.house.counters].index(_COUNTER)
                state.counters[counter, seat, np.arange(len(arm))] = arm + 1
                i, after = play_on(match, state, numbers[game])
            else:
                steered = match.played_by(_Steered(match.bots[0], arms, arm, seat))
                i, after = np.arange(len(arm)), steered.finish(state, numbers[game])
            own, there = (np.arange(len(i)), seat[i]), (game[i], seat[i])
            lost = usual.shares[there] - after.shares[own], usual.leads[there] - after.leads[own]
            for total, each in zip(losses, lost, strict=True):
                np.add.at(total, (arm[i], game[i]), each / match.engine.players)
        columns = {
            f"{name} {each.name}": np.where(tried[number], lost[number], np.nan)
            for name, lost in zip(("wins", "lead"), losses, strict=True)
            for number, each in enumerate(arms)
        }
        return replace(usual, columns={"deal": numbers, **columns})


def _first_changes(
    match: Match, deals: Ints, script: Script, arms: list[Arm], tried: Mask
) -> tuple[Part, list[Ints], list[Any]]:
    """How the games ended, and where each [arm, game] that is tried first changes a seat's play.

    Those places come as runs of [arm, seat or game; position], and as batches of the positions.
    """
    engine, state, changes, states = match.engine, match.start(deals), [], []
    waiting = tried[:, None].repeat(engine.players, axis=1)  # [arm, player, game]
    for games, moves in script.steps():
        own, among, _ = _legal_counts(engine, state, games, [arm.part for arm in arms])
        breaks = np.array([arm.breaks(moves) for arm in arms]) & (own > 0) & (among > own)
        seats = engine.decider(state, games)
        arm, i = (breaks & waiting[:, seats, games]).nonzero()
        if i.size:
            waiting[arm, seats[i], games[i]] = False
            changes.append(np.array([arm, seats[i], games[i]]))
            states.append(state.select(games[i]))
        engine.step(state, games, moves)
    return Part.of(engine, state, script.lengths), changes, states


@dataclass(frozen=True, eq=False, repr=False)
class _Steered(Bot):
    """Plays all seats of a batch, and in each game keeps one seat to one arm."""

    bot: Bot
    arms: Sequence[Arm]
    arm: Ints  # [game]
    seat: Ints  # [game]

    def describe(self) -> Json:
        return self.bot.describe()

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        moves = np.array(self.bot.choose(engine, state, games, decisions))
        if (rows := where(engine.decider(state, games) == self.seat[games])).size:
            own, among, _ = _legal_counts(engine, state, games[rows], [a.part for a in self.arms])
            for number in np.unique(self.arm[games[rows]]):
                arm, has_choice = (
                    self.arms[number],
                    (own[number] > 0) & (among[number] > own[number]),
                )
                i = rows[(self.arm[games[rows]] == number) & has_choice & arm.breaks(moves[rows])]
                if i.size:
                    other = Avoiding(self.bot, arm.breaks)
                    moves[i] = other.choose(engine, state, games[i], decisions[i])
        return moves


@lru_cache(maxsize=64)
def can_deny(engine: Engine[Any]) -> bool:
    """Whether a rule can deny its parts."""
    parts = hints_of(engine).parts()
    return bool(parts and restricted_engine(engine, parts))


def restricted_engine(engine: Engine[Any], parts: Sequence[hints.Part]) -> Engine[Any] | None:
    """The same game, with a counter by which a player can be denied any one of the parts."""
    if engine.house is None or not all(part.condition for part in parts):
        return None
    changes = {f"counters.{_COUNTER}": _COUNTER}
    for number, part in enumerate(parts, 1):
        changes[f"forbid.{_COUNTER}_{number}"] = f"{_COUNTER} == {number} and ({part.condition})"
    try:
        return shared_engine(engine.variant.changed(changes))
    except InputError:  # its formulas cannot read the move
        return None
