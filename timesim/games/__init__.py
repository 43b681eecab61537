"""The games that ship with Timesim. Only the catalogue imports them."""
