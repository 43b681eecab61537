"""A branch from its start to its end, for people without Python: as a page, or as a GIF."""

import io
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from timesim.errors import InputError
from timesim.formats.files import FilePath, write_atomically
from timesim.language import catalogue, say, spoken
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui import assets, figures, frames

MAX_MOVES = 2000
_SECONDS_PER_WORD, _LEAST_SECONDS = 0.12, 1.2


def save(game: Game, path: FilePath) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in (".html", ".htm", ".gif"):
        raise InputError(f"{path}: must end in .html or .gif.")
    write_atomically(path, gif(game) if suffix == ".gif" else page(game).encode(errors="replace"))


def _check_length(game: Game) -> None:
    if (moves := len(session(game).history.path) - 1) > MAX_MOVES:
        raise InputError(f"A replay holds up to {MAX_MOVES:,} moves, but this has {moves:,}.")


def page(game: Game) -> str:
    import jinja2

    _check_length(game)
    nodes = [session(game).history.nodes[number] for number in session(game).history.path]
    if (puzzle := session(game).history.start.puzzle) and not nodes[
        session(game).history.floor
    ].caption:
        nodes[session(game).history.floor] = replace(
            nodes[session(game).history.floor], caption=puzzle.task
        )
    recording = {
        "heading": frames.heading(game),
        "positions": [frames.position(node) for node in nodes],
        "log": [frames.entry(number, node.moment) for number, node in enumerate(nodes)][1:],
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
    from PIL import Image
    from tqdm.auto import tqdm

    _check_length(game)
    game, places = game.copy(), range(len(session(game).history.path))
    painter, nodes = figures.painter(game), session(game).history.nodes
    aspect = max(
        painter.aspect(nodes[number].moment.view()) for number in session(game).history.path
    )
    images, durations = [], []
    for place in tqdm(places, unit=" moves", disable=None, leave=False):
        session(game).history.cursor = place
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
