"""The checks of an audit. Each plans its own games, judges them, and puts that into words."""
