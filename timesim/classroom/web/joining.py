"""Coming in: the nickname, and the QR code that leads to it."""

import io
import re

import segno

from timesim.classroom.names import checked_name
from timesim.classroom.web.gate import is_loopback
from timesim.classroom.web.handlers import Handler
from timesim.errors import InputError
from timesim.language import speaking


def class_address(handler: Handler) -> str:
    """Where a pupil's device finds the server, even if the asking browser is on its machine."""
    request, origins = handler.request, handler.room.options.origins
    own = origins[0] if origins and is_loopback(request.host_name) else None
    scheme = "https" if request.headers.get("X-Forwarded-Proto") == "https" else request.protocol
    return (own or f"{scheme}://{request.host}") + handler.home


class Join(Handler):
    @property
    def _next(self) -> str:
        """One of our own paths, so that no link can send a pupil elsewhere."""
        path = self.typed("next")
        return path if re.fullmatch(r"[a-z]+/[\w-]+", path, re.ASCII) else ""

    def get(self) -> None:
        self.welcome()
        self.show("join.html", next=self._next)

    def post(self) -> None:
        """`who` answers the page's question: "same", "new" for the next pupil, or "back"."""
        self.welcome()
        typed = self.typed("nickname")
        try:
            with speaking(self.language):
                question = self._join(checked_name(typed), self.typed("who"))
        except InputError as error:
            self.show("join.html", next=self._next, typed=typed, problem=str(error))
            return
        if question:
            self.show("join.html", next=self._next, typed=checked_name(typed), question=question)
        else:  # who wants to get back in waits on the start page
            self.redirect(self.home + self._next * (self.typed("who") != "back"), status=303)

    def _join(self, name: str, who: str) -> str:
        """Returns the question that must be answered first, if there is one."""
        room, pupil = self.room, self.pupil
        owner = room.pupils.called(name)
        if owner and owner == pupil:
            room.rename(owner.number, name)
            return ""
        if owner and who != "back":
            return "taken"
        if pupil and (pupil.nickname or room.has_work(pupil.number)):
            if who not in ("same", "new", "back"):
                return "whose"
            if who != "same":
                for screen in room.screens_of(pupil.number):  # other tabs are still theirs
                    screen.dismiss(home=True)
                self.become_a_new_device()
        number = room.pupils.admit(self.visitor.device, self.visitor.teacher).number
        if owner:
            room.claims[number] = owner.number
        else:
            room.rename(number, name)
        return ""


class QrCode(Handler):
    """Of the class, or of the table that the query names."""

    def get(self) -> None:
        record, token = self.room.tables.record(self.typed("table")), self.room.options.token
        path = f"table/{record.code}" if record else "join"
        address = class_address(self) + path + (f"?token={token}" if token else "")
        picture = io.BytesIO()
        segno.make_qr(address, error="m").save(picture, kind="svg", omitsize=True, light="#fff")
        self.set_header("Content-Type", "image/svg+xml")
        self.finish(picture.getvalue())
