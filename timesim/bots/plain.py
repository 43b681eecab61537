"""An earlier name of `Greedy`, until the audit has moved to that."""

from timesim.bots.greedy import Greedy as PlainGreedy

__all__ = ["PlainGreedy"]
