"""Errors as a player reads them. A program is also told keys, ids and notation."""

import re

from timesim.engine.moment import Moment
from timesim.engine.workshop import workshop
from timesim.errors import IllegalMove
from timesim.lab.run.measuring import vocabulary
from timesim.language import say, translated
from timesim.language.phrases import sentence

#: Where a problem lies, as in `rules.values.civil, entry 2: `.
_PLACE = re.compile(r"(?:(?P<table>rules|setup)\.)?(?P<path>[a-z_]+(\.[^:,]*)?)(, [^:]*)?: ")
#: An id behind a card's title, as in “Cheer at Olympia” ('olympia').
_ID = re.compile(r" \('[^']*'\)")


def refusal(error: IllegalMove, now: Moment) -> str:
    """The answers to an open question are buttons, so their notation is left out."""
    if error.rule == "pending" and now.prompt:
        return say("Answer the question first: {question}", question=now.prompt)
    return str(error)


def plainly(problem: str, now: Moment, field: str = "") -> str:
    """Under the plain name of its place, or under none if it is shown beside that `field`."""
    if not (place := _PLACE.match(problem)):
        return problem
    path, cause = place["path"], _ID.sub("", problem[place.end() :])
    if place["table"] == "rules" and path != field:
        return f"{vocabulary(now.engine).rule(path).title}: {cause}"
    label = workshop(now.engine).LABELS.get(path) if place["table"] == "setup" else None
    return f"{translated(label)}: {cause}" if label else sentence(cause)
