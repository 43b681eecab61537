"""The dashboard: a study that is set up by clicking, and watched while it runs."""
