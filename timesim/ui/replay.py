"""A branch from its start to its end, for people without Python: as a page, or as a GIF."""

import io
from dataclasses import replace
from importlib.resources import files
from itertools import chain, pairwise
from pathlib import Path

from timesim.errors import InputError
from timesim.formats.files import FilePath, write_atomically
from timesim.language import catalogue, numeral, say, spoken
from timesim.play import reading
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui import assets, frames
from timesim.ui.diffs import patch

MAX_MOVES = 2000
_SECONDS_PER_WORD, _LEAST_SECONDS = 0.12, 1.2


def save(game: Game, path: FilePath) -> None:
    """Write a page or a GIF, as the name says. An untried puzzle shows its solution."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".html", ".htm", ".gif"):
        raise InputError(f"{path}: must end in .html or .gif.")
    game = _solved(game)
    write_atomically(path, gif(game) if suffix == ".gif" else page(game).encode(errors="replace"))


def _solved(game: Game) -> Game:
    copy = game.copy()
    history = session(copy).history
    if (puzzle := history.start.puzzle) and len(history.path) - 1 == history.floor:
        reading.play_moves(history, puzzle.solution, [])
    return copy


def _check_length(game: Game) -> None:
    if (moves := len(session(game).history.path) - 1) > MAX_MOVES:
        about = {"most": numeral(MAX_MOVES), "n": numeral(moves)}
        raise InputError(say("A replay holds up to {most} moves, but this has {n}.", **about))


def page(game: Game) -> str:
    """One file that holds the boards' modules, the first position, and what each move changes."""
    import jinja2

    _check_length(game)
    history, names = session(game).history, game.names
    nodes, puzzle = [history.nodes[number] for number in history.path], history.start.puzzle
    if puzzle and not nodes[history.floor].caption:
        nodes[history.floor] = replace(nodes[history.floor], caption=puzzle.task)
    positions = (frames.named(frames.position(node, bool(puzzle)), names) for node in nodes)
    log = [frames.entry(n, node.moment, bool(puzzle)) for n, node in enumerate(nodes)][1:]
    recording = {
        "heading": frames.heading(game),
        "changes": [patch(*pair) for pair in pairwise(chain([None], positions))],
        "log": [frames.named(entry, names) for entry in log],
        "words": catalogue(spoken(), "board"),
    }
    source = files(__package__).joinpath("pages/replay.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    link, modules = assets.modules()
    return environment.from_string(source).render(
        language=spoken(),
        title=session(game).heading or session(game).engine.title,
        footer=say("Made with Timesim, an unofficial simulator."),
        style=assets.style(),
        link=link,
        modules=modules,
        recording=recording,
    )


def gif(game: Game) -> bytes:
    """A picture for each position, which stays for as long as its text takes to read."""
    from PIL import Image
    from tqdm.auto import tqdm

    from timesim.ui import figures  # loads matplotlib, which a page does without

    _check_length(game)
    game = game.copy()
    history, painter = session(game).history, figures.painter(game)
    aspect = max(painter.aspect(history.nodes[number].moment.view()) for number in history.path)
    images, durations = [], []
    for place in tqdm(range(len(history.path)), unit=" moves", disable=None, leave=False):
        history.cursor = place
        told = figures.narration(game)
        picture = figures.position(game, aspect=aspect, below=told).png()
        colours = Image.open(io.BytesIO(picture)).convert("RGB")
        images.append(colours.quantize(method=Image.Quantize.FASTOCTREE))
        durations.append(1000 * max(_LEAST_SECONDS, _SECONDS_PER_WORD * len(told.split())))
    durations[-1] += 3000
    buffer = io.BytesIO()
    images[0].save(
        buffer, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
    )
    return buffer.getvalue()
