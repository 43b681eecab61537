"""An earlier name of `WithMistakes`, until the audit has moved to that."""

from timesim.bots.handicaps import WithMistakes as Slipping

__all__ = ["Slipping"]
