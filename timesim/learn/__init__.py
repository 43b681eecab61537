"""Agents that learn: self-play training, and environments for other libraries."""
