"""The shelf of ready-made house rules."""

from timesim import catalog
from timesim.engine.formulas.settings import HouseRules
from timesim.language import speaking, translated


def house_rules(game: str, *, language: str | None = None) -> dict[str, str]:
    """A game's ready-made house rules: their titles, by name.

    Parameters
    ----------
    game
        The game's name.
    language
        Of the titles: "en", "de" or "it".

    Examples
    --------
    >>> timesim.house_rules("khronos")["income_cap"]
    "An era's income is capped"
    >>> game = timesim.new("khronos", house_rules=["income_cap"], constants={"cap": 8})
    """
    model = catalog.find(game).engine.rules_model
    shelf = model.SHELF if issubclass(model, HouseRules) else {}
    with speaking(language):
        return {name: translated(rule.title) for name, rule in shelf.items()}
