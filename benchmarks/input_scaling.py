"""CPU seconds to refuse input that is past a limit, and the cost of ten times the input below it.

python benchmarks/input_scaling.py
"""

import io
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl

import timesim

Job = Callable[[], object]
MB = 2**20
PLANS = "plan,person,event,innovation,progress,bonus\n"


def events(number: int) -> str:
    return "title,year\n" + "".join(f"Event {i},{i + 1} BC\n" for i in range(number))


def plans(number: int, rows: int) -> str:
    return PLANS + "".join(f"p{i},o,2,,crystal,3\n" * rows for i in range(number))


def workbook(rows: int, more: str = "", sheets: int = 1) -> bytes:
    """`more` is XML to follow the rows."""
    book, empty, full = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for _ in range(sheets - 1):
        book.create_sheet()
    book.save(empty)
    row = '<row><c t="str"><v>{}</v></c><c t="str"><v>{}</v></c></row>'
    table = "".join(row.format(*line.split(",")) for line in events(rows).splitlines())
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(full, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            xml = old.read(name).decode().replace("<sheetData />", "<sheetData></sheetData>")
            if name.endswith("sheet1.xml"):
                xml = xml.replace("</sheetData>", f"{table}{more}</sheetData>")
            new.writestr(name, xml)
    return full.getvalue()


def spreadsheet(rows: int, repeats: int = 1) -> bytes:
    """An ODS file, each of whose events says that it is repeated."""
    cell = "<t:table-cell><x:p>{}</x:p></t:table-cell>"
    row = f'<t:table-row t:number-rows-repeated="{{}}">{cell * 2}</t:table-row>'
    lines = events(rows).splitlines()
    table = "".join(row.format(repeats if i else 1, *x.split(",")) for i, x in enumerate(lines))
    names = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for short, name in (("o", "office"), ("t", "table"), ("x", "text"))
    )
    body = f"<o:body><o:spreadsheet><t:table>{table}</t:table></o:spreadsheet></o:body>"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f"<o:document {names}>{body}</o:document>")
    return packed.getvalue()


def deck(folder: Path, content: str | bytes) -> Job:
    (folder / "deck").write_bytes(content.encode() if isinstance(content, str) else content)
    return lambda: timesim.new("trekking", cards_file=folder / "deck")


def scenario(folder: Path, lines: str) -> Job:
    (folder / "s.toml").write_text(f'game = "khronos"\n{lines}', encoding="utf-8")
    return lambda: timesim.load(folder / "s.toml")


def khronos(**rules: Any) -> Job:
    return lambda: timesim.new("khronos", **rules)


def trekking(**rules: Any) -> Job:
    return lambda: timesim.new("trekking", **rules)


def past_limits(folder: Path) -> Iterator[tuple[str, Job]]:
    """Words that the refusal must have, and what is refused."""
    table, text = partial(deck, folder), partial(scenario, folder)
    yield "limit of 8 MB", text("#" * 9 * MB)
    yield "limit of 100,000 entries", text(f"moves = [{'1,' * 3 * MB}]")
    yield "limit of 100,000 entries", text("#\n" * 3 * MB)
    yield "nested too deeply", text("a = " + "[" * 50_000)
    yield "nested too deeply", text("a." * 50_000 + "a = 1")
    yield "at most 20,000", text("moves = [" + '"end",' * 20_001 + "]")
    yield "more problems", text("[rules]\n" + "".join(f"a{i} = 1\n" for i in range(90_000)))
    yield "each side must be 4 to 32", text("[rules]\nmap = '''" + ".\n" * 3 * MB + "'''")
    yield "limit of 2 MB", table("title,year\n" + "," * 7 * MB)
    yield "limit of 2 MB", trekking(cards=f"title,year,note\n{'ü' * 999},1,{'ü' * 999}", days=99)
    yield "limit of 100,000 lines", table("\n" * MB + events(1))
    yield "limit of 20,000 rows", table(events(50_000))
    yield "limit of 20,000 rows", table("title,year\n" + ("a," * 45 + "\n") * 21_000)
    yield "limit of 20,000 rows", table(events(1) + 'a","1\n' * 90_000)
    yield "limit of 20,000 rows", table(workbook(20_001))
    yield "limit of 20,000 rows", table(spreadsheet(1, repeats=10**9))
    yield "the limit is 5,000", table(spreadsheet(19_000))
    yield "the limit is 5,000", table(events(5001))
    yield "the limit is 5,000", table(workbook(19_000))
    yield "longer than 1,000 characters", table(f'title,year\n"{"a" * MB}",1')
    yield "limit of 16 MB", table(workbook(1, " " * 17 * MB))
    yield "limit of 500,000 XML tags", table(workbook(1, f"<row>{'<c/>' * MB}</row>"))
    yield "limit of 2 MB", table(workbook(1, f'<row><c t="str"><v>{"a" * 3 * MB}</v></c></row>'))
    yield "10,000,000 cells", table(workbook(1, '<row><c r="CU999999"><v>1</v></c></row>'))
    yield "limit of 50 sheets", table(workbook(1, sheets=51))
    yield "the limit is 1,000", trekking(itineraries=plans(1001, 19))
    yield "more than 30 rows", trekking(itineraries=plans(1, 19_000))
    yield "limit of 1,200 hours", trekking(days=100, day_hours=100)
    yield "at most 100,", trekking(days=10**9)
    yield "at most 10000,", trekking(ancestors=10**12)
    yield "at most 20.", trekking(slot_rewards=["wild"] * 50_000)
    yield "more than 20 rewards", trekking(deck_reward="99999999999 wild")
    yield "at most 1000,", khronos(rounds=10**9)
    yield "at most 30,", khronos(hand_size=10**6)
    yield "at most 1000000,", khronos(deck={"civil": 10**12})
    yield "limit of 100,000 entries", khronos(income_rounds=range(10**12))
    yield "limit of 100,000 entries", khronos(income_rounds=np.broadcast_to(1, 10**10))


def below_limits(folder: Path) -> Iterator[tuple[str, int, Callable[[int], Job]]]:
    """A name, the larger size, and a job of any size."""
    yield "events as CSV", 5000, lambda n: deck(folder, events(n))
    yield "events as XLSX", 5000, lambda n: deck(folder, workbook(n))
    yield "events as ODS", 5000, lambda n: deck(folder, spreadsheet(n))
    yield "itineraries", 1000, lambda n: trekking(itineraries=plans(n, 10))
    yield "letters of a title", 5_000_000, lambda n: scenario(folder, f'title = "{"a" * n}"')
    yield "moves", 2000, lambda n: scenario(folder, f"moves = {['end'] * n}\nrules.rounds = 1000")


def refusal(job: Job) -> str:
    try:
        job()
    except timesim.InputError as error:
        return str(error)
    return ""


def seconds(job: Job) -> float:
    began = time.process_time()
    job()
    return time.process_time() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for words, past in past_limits(Path(scratch)):
            print(f"{seconds(partial(refusal, past)):5.2f} s  {words}")
        for what, size, make in below_limits(Path(scratch)):
            small, large = (min(seconds(make(n)) for _ in range(3)) for n in (size // 10, size))
            print(f"{large:5.2f} s  {size:,} {what}: {large / small:.1f}× a tenth of them")
