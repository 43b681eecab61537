"""The map, and sets of its cells as bits."""
