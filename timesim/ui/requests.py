"""What each of a board's controls does. All of it goes through the game's own methods."""

import re
from collections.abc import Callable
from dataclasses import asdict
from pathlib import PurePath
from threading import Thread
from typing import TYPE_CHECKING, Any

from timesim import catalog
from timesim.engine import chance
from timesim.engine.contract import Json
from timesim.engine.workshop import workshop
from timesim.errors import IllegalMove, InputError, located, shown
from timesim.formats.files import MAX_FILE_BYTES, decode
from timesim.language import say
from timesim.language.english import player_names
from timesim.play import scenario, whatif
from timesim.play.history import Start
from timesim.play.sandbox import Sandbox
from timesim.play.script import Script
from timesim.play.session import session
from timesim.ui import rule_sheet

if TYPE_CHECKING:
    from timesim.ui.board import Board

#: Requests that mean the same on any position, and so may follow each other before a reply.
TIMELESS = frozenset({"go_to", "language", "set", "paint", "seat", "shared_screen", "export"})
#: Those that a field sends, and that leave the game's position as it is.
ENTRIES = frozenset({"set", "caption", "rename"})
#: Requests of the controls that a board without tools does not have.
_TOOLS = frozenset(
    {"switch", "rename", "delete", "caption", "compare", "rule", "export", "open"}
    | {"sandbox", "edit", "paint", "set", "play_on"}
)
CHANCE_GAMES = 200


class _Request:
    """One method for each type of request."""

    def __init__(self, board: "Board", request: Json, buffers: list[bytes]) -> None:
        self._board, self._game, self._buffers = board, board._game, buffers
        self._request = request

    def __getitem__(self, key: str) -> Any:
        return self._request[key]

    def _reply(self, kind: str, data: bytes | None = None, **content: Any) -> None:
        self._board._reply(self._request, kind, data, **content)

    def _needs_a_person(self) -> None:
        if session(self._game).sandbox:
            raise InputError(say("Close the sandbox first, or play on from it."))
        if self._board._veiled():
            raise InputError(say("Show your cards first."))
        if self._board._bot_to_move() is not None:
            raise InputError(say("It is a bot's turn."))

    def play(self) -> None:
        self._needs_a_person()
        self._play(self["move"])

    def bot(self) -> None:
        if (bot := self._board._bot_to_move()) is not None:
            self._play(self._game.suggest(bot))

    def _play(self, move: str) -> None:
        self._board._playing = True
        try:
            self._game.play(move)
        finally:
            self._board._playing = False

    def undo(self) -> None:
        if sandbox := session(self._game).sandbox:
            sandbox.undo()
        else:
            self._skip_bots(
                range(
                    session(self._game).history.cursor - 1,
                    session(self._game).history.floor - 1,
                    -1,
                )
            )

    def redo(self) -> None:
        self._skip_bots(
            range(session(self._game).history.cursor + 1, len(session(self._game).history.path))
        )

    def _skip_bots(self, places: range) -> None:
        """Go to the nearest of these places at which a person decides."""
        history, bots = session(self._game).history, self._board.bots
        deciders = ((n, history.nodes[history.path[n]].moment.decider) for n in places)
        if places:
            personal = (n for n, seat in deciders if f"p{seat + 1}" not in bots)
            self._game.go_to(next(personal, places[0]))

    def go_to(self) -> None:
        self._game.go_to(self["move"])

    def restart(self) -> None:
        self._game.go_to(session(self._game).history.floor)

    def foresee(self) -> None:
        try:
            self._needs_a_person()
            self._reply("foresight", **self._foresight(self["move"]))
        except (IllegalMove, InputError) as refusal:
            self._reply("foresight", move=self["move"], refusal=str(refusal), steps=[])

    def hint(self) -> None:
        self._needs_a_person()
        self._reply("hint", **self._foresight(self._game.suggest(self["bot"])), bot=self["bot"])

    def _foresight(self, move: str) -> Json:
        account, end = whatif.foresee(session(self._game).history.now, move)
        view = workshop(end.engine).conceal(end.view(), ())
        return {"move": move, "steps": [asdict(step) for step in account], "view": view}

    def explain(self) -> None:
        steps = [asdict(step) for step in self._game.explain(self["subject"])]
        self._reply("explanation", subject=self["subject"], steps=steps)

    def language(self) -> None:
        self._game.language = self["code"]

    def seat(self) -> None:
        seats = set(player_names(self._game.players)) - {self["seat"]}
        others = {seat: bot for seat, bot in self._board.bots.items() if seat in seats}
        self._board.bots = others | ({self["seat"]: self["bot"]} if self["bot"] else {})

    def shared_screen(self) -> None:
        self._board.shared_screen = bool(self["on"])

    def reveal(self) -> None:
        self._board._revealed = session(self._game).history.now.decider
        self._board._refresh()

    def new_game(self) -> None:
        game = self._game
        engine = catalog.configure(
            game.name, self["players"], {} if game.puzzle else game.rules, None
        )
        seed = chance.choose_seed(None)
        session(game).history.plant(Start(engine, seed), f"seed {seed}")
        session(game).changed()

    def switch(self) -> None:
        self._game.switch(self["branch"])

    def rename(self) -> None:
        self._game.rename_branch(self["name"])

    def delete(self) -> None:
        self._game.delete_branch(self["branch"])

    def caption(self) -> None:
        self._game.caption = self["text"]

    def compare(self) -> None:
        from timesim.ui import style

        names = self._game.branch, self["branch"]
        picture = style.image(self._game.plot_branches(*names), "png")
        self._reply("comparison", picture, names=names, lines=self._game.differences(*names))

    def rule(self) -> None:
        changes = rule_sheet.change(session(self._game).engine.rules, self["key"], self["text"])
        self._reply("divergence", lines=self._game.change_rules(**changes).sentences)

    def sandbox(self) -> None:
        """One that was closed by a click opens again as it was, on the same position."""
        game, shelf = self._game, self._board._shelf
        if not self["open"] and (sandbox := session(game).sandbox):
            shelf.clear()
            shelf[session(game).history.now] = sandbox
            sandbox.close()
        elif self["open"] and not session(game).sandbox:
            session(game).sandbox = shelf.pop(session(game).history.now, None) or Sandbox(game)
            session(game).changed()

    def edit(self) -> None:
        self._game.sandbox().edit(self["command"], ripple=bool(self._request.get("ripple")))

    paint = edit

    def set(self) -> None:
        self._game.sandbox().set(**self["setup"])

    def play_on(self) -> None:
        self._game.sandbox().play_on()

    def chances(self) -> None:
        """In a thread, so that the boards go on answering."""
        game = self._game.copy()
        if sandbox := session(self._game).sandbox:
            session(game).history.plant(sandbox._as_start(), "sandbox")
        if not self._board._busy:
            self._board._busy = True
            self._reply("chances", rows=None)
            Thread(target=self._simulate, args=(game,), daemon=True).start()

    def _simulate(self, game: Any) -> None:
        from timesim.lab.studies.win_chances import win_chances

        try:
            table = win_chances(game, games=CHANCE_GAMES, progress=False).table
            rows = table[["estimate", "low", "high"]].to_numpy().tolist()
            where = {"branch": game.branch, "played": len(game.moves)}
            self._reply("chances", rows=rows, games=CHANCE_GAMES, **where)
        except Exception as error:  # a thread's failure would be seen nowhere
            self._reply("problem", rule="error", text=str(error))
        finally:
            self._board._busy = False

    def export(self) -> None:
        from timesim.ui import replay, style

        game = self._game
        makers: dict[str, Callable[[], bytes]] = {
            "toml": lambda: game.to_scenario().encode(),
            "py": lambda: game.to_python().encode(errors="replace"),
            "svg": lambda: style.image(game.plot(), "svg"),
            "png": lambda: style.image(game.plot(), "png"),
            "pdf": lambda: style.image(game.plot("worksheet"), "pdf"),
            "html": lambda: replay.page(game).encode(errors="replace"),
        }
        stem = re.sub(r"\W+", "-", game.title.lower())[:60].strip("-") or game.name
        self._reply("file", makers[self["format"]](), name=f"{stem}.{self['format']}")

    def open(self) -> None:
        """The file's branches join the game's own, so that nothing is lost."""
        game, name = self._game, str(self["name"])
        with located(f"{name}: "):
            if len(self._buffers[0]) > MAX_FILE_BYTES:
                raise InputError(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
            outcome = scenario.play_script(Script.parse(decode(bytes(self._buffers[0]))), {})
            if outcome.refusal:
                raise InputError(str(outcome.refusal))
            if outcome.game.name != game.name:
                raise InputError(
                    say("That is a game of {title}.", title=session(outcome.game).engine.title)
                )
        session(game).history.adopt(
            session(outcome.game).history,
            outcome.game.title.strip() or PurePath(name).stem or "opened",
        )
        session(game).changed()


def handle(board: "Board", request: Json, buffers: list[bytes]) -> None:
    kind = request.get("type")
    if not isinstance(kind, str) or kind.startswith("_") or kind not in vars(_Request):
        raise InputError(f"{shown(kind)} is no request.")
    if kind in _TOOLS and not board._has_tools() and not session(board._game).sandbox:
        raise InputError(f"{kind}: this board has no tools.")
    getattr(_Request(board, request, buffers), kind)()
