"""Coming in: the nickname, and the QR code that leads to it."""

import io
import re

import segno

from timesim.classroom.web.gate import is_loopback
from timesim.classroom.web.handlers import Plain
from timesim.errors import InputError
from timesim.language import speaking


def class_address(handler: Plain) -> str:
    """Where a pupil's device finds the server, even if the asking browser is on its machine."""
    request, origins = handler.request, handler.room.options.origins
    own = origins[0] if origins and is_loopback(request.host_name) else None
    scheme = "https" if request.headers.get("X-Forwarded-Proto") == "https" else request.protocol
    return (own or f"{scheme}://{request.host}") + handler.home


class Join(Plain):
    @property
    def _next(self) -> str:
        """One of our own paths, so that no link can send a pupil elsewhere."""
        path = self.typed("next")
        return path if re.fullmatch(r"[a-z]+/[\w-]+", path, re.ASCII) else ""

    def get(self) -> None:
        self.welcome()
        self.show("join.html", next=self._next)

    def post(self) -> None:
        self.welcome()
        if self.typed("new"):  # the next pupil at a school's tablet
            self.become_a_new_device()
            self.redirect(f"{self.home}join?next={self._next}", status=303)
            return
        visitor = self.visitor
        try:
            with speaking(visitor.language):
                pupil = self.room.pupils.admit(visitor.device, visitor.teacher)
                self.room.rename(pupil.number, self.typed("nickname"))
        except InputError as error:
            self.show(
                "join.html", next=self._next, problem=str(error), typed=self.typed("nickname")
            )
        else:
            self.redirect(self.home + self._next, status=303)


class QrCode(Plain):
    """Of the class, or of the table that the query names."""

    def get(self) -> None:
        record, token = self.room.tables.record(self.typed("table")), self.room.options.token
        path = f"table/{record.code}" if record else "join"
        address = class_address(self) + path + (f"?token={token}" if token else "")
        picture = io.BytesIO()
        segno.make_qr(address, error="m").save(picture, kind="svg", omitsize=True, light="#fff")
        self.set_header("Content-Type", "image/svg+xml")
        self.finish(picture.getvalue())
