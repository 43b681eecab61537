"""From the store's format 1 to format 2."""

from contextlib import suppress
from dataclasses import replace

from timesim.classroom import played
from timesim.classroom.records import TableRecord
from timesim.errors import InputError
from timesim.play.session import session

STATEMENTS = (
    "ALTER TABLE tables ADD other_lines TEXT NOT NULL DEFAULT '[]'",
    "ALTER TABLE tables ADD bots_that_moved TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE tables ADD ending TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE tables ADD replaces TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE tables ADD closed INTEGER NOT NULL DEFAULT 0",
    "UPDATE tables SET bots_that_moved = bots",
    # Everybody had a tournament of their own. The teacher's, or else the latest, is the class's.
    """INSERT INTO answers SELECT 0, lesson, activity, value
    FROM answers JOIN pupils ON number = pupil
    WHERE activity = 'tournament' AND value LIKE '%"ranking": [[%'
    ORDER BY teacher DESC, answers.rowid DESC LIMIT 1""",
)


def table(record: TableRecord, scenario: str | None) -> TableRecord:
    """Its glance was of the place at which its board stood, and not of its last move."""
    standing = record.glance
    if scenario and record.played < len(record.moves) and not standing["solved"]:
        with suppress(InputError):
            game = played.replayed(replace(record, played=len(record.moves)), scenario)
            standing = played.glance(session(game).history)
    return played.summed_up(record, standing)
