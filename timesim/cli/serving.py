"""Commands for a class."""

from pathlib import Path
from typing import Annotated

import typer

from timesim.language import choose_language

commands = typer.Typer()


@commands.command()
def serve(
    lessons: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[LESSON]...",
            help="Serve only these: a lesson's number or name, a puzzle, a game, "
            "or a scenario, deck, notebook or .py game of your own.",
            show_default=False,
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder that keeps the class's work. [default: one in your user's data]",
        ),
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="en, de or it. [default: each browser's own]")
    ] = None,
    host: Annotated[
        str, typer.Option("--host", "--ip", help="0.0.0.0 opens it to the room, with a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="[default: the first free one from 8866]")
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="TIMESIM_TOKEN", help="A code of your choice, for pupils.")
    ] = None,
    teacher_key: Annotated[
        str | None,
        typer.Option(envvar="TIMESIM_TEACHER_KEY", help="A key of your choice, for your own page."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a first page here.")] = True,
    visitors: Annotated[
        int | None,
        typer.Option(min=1, help="The most pages open at once. [default: 1000; 40 of notebooks]"),
    ] = None,
    idle: Annotated[
        float, typer.Option(help="Minutes after which an unused notebook's page is ended.")
    ] = 45,
    base_url: Annotated[str, typer.Option(help="The path under which a proxy shows it.")] = "/",
) -> None:
    """Serve the games, puzzles and lessons as plain web pages, with no code in sight."""
    from timesim.classroom import server

    server.serve(
        lessons or [],
        language=None if language is None else choose_language(language),
        host=host,
        port=port,
        token=token,
        teacher_key=teacher_key,
        base_url=base_url,
        most_visitors=visitors,
        idle_minutes=idle,
        data=data,
        browser=browser,
    )
