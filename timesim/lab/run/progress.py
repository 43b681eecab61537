"""The progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def bar(
    total: int, progress: bool | None, done: int = 0, label: str = "", unit: str = "games"
) -> Iterator[Callable[[int], object]]:
    """A progress bar, as a function that advances it. By default, in notebooks and terminals."""
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if not progress:
        yield lambda _games: None
        return
    from tqdm.auto import tqdm

    with tqdm(
        total=total, initial=done, desc=label or None, unit=f" {unit}", leave=False
    ) as shown_bar:
        yield shown_bar.update
