"""The words on a server's own pages, in the spoken language."""

from timesim.language import say


def texts() -> dict[str, str]:
    return {
        "motto": say("Two board games about time. Play them, and see what changes."),
        "games": say("Board games"),
        "puzzles": say("Puzzles"),
        "lessons": say("Lessons"),
        "own": say("From your teacher"),
        "game": say("Play against the computer"),
        "pair": say("Play together at one screen"),
        "order": say("From easy to hard"),
        "english": say("The lessons are in English."),
        "home": say("Start page"),
        "next": say("Next puzzle"),
        "loading": say("Setting up the table…"),
        "ended": say("This page was left alone for too long, or the server has stopped."),
        "again": say("Open it again"),
        "locked": say("Type the token that your teacher shows you."),
        "wrong": say("That is not the token. Look again!"),
        "token": say("Token"),
        "enter": say("Come in"),
        "full": say("All tables are taken. Close a page that you no longer need, or share one."),
        "waiting": say("This page tries again by itself."),
        "missing": say("There is no such page."),
        "failed": say("This page could not be set up. Tell your teacher."),
    }
