"""Games from a scenario's text. Those from one text share its engine, and so cost little."""

from dataclasses import replace
from functools import lru_cache

from timesim.engine.chance import choose_seed
from timesim.errors import InputError
from timesim.formats.toml import parse_toml
from timesim.language.english import folded, player_name
from timesim.play.game import Game, game_of
from timesim.play.history import History
from timesim.play.scenario import play_script
from timesim.play.script import Script
from timesim.play.session import session


def fixes_the_cards(scenario: str) -> bool:
    """Whether everyone is to get the same deal: it names a seed, has moves or is a puzzle."""
    written = {folded(key): value for key, value in parse_toml(scenario).items()}
    return "seed" in written or bool(written.get("moves") or written.get("puzzle"))


@lru_cache(maxsize=128)
def _original(scenario: str, players: int | None) -> Game:
    script = Script.parse(scenario)
    if players is not None:
        script = script.model_copy(update={"players": players})
    outcome = play_script(script, {})
    if outcome.refusal:
        raise InputError(str(outcome.refusal))
    return outcome.game


def deal(scenario: str, players: int | None = None, seed: int | None = None) -> Game:
    """The scenario's game. With another seed than its own, it stands at its start."""
    original = _original(scenario, players)
    if seed is None or seed == original.seed:
        return original.copy()
    game = game_of(History(replace(session(original).history.start, seed=seed)))
    game.caption = original.caption
    return game


def same(one: str, other: str) -> bool:
    """Whether two scenarios say the same, even if different releases wrote them."""
    return one == other or deal(one).to_scenario() == deal(other).to_scenario()


def deal_afresh(scenario: str, players: int | None = None) -> Game:
    return deal(scenario, players, choose_seed(None))


def opponents(game: Game) -> dict[str, str]:
    """A bot for each seat but the one that decides now."""
    mine = session(game).history.now.decider
    return {player_name(seat): "greedy" for seat in range(game.players) if seat != mine}
