"""What studies of Khronos call its metrics and the parts of its rules."""

from timesim.games.khronos.terms import ERAS, KINDS
from timesim.games.khronos.text.words import ERA, KIND, TILE
from timesim.lab.vocabulary import Steps, Term, Vocabulary
from timesim.language import say, sayable, translated

_ACTIONS = {
    "exchange": (sayable("exchanging cards"), sayable("exchanges per game")),
    "swap": (sayable("swapping cards"), sayable("swaps per game")),
    "travel": (sayable("travelling"), sayable("journeys per game")),
    "build": (sayable("building"), sayable("builds per game")),
    "upgrade": (sayable("upgrading"), sayable("upgrades per game")),
    "demolish": (sayable("demolishing"), sayable("demolitions per game")),
    "populate": (sayable("populating"), sayable("populating moves per game")),
    "restore": (sayable("restoring"), sayable("restorations per game")),
}
_CONSTANTS = {
    "cap": sayable("Cap on an era's income"),
    "discount": sayable("Discount by the river"),
    "extra_cards": sayable("Extra cards for the trailing player"),
    "grant": sayable("Coins for restoring"),
    "prize": sayable("Prize for a city in Reason"),
    "goal": sayable("Score that ends the race"),
    "majority": sayable("Prize for the majority"),
    "card_price": sayable("Price of a card"),
}
_WORDS = {
    "largest_building": sayable("largest building"),
    "total_power": sayable("total power"),
    "own_turn": sayable("on one's own turn"),
    "round_end": sayable("at the round's end"),
}


class KhronosVocabulary(Vocabulary):
    sources_figure = "income"
    actions = _ACTIONS

    def own_metrics(self) -> dict[str, Term]:
        incomes = {
            f"income_{name}": Term(
                say("income {era:in}", era=era),
                say("Coins that a player collects in that era, over the whole game."),
            )
            for name, era in zip(ERAS, ERA, strict=True)
        }
        return {
            **incomes,
            "coins_building": Term(
                say("building rewards"), say("A player's rewards for large buildings.")
            ),
            "coins_house_rules": Term(
                say("house-rule coins"), say("What house rules give or cost a player.")
            ),
            "coins_handicap": Term(
                say("head-start coins"),
                say("What a player starts with beyond the poorest seat."),
            ),
            "shadows": Term(
                say("shadows per game"), say("Buildings that reappear in a later era.")
            ),
            "blocked_shadows": Term(
                say("blocked shadows per game"), say("Shadows that find no room in a later era.")
            ),
            "shrinks": Term(
                say("shrinks per game"),
                say("Buildings that must give way to a rival, each with its twins."),
            ),
        }

    def sources(self) -> dict[str, str]:
        return {
            **{f"income_{name}": str(era) for name, era in zip(ERAS, ERA, strict=True)},
            "coins_building": say("building rewards"),
            "coins_house_rules": say("house rules"),
            "coins_handicap": say("head start"),
        }

    def part_title(self, path: Steps) -> str | None:
        match path:
            case ("values" | "stock" as rule, str(kind), int(size)) if kind in KINDS and size < 3:
                return f"{self.rule(rule).name} ({TILE[KINDS.index(kind)][size]})"
            case ("values" | "stock" | "deck" as rule, str(kind)) if kind in KINDS:
                return f"{self.rule(rule).name} ({KIND[KINDS.index(kind)]})"
            case ("ruin_values" | "restore_cubes" as rule, int(size)):
                return f"{self.rule(rule).name} ({size + 2}×{size + 2})"
            case ("constants", str(name)) if name in _CONSTANTS:
                return translated(_CONSTANTS[name])
            case ("build_reward", int(era)) if era < 2:
                return f"{self.rule('build_reward').name} ({ERA[era]})"
            case ("setup", "coins", *seat):
                return self.rule("start_coins" + "".join(f"[{n}]" for n in seat)).name
        return None

    def word(self, rule: str, text: str) -> str:
        if text in KINDS:
            return str(KIND[KINDS.index(text)])
        return translated(_WORDS[text]) if text in _WORDS else text
