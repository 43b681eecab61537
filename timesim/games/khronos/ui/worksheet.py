"""What a worksheet needs beside the position: the size and the value of each tile."""

from timesim.engine.contract import Json
from timesim.language import say
from timesim.ui.worksheet import Block, table_block


def aids(view: Json) -> list[Block]:
    tiles = [(t["label"], f"{t['side']} × {t['side']}", t["value"]) for t in view["tiles"]]
    headings = say("Building"), say("Size"), say("Value")
    return [table_block(list(zip(headings, *tiles, strict=True)))]
