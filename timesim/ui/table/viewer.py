"""One page's place at a table: what it sees, and what it may ask for."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.language import catalogue, choose_language, speaking
from timesim.language.english import player_name, player_names
from timesim.play.history import Start
from timesim.ui import frames, rule_sheet
from timesim.ui.table import opponents, recent_games, requests, reviewing, secrets
from timesim.ui.table.request import Permission, Request
from timesim.ui.table.table import Table

Send = Callable[[Json, bytes | None], None]


class Viewer:
    """What one page is shown of a table, and the handling of its requests.

    Parameters
    ----------
    table
        Observe it, and send `frame()` after each change.
    send
        Takes each reply to this viewer's requests, with the bytes of a file or `None`.
    seats
        The seats that it sees and moves for; none for a projector. `None` is the table's only
        screen, which plays every seat that has no bot.
    language
        Its own language. By default it follows the game's.
    tools
        Whether it has the sandbox, branches, rules and files. Only the table's only screen can.
    without
        Types of request that it lacks, such as "hint" or "new_game". Their controls vanish.

    Examples
    --------
    >>> viewer = Viewer(Table(timesim.new("khronos", seed=1)), print, seats={1})
    >>> viewer.frame()["view"]["hands"][0]
    ['hidden', 'hidden', 'hidden', 'hidden']
    """

    def __init__(
        self,
        table: Table,
        send: Send,
        *,
        seats: Collection[int] | None = None,
        language: str | None = None,
        tools: bool = False,
        without: Collection[str] = (),
    ) -> None:
        self.table, self.send, self.seats = table, send, seats
        self.own_language = None if language is None else choose_language(language)
        self.tools, self.without = tools, frozenset(without)
        #: Whether Undo, at the start of a new game, goes back to the game before.
        self.undoes_new_game = True
        #: The seat whose player has said that nobody else is looking, and the game of it.
        self._revealed: tuple[int, Start] | None = None
        #: The types of its requests whose work is still under way.
        self.waiting: set[str] = set()
        self.reviewed: reviewing.Reviewed | None = None

    @property
    def shared_screen(self) -> bool:
        """Whether people take turns at it, so that each must uncover their cards."""
        return self.seats is None and self.table.session.history.seats.shared_screen

    def share_screen(self, on: bool) -> None:
        """Set `shared_screen` for the present game. Tell the game's listeners then."""
        self.table.session.history.reseat(shared_screen=on)
        self._revealed = None

    def reveal(self) -> None:
        """Uncover the cards of the player on turn."""
        self._revealed = self._on_turn()

    def _on_turn(self) -> tuple[int, Start]:
        history = self.table.session.history
        return history.now.decider, history.start

    @property
    def language(self) -> str:
        return self.own_language or self.table.game.language

    # What it sees.

    @property
    def plays(self) -> frozenset[int]:
        """The seats that it moves for."""
        people = self.table.people
        return people if self.seats is None else people & frozenset(self.seats)

    @property
    def in_sandbox(self) -> bool:
        return self.seats is None and self.table.session.sandbox is not None

    @property
    def veiled(self) -> bool:
        """Whether a person is on turn at a shared screen whose secrets are still covered."""
        now = self.table.session.history.now
        if not self.shared_screen or now.over or self.in_sandbox:
            return False
        return now.decider in self.plays and self._on_turn() != self._revealed

    @property
    def withheld(self) -> frozenset[int]:
        """The seats whose cards are secret in a saved game that has this very deal."""
        kept = self.table.autosave
        return kept.secret_seats() if kept and not self.in_sandbox else frozenset()

    @property
    def idle(self) -> bool:
        """Whether it can make no move now."""
        now = self.table.session.history.now
        waits = self.veiled or self.table.paused
        return now.over or now.decider not in self.plays - self.withheld or waits

    @property
    def sees(self) -> frozenset[int]:
        """The seats whose secrets it is shown. The only screen sees all once the game is over."""
        if self.seats is None and (self.in_sandbox or self.table.game.over):
            return self._everyone
        return self.sees_on(self.table.session.history.path[0])

    def sees_on(self, root: int) -> frozenset[int]:
        """The same for the game that begins there, while it goes on. People see no bot's."""
        history = self.table.session.history
        seats, start = history.seats_by_root[root], history.starts[root]
        if self.seats is not None:
            return frozenset(self.seats)
        covered = seats.covered(start.engine.players)
        if self._revealed and self._revealed[1] is start and not self.veiled:
            covered -= self.plays & {self._revealed[0]}
        return self._everyone - covered - self.withheld

    @property
    def _everyone(self) -> frozenset[int]:
        # Other branches may have more seats than this one.
        return frozenset(range(self.table.session.engine.player_range[-1]))

    @property
    def has_secrets(self) -> bool:
        """Whether anything is kept from it."""
        return not self.sees.issuperset(range(self.table.game.players))

    def seen(self, moment: Moment) -> Moment:
        """The moment as this viewer may see it."""
        return secrets.seen(moment, self.sees)

    def frame(self) -> Json:
        """All that its board shows now."""
        table, game, now = self.table, self.table.game, self.table.session.history.now
        if self.veiled:
            self._revealed = None  # so that it is covered again when the turn comes back
        bots = [table.bots.get(seat) for seat in player_names(game.players)]
        seated = ["" if bot is None else opponents.name(bot, now.engine) for bot in bots]
        bot_turn = "" if table.bot_to_move() is None else "waiting"
        sees, may, offered = self.sees, self.may(), opponents.offered(game.name)
        seen, seen_move = partial(secrets.seen, seats=sees), partial(secrets.seen_move, seats=sees)
        with speaking(self.language):
            frame = {
                **frames.frame(game, seen, seen_move, self.in_sandbox),
                "names": [self.names().get(seat, "") for seat in player_names(game.players)],
                "revision": table.revision,
                "since": table.since,
                "may": sorted(may),
                "tools": Permission.TOOLS in self._rights(),
                "seats": None if self.seats is None else sorted(self.seats),
                "bots": seated,
                "botNames": offered,
                "botMenu": opponents.menu([*offered, *filter(None, seated)]),
                "adviser": opponents.ADVISER,
                "botTurn": "moving" if bot_turn and table.bots_go_on else bot_turn,
                "asksBots": "bot" in may and not table.drives_bots,
                "idle": self.idle,
                "canUndo": self._can_undo(),
                "paused": table.paused,
                "review": reviewing.standing(self),
                "wish": self._wish(),
                "sharedScreen": self.shared_screen,
                "veiled": self.veiled,
                "withheld": now.decider in self.plays & self.withheld,
                "undoesNewGame": self.undoes_new_game,
                "firstTime": table.first_time and Permission.TOOLS in self._rights(),
                **recent_games.notes(table),
            }
        if "switch" not in may:  # a branch's name may tell of rules and lines that were tried
            frame["branch"], frame["branches"] = "", []
        return self.named(frame)

    def _can_undo(self) -> bool:
        history = self.table.session.history
        if Permission.HISTORY not in self._rights():
            return self.table.place_to_undo(self.plays) is not None
        return history.cursor > history.floor or history.left is not None

    def _wish(self) -> Json | None:
        if (wish := self.table.wish) is None:
            return None
        return {"player": player_name(wish.seat), "asked": bool(wish.awaited & self.plays)}

    def words(self) -> dict[str, str]:
        """The translations of the board's own words."""
        return catalogue(self.language, "board")

    def sheet(self) -> Json:
        """The rules panel's content, and the titles of the changes that a new game would keep."""
        start = self.table.session.history.start
        with speaking(self.language):
            kept = [] if start.puzzle else rule_sheet.changed(start.variant.rules)
            return {**(rule_sheet.sheet(start.engine) if self.tools else {}), "kept": kept}

    def names(self) -> Mapping[str, str]:
        """What it calls the players, by seat. It is asked in the viewer's language."""
        return self.table.session.names

    def named(self, content: Json) -> Json:
        """The content with the players' names in its sentences."""
        with speaking(self.language):
            return frames.named(content, self.names())

    # What it may ask for.

    def _rights(self) -> set[Permission]:
        whole, table = self.seats is None, self.table
        # Each tool could show a hand, so at a shared screen they wait for the game's end.
        tools = self.tools and (not self.shared_screen or table.game.over)
        held = {
            Permission.WATCH: True,
            Permission.PLAY: whole or bool(self.plays),
            Permission.HISTORY: whole or (bool(self.plays) and self.plays == table.people),
            Permission.HOST: whole,
            Permission.KEEP: whole and table.autosave is not None,
            Permission.FILES: whole and self.tools,
            Permission.TOOLS: whole and tools,
            Permission.SANDBOX: whole and (tools or self.in_sandbox),
        }
        return {right for right, holds in held.items() if holds}

    def may(self) -> set[str]:
        """The types of request that it may send now."""
        rights = self._rights()
        return {
            name for name, kind in requests.KINDS.items() if kind.right in rights
        } - self.without

    def handle(self, request: object, buffers: Sequence[bytes] = ()) -> None:
        """Do what the page asks for. Whatever goes wrong is sent as a reply, and not raised."""
        asked = Request(self, request if isinstance(request, dict) else {}, buffers)
        if asked.content.get("receipt"):
            asked.reply("receipt")  # so that the page knows that somebody is still here
        asked.attempt(lambda: requests.handle(asked))
