"""From per-game numbers to estimates, intervals and verdicts."""
