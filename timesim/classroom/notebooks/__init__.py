"""A teacher's own notebooks, served through Voilà with a kernel for each visitor."""
