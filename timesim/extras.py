"""Libraries that only some users install."""

from importlib import import_module
from typing import Any


def need(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{purpose} needs {module}, which comes with Timesim's extra “{extra}”. "
            f"Install it with: pip install {module}",
            name=module,
        ) from error
