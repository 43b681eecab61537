"""What the bots notice of a kit game."""

from collections import defaultdict

import numpy as np

from timesim.bots.features import Features, Named, Positions
from timesim.bots.survey import survey_of
from timesim.engine.batch import Array, Ints, Mask, of_player
from timesim.engine.layout import round_the_table
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game
from timesim.kit.positions import KitPositions


class KitFeatures(Features):
    engine: KitEngine
    actor_critic = True

    def __init__(self, engine: KitEngine) -> None:
        super().__init__(engine)
        covered = any(part.seen_by != "all" for part in engine.plan.parts.values())
        self.has_secrets = covered or engine.plan.simultaneous

    def secrets(self, state: Game, seats: Ints) -> Named:
        """The secret parts. Where one is among a player's piles of cards, also all those cards."""
        plan, order = self.engine.plan, round_the_table(state.players, seats)
        found, piles = {}, defaultdict[tuple[str, ...], list[str]](list)

        def by_place(values: Array) -> Array:
            return of_player(values, order, state.games)

        for name, part in plan.parts.items():
            if part.by_player and part.axes and not part.words:
                piles[part.axes].append(name)
            if part.seen_by != "all":
                values = by_place(getattr(state, name)) if part.by_player else getattr(state, name)
                if part.words:
                    entries = np.arange(len(plan.labels[part.words]))[:, None]
                    values = values[..., None, :] == (order if part.words == "player" else entries)
                found[f"secret {name}"] = values
        for axes, names in piles.items():
            if len(names) > 1 and any(f"secret {name}" in found for name in names):
                found[f"all by {' '.join(axes)}"] = by_place(
                    np.sum([getattr(state, n) for n in names], 0)
                )
        return found

    def at_rounds_end(self, state: Game, seats: Ints) -> tuple[Game, float]:
        closed = state.copy()
        closed.round += 1
        return closed, 0

    def progress(self, state: Game) -> Array:
        return np.minimum(state.moves_made / max(survey_of(self.engine).decisions, 1), 1)

    def lucky(self, guessed: Game) -> Mask:
        return np.asarray(guessed.rolls > 0)

    def positions(self) -> Positions | None:
        return None if self.has_secrets else KitPositions(self.engine)
