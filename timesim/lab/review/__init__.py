"""Looking back on one game: its course, and what each decision cost."""
