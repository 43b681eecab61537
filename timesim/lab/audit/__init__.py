"""Whether a game is a good one, and how well a game was played."""
