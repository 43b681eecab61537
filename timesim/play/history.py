"""All the lines of play that one game has seen, as a forest with a name on each leaf."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from timesim.engine import chance
from timesim.engine.contract import Engine
from timesim.engine.moment import Moment
from timesim.engine.variant import Variant
from timesim.errors import InputError, choose, shown
from timesim.language import say
from timesim.play.puzzle import Puzzle
from timesim.play.seating import Seats

MAIN = "main"
MAX_NAME = 200


def branch_title(name: str) -> str:
    """What people read. Programs and files know the first branch as "main" in every language."""
    return say("main") if name == MAIN else name


@dataclass(frozen=True, eq=False)
class Start:
    """All that a line depends on, apart from its moves."""

    engine: Engine[Any]
    seed: int
    deal: int = 0
    title: str = ""
    puzzle: Puzzle | None = None
    #: The parameters that have an earlier release's default, since the scenario needs it.
    earlier: tuple[str, ...] = ()

    @property
    def variant(self) -> Variant:
        return self.engine.variant

    def remarks(self) -> list[str]:
        """Sentences for the players about values that were filled in for them."""
        rules = self.variant.rules
        kept = [
            say(
                "This scenario needs an earlier default, so it is played with {name} = {value}.",
                name=name,
                value=getattr(rules, name),
            )
            for name in self.earlier
        ]
        return [*rules.remarks(), *kept]

    def moment(self) -> Moment:
        keys = chance.keys(self.seed, np.array([self.deal]))
        return Moment(self.engine, self.engine.start(keys))


@dataclass(frozen=True)
class Node:
    """Nodes know each other by number, so that a long game can be copied without recursion."""

    moment: Moment
    parent: int | None
    children: tuple[int, ...] = ()
    caption: str = ""


class History:
    """`path` is the present branch from its start to its tip, and `cursor` a place on it."""

    def __init__(
        self, start: Start, moment: Moment | None = None, seats: Seats | None = None
    ) -> None:
        self.nodes = {0: Node(moment or start.moment(), None)}
        self.starts = {0: start}  # by root
        self.seats_by_root = {0: seats or Seats()}
        self.tips = {MAIN: 0}  # by branch
        self.branch, self.path, self.cursor = MAIN, [0], 0
        self._made, self._forks = 1, 1
        self._left: dict[int, tuple[int, int]] = {}  # by root

    def copy(self) -> "History":
        other = object.__new__(History)
        vars(other).update(vars(self), nodes=dict(self.nodes), tips=dict(self.tips))
        other.path, other.starts = list(self.path), dict(self.starts)
        other._left, other.seats_by_root = dict(self._left), dict(self.seats_by_root)
        return other

    def part(self, branches: Collection[str]) -> "History":
        """A copy to be written, with just these branches."""
        other = self.copy()
        other.tips = {name: tip for name, tip in self.tips.items() if name in branches}
        if self.branch not in branches:
            other.switch(next(reversed(other.tips)))
        return other

    @property
    def node(self) -> Node:
        return self.nodes[self.path[self.cursor]]

    @property
    def start(self) -> Start:
        return self.starts[self.path[0]]

    @property
    def seats(self) -> Seats:
        return self.seats_by_root[self.path[0]]

    def reseat(self, **changes: Any) -> None:
        """Change who plays this game: here, and where they have tried other rules on its deal."""
        old, deal = self.seats, (self.start.seed, self.start.deal)
        for root, start in self.starts.items():
            if (start.seed, start.deal) == deal and self.seats_by_root[root] == old:
                self.seats_by_root[root] = replace(self.seats_by_root[root], **changes)

    @property
    def floor(self) -> int:
        """The moves that lead up to a puzzle cannot be taken back."""
        return (self.start.puzzle.begins or 0) if self.start.puzzle else 0

    @property
    def now(self) -> Moment:
        return self.node.moment

    @property
    def past(self) -> list[Moment]:
        """From the start up to now."""
        return [self.nodes[number].moment for number in self.path[: self.cursor + 1]]

    def ancestors(self, number: int | None) -> Iterator[int]:
        """A node and those before it, latest first."""
        while number is not None:
            yield number
            number = self.nodes[number].parent

    def line(self, branch: str) -> list[int]:
        return list(self.ancestors(self.tip(branch)))[::-1]

    def root(self, branch: str) -> int:
        return self.line(branch)[0]

    def tip(self, branch: object) -> int:
        return self.tips[choose("branch", branch, self.tips)]

    def extend(self, moment: Moment) -> None:
        """Go on from now. A move that was never played here starts a branch, unless at a tip."""
        here, node = self.path[self.cursor], self.node
        known = next((n for n in node.children if self.nodes[n].moment.move == moment.move), None)
        if known is None:
            if node.children:
                self._forks += 1
                self.branch = self.fresh_name(say("branch {n}", n=self._forks))
            self.path[self.cursor + 1 :] = [self._add(Node(moment, here))]
            self.nodes[here] = replace(node, children=(*node.children, self.path[-1]))
            self.tips[self.branch] = self.path[-1]
        elif known != self.path[self.cursor + 1]:
            self.path[self.cursor + 1 :] = [known]
            self._run_to_a_tip()
        self.cursor += 1

    def plant(self, start: Start, name: str, seats: Seats | None = None) -> None:
        """Begin a branch that has a start of its own. By default, the players stay."""
        root = self._add(Node(start.moment(), None))
        self.seats_by_root[root] = seats or self.seats
        self.starts[root], self._left[root] = start, (self.path[self.cursor], self.path[-1])
        self.branch, self.path, self.cursor = self.fresh_name(name), [root], 0
        self.tips[self.branch] = root

    @property
    def left(self) -> tuple[int, int] | None:
        """The node that was left for this branch's start, and the tip of its line at that time."""
        nodes = self._left.get(self.path[0])
        return nodes if nodes and nodes[1] in self.nodes else None

    def stand_at(self, node: int, tip: int) -> None:
        """Go to a node, on a branch that also leads through the later node `tip`."""
        self.path = list(self.ancestors(tip))[::-1]
        self._run_to_a_tip()
        self.cursor = self.path.index(node)

    def adopt(self, other: "History", make_way: Callable[[str], str]) -> None:
        """Take in all branches of another history, with their seats, and stand where it stands.

        An own branch is dropped if the other holds all of its moves and its players' names. One
        whose name is needed is renamed by `make_way`.
        """
        held = [(other._record(n), other.seats_by_root[other.root(n)].names) for n in other.tips]

        def is_held(name: str) -> bool:
            record, names = self._record(name), self.seats_by_root[self.root(name)].names
            return any(
                (self.untouched(name) or theirs[: len(record)] == record)
                and names.items() <= their_names.items()
                for theirs, their_names in held
            )

        spare = list(filter(is_held, self.tips))
        shift = self._made
        for number, node in other.nodes.items():
            parent = None if node.parent is None else node.parent + shift
            children = tuple(child + shift for child in node.children)
            self.nodes[number + shift] = replace(node, parent=parent, children=children)
        self.starts |= {root + shift: start for root, start in other.starts.items()}
        self.seats_by_root |= {root + shift: each for root, each in other.seats_by_root.items()}
        self._made += other._made
        for name in spare:
            self._prune(name)
        own, self.tips = self.tips, {name: tip + shift for name, tip in other.tips.items()}
        for name, tip in own.items():
            self.tips[self.fresh_name(make_way(name) if name in other.tips else name)] = tip
        self.branch, self.cursor = other.branch, other.cursor
        self.path = [number + shift for number in other.path]

    def _record(self, branch: str) -> list[object]:
        """All that makes up a branch: its start, and then each move with its caption."""
        line = self.line(branch)
        start = self.starts[line[0]]
        origin = start.variant, start.seed, start.deal, start.title, start.puzzle
        return [origin, *((self.nodes[n].moment.move, self.nodes[n].caption) for n in line)]

    def untouched(self, branch: str) -> bool:
        """Whether it is a bare deal, without a move, a caption or a position of somebody's own."""
        start, node = self.starts.get(self.tips[branch]), self.nodes[self.tips[branch]]
        return start is not None and not (start.variant.setup.model_fields_set or node.caption)

    def switch(self, branch: str) -> None:
        self.path = self.line(branch)
        self.branch, self.cursor = branch, len(self.path) - 1

    def rename(self, branch: str, name: object) -> None:
        self.tip(branch)
        if not isinstance(name, str) or not 0 < len(name := name.strip()) <= MAX_NAME:
            cause = say(
                "must be 1 to {n} characters of text, not {it}.", n=MAX_NAME, it=shown(name)
            )
            raise InputError(f"name: {cause}")
        if name != branch and name in self.tips:
            raise InputError(f"name: {say('another branch is called {it}.', it=shown(name))}")
        if branch == next(reversed(self.tips)):  # as in loading a file with thousands of them
            self.tips[name] = self.tips.pop(branch)
        else:
            self.tips = {name if old == branch else old: tip for old, tip in self.tips.items()}
        self.branch = name if self.branch == branch else self.branch

    def delete(self, branch: str) -> None:
        self.tip(branch)
        if len(self.tips) == 1:
            raise InputError(say("The only branch cannot be deleted."))
        self._prune(branch)
        if branch == self.branch:
            self.switch(next(iter(self.tips)))

    def _prune(self, branch: str) -> None:
        number: int | None = self.tips.pop(branch)
        while number is not None and not self.nodes[number].children:
            gone, number = number, self.nodes.pop(number).parent
            if number is None:
                del self.starts[gone], self.seats_by_root[gone]
            else:
                children = tuple(child for child in self.nodes[number].children if child != gone)
                self.nodes[number] = replace(self.nodes[number], children=children)

    def amend_start(self, **changes: Any) -> None:
        self.starts[self.path[0]] = replace(self.start, **changes)

    def set_caption(self, text: str) -> None:
        self.nodes[self.path[self.cursor]] = replace(self.node, caption=text)

    def fresh_name(self, wish: str) -> str:
        wish = wish.strip()[: MAX_NAME - 10].strip()
        names = (wish if n == 1 else f"{wish} ({n})" for n in count(1))
        return next(name for name in names if name not in self.tips)

    def _add(self, node: Node) -> int:
        self.nodes[self._made] = node
        self._made += 1
        return self._made - 1

    def _run_to_a_tip(self) -> None:
        while children := self.nodes[self.path[-1]].children:
            self.path.append(children[0])
        self.branch = next(name for name, tip in self.tips.items() if tip == self.path[-1])
