"""Requests of the workbench: branches, rules and the sandbox."""

from functools import partial

from timesim.errors import InputError, shown
from timesim.language import say
from timesim.language.english import player_name
from timesim.play.history import branch_title
from timesim.play.sandbox import Sandbox
from timesim.ui import rule_sheet
from timesim.ui.table import problems, secrets
from timesim.ui.table.request import Request


def switch(request: Request) -> None:
    request.game.switch(request.field("branch", str))


def rename(request: Request) -> None:
    request.game.rename_branch(request.field("name", str))


def delete(request: Request) -> None:
    request.game.delete_branch(request.field("branch", str))


def caption(request: Request) -> None:
    request.game.caption = request.field("text", str)


def compare(request: Request) -> None:
    from timesim.ui import comparison, style  # loads matplotlib

    names = request.game.branch, request.field("branch", str)
    one, other = (request.viewer.sees_on(request.session.history.root(name)) for name in names)
    game = secrets.seen_game(request.game, one & other)
    picture = style.image(comparison.branches(game, *names), "png")
    request.reply(
        "comparison", picture, names=list(map(branch_title, names)), lines=game.differences(*names)
    )


def rule(request: Request) -> None:
    """A text that will not do is answered as by `check`, so that it stays in its field.

    `way` takes one of the options that the answer offered, by its label.
    """
    key, text, own = request.field("key", str), request.field("text", str), request.session
    try:
        changes = rule_sheet.change(own.engine, key, text)
        if way := request.field("way", str, ""):
            offers = error.offers if (error := _fault(request)) else []
            changes |= next((offer.rules for offer in offers if offer.label == way), {})
        seen = partial(secrets.seen, seats=request.viewer.sees)
        name = rule_sheet.change_title(own.engine.variant.changed(changes).engine(), key)
        lines = own.change_rules(changes, seen, name).sentences
    except InputError as refusal:
        _checked(request, refusal)
        return
    request.reply("divergence", key=key, typed=text, lines=lines)


def check(request: Request) -> None:
    """What is wrong with a rule as it has been typed so far, if anything."""
    _checked(request, _fault(request))


def _fault(request: Request) -> InputError | None:
    key, text = request.field("key", str), request.field("text", str)
    engine = request.session.engine
    try:
        engine.variant.changed(rule_sheet.change(engine, key, text)).engine()
    except InputError as error:
        return error
    return None


def _checked(request: Request, error: InputError | None) -> None:
    lines, offers = (error.problems, error.offers) if error else ((), [])
    key, now = request.field("key", str), request.session.history.now
    request.reply(
        "checked",
        key=key,
        typed=request.field("text", str),
        problem="\n".join(problems.plainly(line, now, key) for line in lines if line not in offers),
        ways=[offer.label for offer in offers],
    )


def glossary(request: Request) -> None:
    """The names that a parameter's formula may read."""
    own, parameter = request.session, request.field("parameter", str)
    model = type(own.engine.rules)
    if parameter not in model.model_fields or not (
        model.takes(parameter) or parameter in ("forbid", "counters", "actions")
    ):
        raise InputError(f"parameter: {shown(parameter)} takes no formula.")
    names, player = own.engine.glossary(own.state, parameter), player_name(own.history.now.decider)
    request.reply("glossary", parameter=parameter, names=names, player=player)


def sandbox(request: Request) -> None:
    """Open or close it. A position that was left unfinished is kept, and offered again."""
    own, now = request.session, request.session.history.now
    if not request.field("open", bool):
        if own.sandbox:
            own.sandbox.close()
        return
    if own.sandbox:
        return
    kept, answers = own.unfinished, {"show": say("Show them")}
    questions = [say("The sandbox shows every player's cards.")] * request.viewer.has_secrets
    if own.put_aside or (kept and kept.opened_at is not now):
        questions.append(say("You have an unfinished position."))
        answers = {"kept": say("Go on with it"), "fresh": say("Start from this position")}
    fresh = bool(questions) and request.ask(" ".join(questions), **answers) == "fresh"
    open_sandbox(request, fresh)


def open_sandbox(request: Request, fresh: bool) -> None:
    """On the present position if `fresh`, or else on the unfinished one if there is any."""
    own = request.session
    box = (None if fresh or own.put_aside else own.unfinished) or Sandbox(request.game)
    if not fresh and (aside := own.put_aside):
        box.restore(aside.players, aside.rules, aside.setup)
    box.opened_at, own.sandbox, own.put_aside = own.history.now, box, None
    own.changed()


def _sandbox(request: Request) -> Sandbox:
    if request.session.sandbox is None:
        raise InputError(say("Open the sandbox first."))
    return request.session.sandbox


def edit(request: Request) -> None:
    ripple = request.field("ripple", bool, False)
    _sandbox(request).edit(request.field("command", str), ripple=ripple)


def set_up(request: Request) -> None:
    _sandbox(request).set(**request.field("setup", dict))


def play_on(request: Request) -> None:
    _sandbox(request).play_on(say("sandbox"))
