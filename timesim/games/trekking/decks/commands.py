"""Commands for a class's own cards."""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from timesim.cli.options import Language
from timesim.errors import InputError, located
from timesim.formats.files import write_atomically
from timesim.language import say, say_number, speaking

commands = typer.Typer()
deck = typer.Typer(help="Make a deck of your own events for Trekking.", no_args_is_help=True)
commands.add_typer(deck, name="deck")


@deck.command()
def template(
    file: Annotated[Path, typer.Argument(help="A new XLSX file.", show_default=False)],
    language: Language = "en",
) -> None:
    """Write a workbook to fill with titles and years."""
    from timesim.games.trekking.decks import deck_files

    if file.suffix.lower() != ".xlsx":
        raise InputError(f"{file}: must end in .xlsx.")
    with speaking(language):
        write_atomically(file, deck_files.template(file.name), overwrite=False)
    print(f'Fill in titles and years, save it, and run: timesim deck check "{file}"')


@deck.command()
def check(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV, XLSX or ODS file.", show_default=False)],
    out: Annotated[
        Path | None, typer.Option(help="Write the completed table to a new CSV or XLSX file.")
    ] = None,
    days: Annotated[int, typer.Option(help="Days in the game that it is for.")] = 3,
    day_hours: Annotated[int, typer.Option(help="Hours in each of them.")] = 12,
    language: Language = "en",
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Leave out the rows that cannot be used.")
    ] = False,
    first_year_of_spans: Annotated[
        bool, typer.Option("--first-year-of-spans", help="Read 1914–18 as 1914.")
    ] = False,
) -> None:
    """Say what is read from a table of cards, and what is filled in."""
    from timesim.games.trekking.decks import content, deck_files
    from timesim.games.trekking.rules.parameters import Rules
    from timesim.games.trekking.text.words import year

    if out and out.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"--out: {out} must end in .csv or .xlsx.")
    Rules.read({"days": days, "day_hours": day_hours})
    with speaking(language):
        cards, filled = content.read_deck(
            file,
            days,
            day_hours,
            skip_bad_rows=skip_bad_rows,
            first_year_of_spans=first_year_of_spans,
        )
        with located(f"{file}: "):
            content.write_cards(cards)  # a game holds it to a size
    events = sorted(cards[: len(cards) - filled.repeats], key=lambda card: card.year)
    sizes = Counter(card.day for card in cards)
    with speaking(language):
        dates = [year(card.year, card.approximate) for card in events]
        width = max(map(len, dates))
        for date, card in zip(dates, events, strict=True):
            print(f"{date:>{width}}  {card.title or card.id}")
        print()
        print(say_number("{n} event was read.", "{n} events were read.", len(events)))
        print(*list(filled.changes()) or [say("Nothing had to be filled in.")], sep="\n")
        by_day = ", ".join(str(sizes[day]) for day in range(1, days + 1))
        print(say("Cards by day: {numbers}.", numbers=by_day), *filled.warnings(), sep="\n")
        if out:
            write = deck_files.as_csv if out.suffix.lower() == ".csv" else deck_files.completed
            write_atomically(out, write(cards), overwrite=False)
            print(say("The completed table is in {file}.", file=os.fspath(out)))
