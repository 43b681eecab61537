"""Why one move was better than another, as the engine tells both."""

from timesim.bots.base import Bot
from timesim.bots.features import features_of
from timesim.engine.batch import ONLY
from timesim.engine.moment import Moment
from timesim.engine.workshop import workshop
from timesim.language import say, translated
from timesim.language.english import player_name
from timesim.play import whatif


def reason(before: Moment, played: str, better: str, bot: Bot) -> str:
    """The plainest difference between the two outcomes that speaks for the better move."""
    was, could = (whatif.foresight(before, move) for move in (played, better))
    if gain := _gain(before, was.end, could.end):
        return gain
    if not could.end.over and could.end.decider == before.decider:
        engine = before.engine
        sequel = bot.choose(engine, could.end.state, ONLY, ONLY)
        if not features_of(engine).is_last_word(sequel)[0]:
            move = whatif.in_words(could.end, engine.write(int(sequel[0])))
            return say("Then it goes on: {move}", move=move)
    return say("That pays off in the moves to come.")


def _gain(before: Moment, was: Moment, could: Moment) -> str:
    """The largest change of a stake or a score in the mover's favour, if there is any."""
    engine, seat, shop = before.engine, before.decider, workshop(before.engine)
    stakes = [each.snapshot()[shop.STAKE] for each in (was, could)]
    measures = {translated(shop.LABELS[shop.STAKE]): stakes}
    if was.decider == could.decider:  # else one has collected what the other has yet to
        measures[say("Score")] = [engine.scores(each.state)[:, 0].tolist() for each in (was, could)]
    gain, _, what, player, now, then = max(
        ((then - now) * (1 if player == seat else -1), player == seat, what, player, now, then)
        for what, pair in measures.items()
        for player, (now, then) in enumerate(zip(*pair, strict=True))
    )
    about = {"what": what, "who": player_name(player), "then": then, "now": now}
    return say("{what} of {who} would be {then}, not {now}.", **about) if gain > 0 else ""
