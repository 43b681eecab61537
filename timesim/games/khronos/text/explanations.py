"""Why a building stands where it does, and how an income adds up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from timesim.engine.batch import ONLY, Ints
from timesim.engine.contract import Json
from timesim.engine.events import Step
from timesim.engine.moment import Moment
from timesim.errors import InputError
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, domains, scoring, settle
from timesim.games.khronos.rules.names import MoveParts, Names
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import (
    CIVIL,
    ERAS,
    NOBODY,
    REASON,
    RULING_KIND,
    SMALL,
    Verb,
    cell_name,
)
from timesim.games.khronos.text import ledger, notation, position, words
from timesim.games.khronos.text.position import Building
from timesim.games.khronos.text.words import ERA
from timesim.games.khronos.ui import view
from timesim.language import say, say_number
from timesim.language.english import player_name
from timesim.language.phrases import Listing, sentence


def explain(past: Sequence[Moment], subject: list[str]) -> list[Step]:
    state = past[-1].state
    match subject:
        case [("income" | "coins" | "score") as what, name]:
            if 0 <= (player := notation.read_player(name)) < state.tables.players:
                return _income(state, player) if what == "income" else ledger.coins(past, player)
        case [era, name]:
            number, cell = notation.read_era(era), notation.read_cell(name)
            on_map = cell.within(state.tables.height, state.tables.width)
            if on_map and (building := position.building_on(state, number, cell.index)):
                return _building(past, building)
            nothing = say("Nothing stands on {cell} {era:in}.", cell=cell.name, era=ERA[number])
            return [_step("empty", nothing, number)]
    examples = {"example": "'might C4'", "income": "'income p1'", "coins": "'coins p1'"}
    cause = say("name a building like {example}, or a player's {income} or {coins}.", **examples)
    raise InputError(f"subject: {cause}")


@dataclass(frozen=True)
class _Domain:
    state: State
    era: int
    cells: Plane

    @property
    def buildings(self) -> list[Building]:
        return position.buildings(self.state, self.era, self.cells)

    @property
    def controllers(self) -> list[int]:
        controls = scoring.controllers(self.state, self.era, ONLY, self.cells)
        found: list[int] = np.flatnonzero(controls).tolist()
        return found

    def worth(self, cells: Plane | None = None) -> int:
        part = self.cells if cells is None else cells
        return int(scoring.worth(self.state, self.era, ONLY, part)[0])

    def sum(self) -> Listing:
        """What each of its buildings adds."""
        values = [(b, self.worth(_footprint(self.state, b))) for b in self.buildings]
        return Listing(
            say("{n} for {building}", n=value, building=b.phrase) for b, value in values if value
        )


def _footprint(state: State, building: Building) -> Plane:
    return board.square(state, np.array([building.anchor]), building.size)


def _step(kind: str, text: str, era: int, cells: Plane | None = None, **facts: object) -> Step:
    """`area` is what a board lights up."""
    area = [] if cells is None else [view.xy(cell) for cell in position.cells(cells)]
    return Step(kind, sentence(text), {"era": ERAS[era], "area": area, **facts})


def _building(past: Sequence[Moment], building: Building) -> list[Step]:
    state, era = past[-1].state, building.era
    cells = domains.containing(state, np.array([building.anchor]), board.occupied(state, era, ONLY))
    domain, owner = _Domain(state, era, cells), NOBODY
    if era != REASON and building.cubes:
        owner = building.cubes[0]
    name = words.building(
        building.kind, building.size, building.anchor, owner, building.ruin, building.printed
    )
    belongs = say_number(
        "{era:in}, {building} is a domain by itself.",
        "{era:in}, {building} is one of {n} buildings in its domain.",
        len(domain.buildings),
        era=ERA[era],
        building=name,
    )
    pays = say("The domain pays nothing.")
    if worth := domain.worth():
        pays = say(
            "The domain pays {coins}: {parts}.", coins=words.coins(worth), parts=domain.sum()
        )
    number, origin = _origin(past, building)
    return [
        _step("domain", belongs, era, cells),
        _step("control", _control(domain), era, players=list(map(player_name, domain.controllers))),
        _step("pays", pays, era, coins=worth),
        *origin,
        *_shadows(past, building, number),
    ]


def _control(domain: _Domain) -> str:
    controllers, kind = domain.controllers, words.KIND[RULING_KIND[domain.era]]
    if not controllers and domain.era == REASON:
        return say("Nobody controls it: no cube stands on its civil buildings.")
    if not controllers:
        return say("Nobody controls it: it has no {kind:building}.", kind=kind)
    if domain.era == REASON:
        how = say("most cubes on its civil buildings")
    elif domain.state.tables.rules.control == "total_power":
        how = say("the highest total value of {kind:buildings}", kind=kind)
    else:
        how = say("its largest {kind:building}", kind=kind)
    who = Listing(map(player_name, controllers))
    return say_number(
        "{who} controls it, with {how}.",
        "{who} share it, with {how}.",
        len(controllers),
        who=who,
        how=how,
    )


def _is(facts: Json, building: Building, era: int, prefix: str = "") -> bool:
    found = (facts.get(key) for key in ("era", "kind", f"{prefix}size", f"{prefix}cell"))
    return tuple(found) == (era, building.kind, building.size, building.anchor)


def _cause(past: Sequence[Moment], number: int) -> Json:
    """The move behind a moment, which may be one of its answers: its number, and what it did."""
    first = number
    while past[first].answers:
        first -= 1
    steps = (step for moment in past[first : number + 1] for step in moment.account)
    action = next(step for step in steps if step.kind in ("built", "demolished"))
    return {"n": first, "who": past[first].player, "action": action.text}


def _origin(past: Sequence[Moment], building: Building) -> tuple[int, list[Step]]:
    """The move that made a building what it is, and the steps that tell of it."""

    def origin(number: int, text: str, *more: Step) -> tuple[int, list[Step]]:
        return number, [_step("origin", text, building.era, move=number), *more]

    if building.printed:
        return origin(0, say("It is printed on the map."))
    for number in range(len(past) - 1, 0, -1):
        for place, (kind, facts) in reversed(list(enumerate(past[number].events))):
            made = kind in ("built", "shadow", "shrunk")
            if not (made and _is(facts, building, building.era, "new_" * (kind == "shrunk"))):
                continue
            cause = _cause(past, number)
            if kind == "built":
                return origin(cause["n"], say("It was built in move {n}, by {who}.", **cause))
            if kind == "shadow":
                return origin(cause["n"], say("It fell as a shadow in move {n}: {action}", **cause))
            shrank = say("It shrank to this size in move {n}: {action}", **cause)
            return origin(cause["n"], shrank, *_shrinking(past[cause["n"] : number + 1], place))
    return origin(0, say("It was there from the start."))


def _shrinking(course: Sequence[Moment], place: int) -> list[Step]:
    """The tie behind a shrink, which is that event of a move's last moment, and who settled it."""
    shrunk = course[-1].events[place][1]
    events = [(n, *event) for n, moment in enumerate(course[:-1]) for event in moment.events]
    events += [(len(course) - 1, *event) for event in course[-1].events[:place]]
    number, _, tie = next(event for event in reversed(events) if event[1] == "tie")
    told = [course[-1].engine.narrate("tie", tie).text]
    asked = position.question(course[number].state) if number < len(course) - 1 else None
    if asked and asked.verb == Verb.SHRINK:
        told.append(say("{who} chose which would yield.", who=player_name(asked.player)))
    if shrunk["twin"]:
        told.append(say("A shadow shrinks with its twin {era:in}.", era=ERA[tie["era"]]))
    return [_step("cause", " ".join(told), tie["era"], tied=list(map(cell_name, tie["cells"])))]


def _shadows(past: Sequence[Moment], building: Building, since: int) -> list[Step]:
    state = past[-1].state
    if building.era == REASON:
        return []
    if building.size == SMALL:
        return [_step("no shadow", say("A 1×1 building casts no shadow."), building.era)]
    steps = []
    for era, stands in settle.twins(state, building.era, ONLY, np.array([building.anchor])).items():
        if stands[0]:
            ruin = era == REASON and building.kind != CIVIL and _twin(state, era, building).ruin
            text = say("Its shadow stands {era:in}.", era=ERA[era])
            text = say("Its shadow lies in ruins {era:in}.", era=ERA[era]) if ruin else text
            steps.append(_step("shadow", text, era, _footprint(state, building)))
        else:
            steps.append(_step("no shadow", _fate(past, building, era, since), era))
    return steps


def _twin(state: State, era: int, building: Building) -> Building:
    return position.buildings(state, era, _footprint(state, building))[0]


def _fate(past: Sequence[Moment], building: Building, era: int, since: int) -> str:
    """What became of a shadow that is not there."""
    for number in range(len(past) - 1, max(since, 1) - 1, -1):
        for kind, facts in reversed(past[number].events):
            if kind == "blocked" and _is(facts, building, era):
                return past[number].engine.narrate(kind, facts).text
            gone = kind in ("covered", "shrunk", "built")
            if gone and _is(facts, building, era, "old_" * (kind == "built")):
                about = {"era": ERA[era], **_cause(past, number)}
                return say("Its shadow {era:in} gave way in move {n}: {action}", **about)
    return say("It has no shadow {era:in}.", era=ERA[era])


def _income(state: State, player: int) -> list[Step]:
    who, steps = player_name(player), []
    collected = scoring.income(state, ONLY, np.array([player]))[:, 0].tolist()
    held = scoring.controlled(state, ONLY, np.array([player]))
    for era in range(len(ERAS)):
        occupied, present = board.occupied(state, era, ONLY), era in state.pawns[:, player, 0]
        for cells in domains.reaching(state, occupied, occupied)[1].T:
            domain = _Domain(state, era, cells[:, None])
            if player not in domain.controllers:
                continue
            worth, cell = domain.worth(), cell_name(domain.buildings[0].anchor)
            about = {"era": ERA[era], "cell": cell, "coins": words.coins(worth), "who": who}
            if not worth:
                text = say("{era:in}, the domain at {cell} pays nothing.", **about)
            elif present:
                about["parts"] = domain.sum()
                text = say("{era:in}, the domain at {cell} pays {coins}: {parts}.", **about)
            else:
                text = say(
                    "{era:in}, the domain at {cell} would pay {coins}, "
                    "but {who} has no pawn there.",
                    **about,
                )
            steps.append(_step("domain", text, era, domain.cells, coins=worth * present))
        if present:
            steps += _house_rules(state, player, era, held[era])
    total = say(
        "If income were paid now, {who} would collect {coins}.",
        who=who,
        coins=words.coins(sum(collected)),
    )
    nothing = [Step("none", say("{who} controls no domain.", who=who))]
    return [Step("total", total, {"coins": sum(collected)}), *(steps or nothing)]


def _house_rules(state: State, player: int, era: int, held: Ints) -> list[Step]:
    """What each house rule adds to an era's income, or takes from it."""
    names, steps = Names(state, ONLY, np.array([player])).at(MoveParts(Verb.END, era)), []
    for change in state.tables.house.changes("income", names, held):
        coins = change.facts["amount"] - change.facts["usual"]
        text = f"{ERA[era]}: {change.text}"
        steps.append(_step(change.kind, text, era, coins=coins, **change.facts))
    return steps
