"""Experiment files and study folders."""
