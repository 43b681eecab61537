"""What is kept of a class. Each kind of record is one table of the store, field by field."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from timesim.engine.contract import Json


@dataclass(frozen=True)
class Record:
    TABLE: ClassVar[str]
    #: The fields that tell one record from another.
    KEY: ClassVar[tuple[str, ...]]


@dataclass(frozen=True)
class Setting(Record):
    TABLE, KEY = "settings", ("name",)

    name: str
    value: str


@dataclass(frozen=True)
class Pupil(Record):
    TABLE, KEY = "pupils", ("number",)

    number: int
    #: A digest of the secret in the device's cookie.
    device: str
    nickname: str = ""
    #: Whether the device has shown the teacher's key.
    teacher: bool = False
    #: The path of the page that was opened last.
    page: str = ""
    #: By lesson, the step that was reached last.
    steps: dict[str, int] = field(default_factory=dict)
    #: Where the teacher has sent the pupil, until they arrive: `page`, `step` and `time`.
    sent: Json = field(default_factory=dict)

    @property
    def in_class(self) -> bool:
        """A teacher's device counts as a pupil only if it has taken a nickname."""
        return bool(self.nickname) or not self.teacher


@dataclass(frozen=True)
class Scenario(Record):
    """What tables start from. A deck makes it long, so they share it."""

    TABLE, KEY = "scenarios", ("digest",)

    digest: str
    text: str


@dataclass(frozen=True)
class TableRecord(Record):
    TABLE, KEY = "tables", ("code",)

    code: str
    #: The pupil who opened it; 0 for the teacher.
    owner: int
    #: The page of an owner's own table, and for a lesson `#` and the activity. Empty if shared.
    slot: str
    title: str
    scenario: str  # its digest
    players: int
    seed: int
    #: When it was opened and last changed, in seconds since 1970.
    opened: float
    changed: float
    #: The board's line. It stands after the first `played` of these moves.
    moves: list[str] = field(default_factory=list)
    played: int = 0
    #: By seat, as in "p1". A shared table waits until each seat has a pupil or a bot.
    pupils: dict[str, int] = field(default_factory=dict)
    bots: dict[str, Any] = field(default_factory=dict)
    #: By seat, the names that were typed in at a table's only screen.
    names: dict[str, str] = field(default_factory=dict)
    #: How the game `as_played` stands, so that the teacher's page need not replay it.
    glance: Json = field(default_factory=dict)
    #: The lines that the board has left, each from the first move on.
    other_lines: list[list[str]] = field(default_factory=list)
    #: By seat, even if a person has taken it since.
    bots_that_moved: dict[str, Any] = field(default_factory=dict)
    #: Once the game is over or the puzzle solved: its `moves`, `pupils`, `bots` and `names` then.
    ending: Json = field(default_factory=dict)
    #: The code of the table at which New game was pressed.
    replaces: str = ""
    #: Whether the teacher has closed it. It stays in the results.
    closed: bool = False

    @property
    def shared(self) -> bool:
        return not self.slot

    @property
    def waiting(self) -> bool:
        return self.shared and len(self.pupils) + len(self.bots) < self.players

    @property
    def as_played(self) -> "TableRecord":
        """What counts: the finished line if there is one, and the board at the last move."""
        counted = replace(self, **self.ending or {"bots": self.bots_that_moved | self.bots})
        return replace(counted, played=len(counted.moves))


@dataclass(frozen=True)
class Answer(Record):
    TABLE, KEY = "answers", ("pupil", "lesson", "activity")

    #: 0 for the whole class.
    pupil: int
    lesson: str
    activity: str
    value: Json


@dataclass(frozen=True)
class EnteredBot(Record):
    """Weights only: a server takes no code."""

    TABLE, KEY = "entries", ("pupil",)

    pupil: int
    name: str
    weights: dict[str, float]


@dataclass(frozen=True)
class Deck(Record):
    TABLE, KEY = "decks", ("name",)

    name: str
    title: str
    scenario: str  # its text


OF_THE_CLASS = (Pupil, Scenario, TableRecord, Answer, EnteredBot, Deck)
