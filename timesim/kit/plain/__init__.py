"""What a kit game gets without asking: a board, figures, explanations, a sandbox and metrics."""
