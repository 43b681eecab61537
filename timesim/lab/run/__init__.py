"""Playing many games: matches, and the workers that they are spread over."""
