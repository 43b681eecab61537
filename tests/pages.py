"""A stand-in for a board's page, for tests without a browser."""

from timesim.ui.table import Table, Viewer


class Page:
    """A viewer, and all replies that it was sent."""

    def __init__(self, table, **options):
        self.replies = []
        self.viewer = Viewer(
            table, lambda reply, data: self.replies.append((reply, data)), **options
        )

    @property
    def frame(self):
        return self.viewer.frame()

    def ask(self, kind, buffers=(), **content):
        """Send a request on the present frame. Returns the last reply to it, or {}."""
        before = len(self.replies)
        request = {"type": kind, "revision": self.viewer.table.revision, **content}
        self.viewer.handle(request, buffers)
        return self.replies[-1][0] if len(self.replies) > before else {}


def only_screen(game, bots=None, autosaves=False, **options):
    return Page(Table(game, bots, autosaves=autosaves), tools=True, **options)
