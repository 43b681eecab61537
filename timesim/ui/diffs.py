"""The change from one piece of plain data to the next, which `widgets/replay.js` applies.

A patch is `[value]` to replace, `[]` to remove, or a table of patches by key or by place in a
list. A list's new size stands under "length".
"""

from typing import Any


def patch(old: Any, new: Any) -> Any:
    """What turns `old` into `new`. It is `{}` if they are equal."""
    if old == new:
        return {}
    if isinstance(old, list) and isinstance(new, list):
        by_place = ({**dict(enumerate(each)), "length": len(each)} for each in (old, new))
        return {str(key): part for key, part in patch(*by_place).items()}
    if isinstance(old, dict) and isinstance(new, dict):
        removed: dict[Any, Any] = {key: [] for key in old if key not in new}
        return removed | {
            key: patch(old[key], value) if key in old else [value]
            for key, value in new.items()
            if key not in old or old[key] != value
        }
    return [new]
