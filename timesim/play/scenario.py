"""Playing a scenario file, and checking what it expects."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from timesim import catalog
from timesim.engine.contract import Json
from timesim.errors import MAX_PROBLEMS, IllegalMove, InputError, abridged, located, shown, suggest
from timesim.formats.files import FilePath
from timesim.language import say, speaking
from timesim.language.english import folded
from timesim.play import puzzle as puzzling
from timesim.play import reading
from timesim.play.expectations import difference
from timesim.play.game import game_of
from timesim.play.script import Script
from timesim.play.session import session

if TYPE_CHECKING:
    from timesim.game import Game


class ScriptRefused(InputError, IllegalMove):
    """A file that cannot be loaded because one of its moves is refused, which makes it both."""

    def __init__(self, rule: str, message: str) -> None:
        ValueError.__init__(self, rule, message)
        self.rule, self.message, self.problems = rule, message, (message,)


@dataclass(frozen=True)
class Outcome:
    """A scenario as far as it could be played."""

    game: "Game"
    #: One sentence for each expectation that fails.
    mismatches: list[str]
    #: The refusal that stopped the script, unless the scenario expected it.
    refusal: IllegalMove | None = None

    @property
    def ok(self) -> bool:
        """Whether every expectation holds."""
        return not self.mismatches


def load(path: FilePath, *, language: str | None = None, **rules: Any) -> "Game":
    """The game after a scenario's moves, with its branches, bots and names.

    Parameters
    ----------
    path
        A scenario file, or an entry of `timesim.recent()`.
    language
        "en", "de" or "it". Without one, a board follows the browser.
    **rules
        Rule parameters that replace the file's.

    Examples
    --------
    >>> timesim.load("scenarios/bridge.toml", control="total_power").over
    True
    """
    outcome = run(path, language=language, **rules)
    if outcome.refusal:
        raise ScriptRefused(outcome.refusal.rule, f"{path}: {outcome.refusal}")
    return outcome.game


def run(path: FilePath, *, language: str | None = None, **rules: Any) -> Outcome:
    """Play a scenario, and check its expectations.

    Parameters
    ----------
    path, language, **rules
        As `timesim.load` takes them.

    Examples
    --------
    >>> timesim.run("scenarios/bridge.toml").mismatches
    []
    """
    with speaking(language), located(f"{path}: "):
        outcome = play_script(Script.load(path), rules)
    if language is not None:
        outcome.game.language = language
    return outcome


def puzzles(game: str | None = None) -> list[str]:
    """The names of the built-in puzzles, from easy to hard.

    Parameters
    ----------
    game
        The name of a game, to list only its puzzles.

    Examples
    --------
    >>> timesim.puzzles("trekking")[0]
    'in-order'
    """
    return list(puzzle_files(game))


def puzzle(name: str, *, language: str | None = None) -> "Game":
    """A built-in puzzle, ready to be solved. `timesim.load` opens one from a file.

    Parameters
    ----------
    name
        One of `timesim.puzzles()`.
    language
        "en", "de" or "it". Without one, a board follows the browser.

    Examples
    --------
    >>> timesim.puzzle("first-shadow").puzzle.solved
    False
    """
    found = puzzle_files()
    if not isinstance(name, str) or name not in found:
        unknown = say("{value} is not known.", value=shown(name))
        raise InputError(f"puzzle: {unknown} {suggest(name, found)}")
    return load(found[name], language=language)


def puzzle_files(game: str | None = None) -> dict[str, Path]:
    """By name. A file is called like 01-name.toml, and its number gives the order."""
    games = catalog.working_games() if game is None else [catalog.find(game)]
    folders = [each.folder / "data/puzzles" for each in games if each.folder]
    return {
        file.name.removesuffix(".toml").partition("-")[2]: file
        for folder in folders
        if folder.is_dir()
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
    }


def play_script(script: Script, rules: Mapping[str, Any]) -> Outcome:
    """The script's game under these changes to its rules, and what it expects in vain."""
    if script.format == 1 and catalog.find(script.game).engine.rules_model.EARLIER_DEFAULTS:
        return _played_in_format_1(script, rules)
    return _played(script, rules, earlier=False)


def _played_in_format_1(script: Script, rules: Mapping[str, Any]) -> Outcome:
    """A default changed within format 1, so the earlier one is tried where the later one fails."""
    try:
        outcome = _played(script, rules, earlier=False)
    except InputError:
        if (older := _under_earlier_defaults(script, rules)) and not older.refusal:
            return older
        raise
    older = None if outcome.ok else _under_earlier_defaults(script, rules)
    return older if older and (older.ok or (outcome.refusal and not older.refusal)) else outcome


def _under_earlier_defaults(script: Script, rules: Mapping[str, Any]) -> Outcome | None:
    with suppress(InputError):
        return _played(script, rules, earlier=True)
    return None


def _played(script: Script, rules: Mapping[str, Any], earlier: bool) -> Outcome:
    read = reading.read(script, rules, earlier)
    game = game_of(read.history)
    game._check_bots()
    session(game).put_aside = script.sandbox
    expect, snapshot = {folded(key): v for key, v in script.expect.items()}, game.snapshot()
    _check_names(expect, snapshot)
    refused = expect.pop("refused", None)
    if read.stop:
        number, error = read.stop
        if number < len(script.moves) or error.rule != refused:
            move = shown(script.moves[number - 1])
            about = {"n": number, "move": move, "rule": error.rule, "why": error}
            text = say("move {n}, {move}, is refused ({rule}): {why}", **about)
            return Outcome(game, [text], IllegalMove(error.rule, text))

    mismatches = []
    if refused and not read.stop:
        mismatches.append(f"refused: expected {shown(refused)}, but no move was.")
    for key, wanted in expect.items():
        if differs := difference(wanted, snapshot[key], key in session(game).engine.unordered):
            mismatches.append(f"{key}: {differs}.")
    if set_up := read.history.start.puzzle:
        mismatches += puzzling.flaws(set_up, read.history.past[: read.history.floor + 1])
    return Outcome(game, mismatches)


def _check_names(expect: Json, snapshot: Json) -> None:
    known = [*snapshot, "refused"]
    unknown = [key for key in expect if key not in known]
    problems = [
        f"expect.{k[:60]}: {say('unknown name.')} {suggest(k, known)}"
        for k in unknown[:MAX_PROBLEMS]
    ]
    if not isinstance(refused := expect.get("refused", "rule"), str) or not refused:
        cause = say("must be the name of a rule, not {it}.", it=shown(refused))
        problems.append(f"expect.refused: {cause}")
    if problems:
        raise InputError(*abridged(problems, len(unknown)))
