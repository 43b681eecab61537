"""Whether a game is a good one."""
