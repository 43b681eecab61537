"""Games, puzzles and lessons as plain web pages, through Voilà."""
