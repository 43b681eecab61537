"""Requests about who sits where, who may see what, and in which language."""

from timesim.errors import choose
from timesim.language import LANGUAGES, choose_language, say
from timesim.language.english import player_names
from timesim.ui.table import opponents
from timesim.ui.table.request import Request


def hello(request: Request) -> None:
    """A page has opened. Where nobody has chosen a language, the game takes the browser's."""
    own = request.session
    wished = (str(tag).lower().partition("-")[0] for tag in request.field("languages", list, []))
    code = next((code for code in wished if code in LANGUAGES), own.language)
    if not request.viewer.own_language and not own.language_chosen and code != own.language:
        own.language = code
        own.changed()
    # A notebook that was closed without saving opens on a board from before its latest game.
    if request.table.autosave and request.table.autosave.look_for_later_games():
        request.table.changed()


def language(request: Request) -> None:
    code = choose_language(request.field("code", str))
    if request.viewer.own_language:
        request.viewer.own_language = code
        request.table.changed()
    else:
        request.game.language = code


def _seat_of(request: Request) -> str:
    return choose("seat", request.field("seat", str), player_names(request.game.players))


def seat(request: Request) -> None:
    """Give a seat to one of the bots on offer, or with "" to a person."""
    table, place, bot = request.table, _seat_of(request), request.field("bot", str)
    if bot:
        choose("bot", bot, opponents.offered(request.game.name))
    others = {each: other for each, other in table.bots.items() if each != place}
    bots = others | ({place: bot} if bot else {})
    viewer = request.viewer
    opens = not bot or len(bots) == request.game.players
    if opens and viewer.has_secrets and not viewer.shared_screen:
        _ask_to_uncover(request)
    table.bots = bots


def name(request: Request) -> None:
    request.game.names = {**request.game.names, _seat_of(request): request.field("name", str)}


def shared_screen(request: Request) -> None:
    viewer, on = request.viewer, request.field("on", bool)
    if not on and viewer.has_secrets and len(viewer.plays) != 1:
        _ask_to_uncover(request)
    viewer.share_screen(on)
    request.session.changed()


def _ask_to_uncover(request: Request) -> None:
    request.ask(say("That shows cards which are hidden now."), show=say("Show them"))


def reveal(request: Request) -> None:
    if request.viewer.veiled:
        request.viewer.reveal()
        request.table.changed()
