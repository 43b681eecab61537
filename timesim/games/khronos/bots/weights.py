"""What the greedy bot values in Khronos, in coins, and its styles."""

from timesim.bots.ratings import weight
from timesim.bots.tactics import Style
from timesim.engine.parameters import Model
from timesim.language import sayable


class Weights(Model):
    income: float = weight(0.7, "A coin of income to come, against a coin in hand.")
    might: float = weight(1.0, "Its own income in Might.")
    faith: float = weight(1.0, "Its own income in Faith.")
    reason: float = weight(1.0, "Its own income in Reason.")
    third_era: float = weight(0.4, "Income in its poorest era, where no pawn is likely to stand.")
    rivalry: float = weight(0.6, "A coin that the other players lose, shared out among them.")
    risk: float = weight(0.8, "The chance of losing a domain that only a 1×1 holds.")
    ruins: float = weight(0.4, "A ruin in its domain, against the restored building.")
    military: float = weight(0.0, "Coins that it would give to play a military card.")
    religious: float = weight(0.0, "The same for a religious card.")
    civil: float = weight(0.0, "The same for a civil card.")
    thrift: float = weight(1.0, "A coin spent on travel, an exchange or a demolition.")
    fresh_card: float = weight(0.6, "Coins that it expects from a newly drawn card.")


STYLES = {
    "warlord": Style(
        sayable("Warlord"),
        sayable("Greedy, and keen on Might and on hurting others."),
        {"might": 2.0, "faith": 0.6, "military": 0.4, "rivalry": 1.5},
    ),
    "bishop": Style(
        sayable("Bishop"),
        sayable("Greedy, and keen on Faith."),
        {"faith": 2.0, "might": 0.6, "religious": 0.4},
    ),
    "restorer": Style(
        sayable("Restorer"),
        sayable("Greedy, and keen on Reason."),
        {"reason": 3.0, "might": 0.6, "third_era": 0.8},
    ),
}
