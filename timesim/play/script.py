"""The scenario file format."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from timesim import catalog
from timesim.engine.chance import MAX_SEED
from timesim.engine.parameters import EXACT, Model, between
from timesim.errors import InputError, Problem, abridged
from timesim.formats.files import FilePath
from timesim.formats.toml import parse_versioned, read_toml, with_files_beside, write_toml
from timesim.language import numeral, say
from timesim.language.english import folded
from timesim.play.puzzle import Puzzle

#: Format 2 gives each start its own seats, and fixes the default of each rule that is left out.
FORMAT = 2
MAX_MOVES = 20_000  # of all branches together
MAX_BRANCHES = 2000
MAX_STARTS = 1000
UNKNOWN = "unknown-name"  # a `Problem.kind`

Moves = Annotated[tuple[str, ...], Field(max_length=MAX_MOVES)]
Seed = Annotated[int, between(0, MAX_SEED)]


class Line(Model):
    """A start and its moves. `rules` and `setup` are checked by the game."""

    title: str = ""
    players: Any = 2
    seed: Seed = 0
    deal: Seed = 0
    moves: Moves = ()
    rules: dict[str, Any] = Field(default_factory=dict)
    setup: dict[str, Any] = Field(default_factory=dict)
    #: By the number of the move; 0 is the start.
    captions: dict[str, str] = Field(default_factory=dict)
    puzzle: Puzzle | None = None
    #: By seat: a built-in bot's name, or a table of its name and settings.
    bots: dict[str, Any] = Field(default_factory=dict)
    #: By seat: what the player is called.
    names: dict[str, str] = Field(default_factory=dict)
    shared_screen: Annotated[bool, EXACT] = False
    #: The seats for which a bot has moved, and where a person sits now.
    former_bots: tuple[str, ...] = ()


class Branch(Line):
    """With a `parent` it shares that branch's start and its first `after` moves."""

    name: str
    parent: str | None = None
    after: Annotated[int, between(0, 10**9)] = 0
    #: An earlier branch with a start of its own, whose rules hold where `rules` names none.
    rules_from: str | None = None


class Unfinished(Model):
    """A position in the sandbox, which may break the rules. It is checked when it is opened."""

    players: Any = 2
    rules: dict[str, Any] = Field(default_factory=dict)
    setup: dict[str, Any] = Field(default_factory=dict)
    #: Whether the board was showing it.
    open: Annotated[bool, EXACT] = False

    @field_validator("rules")
    @classmethod
    def _names_no_file(cls, rules: dict[str, Any]) -> dict[str, Any]:
        if any("_file" in folded(key) for key in rules):
            raise ValueError(say("must name no other file."))
        return rules


class Script(Line):
    """A scenario file's content."""

    format: Annotated[int, between(1, FORMAT)] = 1
    game: str
    branch: str = "main"
    undone: Moves = ()
    sandbox: Unfinished | None = None
    expect: dict[str, Any] = Field(default_factory=dict)
    branches: Annotated[tuple[Branch, ...], Field(max_length=MAX_BRANCHES)] = ()

    @classmethod
    def load(cls, path: FilePath) -> "Script":
        script = cls._checked(read_toml(path, FORMAT))
        branches = tuple(
            branch.model_copy(update={"rules": with_files_beside(path, branch.rules)})
            for branch in script.branches
        )
        rules = with_files_beside(path, script.rules)
        return script.model_copy(update={"rules": rules, "branches": branches})

    @classmethod
    def parse(cls, text: str) -> "Script":
        """From text that came without a folder, and so may name no other file."""
        script = cls._checked(parse_versioned(text, FORMAT))
        for line in (script, *script.branches):
            if key := next((key for key in line.rules if folded(key).endswith("_file")), None):
                cause = say("only timesim.load opens a scenario that names another file.")
                raise InputError(f"rules.{key}: {cause}")
        return script

    @classmethod
    def _checked(cls, content: dict[str, Any]) -> "Script":
        """If the file's own keys have problems, those of its rules and setup are told with them."""
        given = {folded(key): value for key, value in content.items()}
        sunken, problems = _below_a_table(given), list[str]()
        try:
            script = cls.read(content)
        except InputError as error:
            problems += error.problems
        if not sunken and not problems:
            return script
        stray, of_the_game = _seen_by_the_game(given)
        misplaced = {*sunken, *(key for key, _ in stray)}

        def needless(line: str) -> bool:
            """A key in the wrong place is also unknown there, which is no news."""
            return isinstance(line, Problem) and line.kind == UNKNOWN and line.place in misplaced

        above = say("must stand above the first [table], not below one.")
        told = [
            *(f"{place}: {above}" for place in sunken),
            *problems,
            *(f"{key}: {say('belongs under [{table}].', table=table)}" for key, table in stray),
            *of_the_game,
        ]
        raise InputError(*abridged([p for p in dict.fromkeys(told) if not needless(p)]))

    def check_size(self) -> None:
        """Raise `InputError` if it holds more than a file may."""
        moves = len(self.undone) + sum(len(line.moves) for line in (self, *self.branches))
        starts = 1 + sum(branch.parent is None for branch in self.branches)
        for what, number, limit in (
            (say("moves"), moves, MAX_MOVES),
            (say("side lines"), len(self.branches), MAX_BRANCHES),
            (say("starts"), starts, MAX_STARTS),
        ):
            if number > limit:
                about = {"n": numeral(number), "what": what, "limit": numeral(limit)}
                cause = say("have {n} {what} in all, but a file holds {limit}.", **about)
                raise InputError(f"branches: {cause}")

    def text(self) -> str:
        """Raises `InputError` rather than give a text that could not be read again."""
        self.check_size()
        values = self.model_dump(mode="json", exclude_none=True, exclude_defaults=True)
        first = {"format": self.format, "game": self.game, "title": None, "players": self.players}
        values = {**first, "seed": self.seed, "moves": [], **values}
        if self.branches:
            values["branches"] = [{"name": b["name"], **b} for b in values["branches"]]
        return write_toml({key: value for key, value in values.items() if value is not None})


def _below_a_table(given: dict[str, Any]) -> list[str]:
    """The places of the file's own keys that have slipped under a [table]."""
    return [
        f"{table}.{key}"
        for table in ("rules", "setup", "expect")
        if isinstance(given.get(table), dict)
        for key in given[table]
        if key in ("game", "title", "players", "seed", "moves")
        and (table, key) != ("expect", "game")
    ]


def _seen_by_the_game(given: dict[str, Any]) -> tuple[list[tuple[str, str]], list[str]]:
    """Top-level keys, each with the table that it belongs under; and the tables' own problems."""
    try:
        engine = catalog.find(given.get("game")).engine
    except InputError:
        return [], []
    models = {"rules": engine.rules_model, "setup": engine.setup_model}
    stray = [(key, t) for t, model in models.items() for key in given if key in model.model_fields]
    if isinstance(rules := given.get("rules", {}), dict):
        # No other file is opened for one that is refused anyway.
        rules = {k: v for k, v in rules.items() if not folded(k).endswith("_file")}
        try:
            catalog.configure(engine.name, given.get("players", 2), rules, given.get("setup"))
        except InputError as error:
            return stray, list(error.problems)
    return stray, []
