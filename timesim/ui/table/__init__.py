"""A board without its transport: a game at a `Table`, and each `Viewer`'s frame and requests.

The notebook's widget and the class server both stand on this. It imports no widget library, no
matplotlib and no Jupyter.
"""

from timesim.ui.table.table import Table
from timesim.ui.table.viewer import Viewer

__all__ = ["Table", "Viewer"]
