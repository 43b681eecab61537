"""Who is in the class. A device's cookie is all the account that a pupil has."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from timesim.classroom import limits
from timesim.classroom.names import checked_name, same_name
from timesim.classroom.records import Pupil
from timesim.classroom.store import Store
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say


class Pupils:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_number = {pupil.number: pupil for pupil in store.all(Pupil)}
        self._by_device = {pupil.device: number for number, pupil in self._by_number.items()}

    def __getitem__(self, number: int) -> Pupil:
        return self._by_number[number]

    def __iter__(self) -> Iterator[Pupil]:
        """Those who count as the class."""
        return (pupil for pupil in list(self._by_number.values()) if pupil.in_class)

    def __contains__(self, number: object) -> bool:
        return number in self._by_number

    def at(self, device: str) -> Pupil | None:
        return self._by_number.get(self._by_device.get(device, 0))

    def admit(self, device: str, teacher: bool) -> Pupil:
        """The pupil at this device, who may be a new one."""
        if pupil := self.at(device):
            return self.change(pupil.number, teacher=teacher)
        if len(self._by_number) >= limits.PUPILS:
            raise InputError(say("The class is full. Tell your teacher."))
        self._keep(pupil := Pupil(max(self._by_number, default=0) + 1, device, teacher=teacher))
        return pupil

    def make_up_for(self, numbers: Iterable[int]) -> None:
        """Those that a damaged file has lost become guests, or a newcomer would get their work."""
        self._keep(*(Pupil(n, f"lost {n}") for n in numbers if n not in self))

    def called(self, nickname: str) -> Pupil | None:
        return next((pupil for pupil in self if same_name(nickname, pupil.nickname)), None)

    def change(self, number: int, **changes: Any) -> Pupil:
        if (changed := replace(self[number], **changes)) != self[number]:
            self._keep(changed)
        return changed

    def rename(self, number: int, given: object) -> None:
        nickname = checked_name(given)
        if (other := self.called(nickname)) and other.number != number:
            raise InputError(say("The name {name} is taken. Choose another.", name=nickname))
        self.change(number, nickname=nickname)

    def send(self, numbers: Iterable[int], sent: Json) -> None:
        self._keep(*(replace(self[number], sent=sent) for number in numbers))

    def swap_devices(self, one: int, other: int) -> None:
        """Each goes on with their work at the other's device. So nobody's work is lost."""
        pairs = ((self[one], self[other]), (self[other], self[one]))
        self._keep(*(replace(a, device=b.device, teacher=b.teacher) for a, b in pairs))

    def name(self, number: int) -> str:
        return self[number].nickname or say("Guest {n}", n=number)

    def _keep(self, *pupils: Pupil) -> None:
        self._store.put(*pupils)
        for pupil in pupils:
            self._by_number[pupil.number], self._by_device[pupil.device] = pupil, pupil.number
