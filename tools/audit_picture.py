"""Redraw the README's picture of an audit: python -m tools.audit_picture [FOLDER]

It audits Khronos for three players, which takes minutes, unless an audit's folder is given.
"""

import sys
from pathlib import Path

import timesim
from timesim.formats.files import write_atomically
from timesim.ui import style

PICTURE = Path(__file__).parent.parent / "docs/images/audit.png"

if __name__ == "__main__":
    study = timesim.open_study(sys.argv[1]) if sys.argv[1:] else timesim.audit("khronos", 3, seed=1)
    write_atomically(PICTURE, style.image(study.plot(), "png", 130))
