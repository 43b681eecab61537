"""What the bots notice of a kit game."""

from timesim.bots.features import Features, Positions
from timesim.kit.engine import KitEngine
from timesim.kit.positions import KitPositions


class KitFeatures(Features):
    engine: KitEngine

    def positions(self) -> Positions | None:
        secrets = any(part.seen_by != "all" for part in self.engine.plan.parts.values())
        return None if secrets else KitPositions(self.engine)
