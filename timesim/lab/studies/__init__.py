"""The questions that the lab answers, and their results."""
