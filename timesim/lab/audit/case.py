"""One variant under audit: both kinds of bot, and what the checks want played next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from timesim.lab.audit import usual
from timesim.lab.audit.checks import CHECKS, Check
from timesim.lab.audit.inquiry import Inquiry, Task


@dataclass(frozen=True)
class Case:
    first: Inquiry
    second: Inquiry
    #: Of the checks that were asked for.
    names: Sequence[str]

    @property
    def inquiries(self) -> tuple[Inquiry, Inquiry]:
        return self.first, self.second

    def checks(self) -> list[Check]:
        """As the games stand now, and in the spoken language."""
        return [CHECKS[name](self.first, self.second) for name in self.names]

    def wanted(self) -> Iterator[tuple[Inquiry, Task]]:
        """The next round of games. It follows from those so far alone, so a run can be resumed."""
        for name in self.names:
            check = CHECKS[name](self.first)
            if not check.obstacle():
                own = list(check.tasks())
                # The second kind of bot waits until it is clear what it should try again.
                settled = usual.USUAL in self.first.rows and not own
                yield from ((self.first, task) for task in own)
                if settled:
                    yield from ((self.second, task) for task in CHECKS[name](self.second).tasks())
        for inquiry in self.inquiries:
            checks = (CHECKS[name](inquiry) for name in self.names)
            if usual.USUAL not in inquiry.rows or any(each.wants_usual_games() for each in checks):
                yield from ((inquiry, task) for task in usual.tasks(inquiry))
