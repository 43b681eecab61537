"""Redraw the README's pictures of an audit and a fix: python -m tools.audit_picture [FOLDER...]

Both are of Khronos for three players. They take many minutes, unless their folders are given.
"""

import sys
from pathlib import Path

import timesim
from timesim.formats.files import write_atomically
from timesim.ui import style

IMAGES = Path(__file__).parent.parent / "docs/images"

if __name__ == "__main__":
    for study in [*map(timesim.open_study, sys.argv[1:])] or [
        timesim.audit("khronos", 3, seed=1),
        timesim.fix("khronos", 3, checks=["unused"], subject="reason", seed=1),
    ]:
        write_atomically(IMAGES / f"{study.kind}.png", style.image(study.plot(), "png", 130))
