"""Studies to look at: figures, the report and the dashboard."""
