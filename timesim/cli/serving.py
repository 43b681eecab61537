"""Commands for a class."""

from typing import Annotated

import typer

from timesim.cli.options import Language
from timesim.language import choose_language

commands = typer.Typer()


@commands.command()
def serve(
    lessons: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[LESSON]...",
            help="Serve only these: a lesson's number or name, a puzzle, a game, "
            "or a scenario or notebook of your own.",
            show_default=False,
        ),
    ] = None,
    language: Language = "en",
    host: Annotated[
        str, typer.Option("--host", "--ip", help="0.0.0.0 opens it to the room, with a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="[default: the first free one from 8866]")
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="TIMESIM_TOKEN", help="A token of your choice.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the start page here.")] = True,
    visitors: Annotated[int, typer.Option(min=1, help="The most pages open at once.")] = 40,
    idle: Annotated[float, typer.Option(help="Minutes after which an unused page is ended.")] = 45,
    base_url: Annotated[str, typer.Option(help="The path under which a proxy shows it.")] = "/",
) -> None:
    """Serve the games, puzzles and lessons as plain web pages, with no code in sight."""
    from timesim.classroom import server

    server.serve(
        lessons or [],
        language=choose_language(language),
        host=host,
        port=port,
        token=token,
        base_url=base_url,
        most_visitors=visitors,
        idle_minutes=idle,
        browser=browser,
    )
