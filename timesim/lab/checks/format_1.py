"""The migration of an audit's folder of format 1, which kept its games as numpy archives.

Nothing is written. Its games become today's experiments, and today's checks judge them.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from timesim.engine.batch import Array
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.lab.audit.evidence import PLANNED_LOOKS, USUAL, BotGames, Evidence
from timesim.lab.audit.hints import NONE
from timesim.lab.audit.ladder import Ladder
from timesim.lab.audit.usual_games import measured
from timesim.lab.audit.worth import by_subject
from timesim.lab.checks.examination import facts, measures
from timesim.lab.checks.registry import read_checks, read_thresholds
from timesim.lab.checks.seats import HANDICAP, Seats
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import watched
from timesim.lab.run.parts import Part, Script, joined
from timesim.lab.store.folder import PARTS, Folder
from timesim.lab.store.manifest import Manifest
from timesim.language import say

Rows = dict[str, Array]
_FILE = re.compile(r"([0-9]+)-([a-z0-9]+)-([0-2])-[0-9]{5}\.npz")  # bot, experiment, look
_PLAYS = 4  # of each deal, for `luck`


def migrated(folder: Folder, matches: list[Match]) -> tuple[Manifest, dict[str, list[Part]]]:
    manifest, parts = folder.manifest, dict[str, list[Part]]()
    old = manifest.notes
    if old.get("format") != 1 or len(old.get("second_bots", ())) != len(matches):
        raise InputError("notes: this is no audit that Timesim has written.")
    notes: Json = {
        "checks": read_checks(old["checks"]),
        "thresholds": read_thresholds(old["thresholds"]),
    }
    notes |= {"effort": old["effort"], "facts": [facts(match) for match in matches]}
    seen = dict[tuple[int, str, str], int]()
    tries = [dict[str, list[int]]() for _ in matches]  # by job, the handicap that it played
    for path in sorted((folder.path / PARTS).glob("*.npz")):
        if not (name := _FILE.fullmatch(path.name)) or not (rows := _read(path, manifest)):
            continue
        (variant, is_second), experiment = divmod(int(name[1]), 2), name[2]
        evidence = Evidence(matches[variant], notes, {}, {}, str(variant))
        games = evidence.games(old["second_bots"][variant]["name"]) if is_second else evidence.main
        # An experiment could plan fewer looks than three, which are the last ones.
        look = int(name[3]) + (PLANNED_LOOKS - int(rows["looks"][0])) * (experiment != HANDICAP)
        for job, part in _converted(games, experiment, rows, look):
            if "deal" not in part.columns:  # its rows were not kept by deal, and follow each other
                part = _numbered(part, seen, (int(name[1]), experiment))
            parts.setdefault(job, []).append(part)
            if experiment == HANDICAP:
                tries[variant][job] = rows["extra"][0].tolist()
    for number, (match, own) in enumerate(zip(matches, tries, strict=True)):
        if own:
            evidence = Evidence(match, notes, notes["facts"][number], parts, str(number))
            evidence.facts[HANDICAP] = _best_handicap(evidence, own)
    earlier = say(
        "An earlier Timesim played these games, and measured luck in another way. "
        "Run the audit again for today's checks."
    )
    kind = "audit" if len(matches) == 1 else "audit of a change"
    changed = {"study": kind, "notes": notes, "caveats": [*manifest.caveats, earlier]}
    return manifest.model_copy(update=changed), parts


def _best_handicap(evidence: Evidence, tries: dict[str, list[int]]) -> Json:
    games = {job: joined(evidence.parts[job]) for job in tries}
    job = min(games, key=lambda job: float(np.ptp(games[job].shares.mean(axis=0))))
    seats = Seats(evidence.main, Ladder(evidence)).judged(games[job])
    return {"extra": tries[job], "jobs": [job], "proven": all(s.level == "fine" for s in seats)}


def _read(path: Path, manifest: Manifest) -> Rows | None:
    """None for a file that is empty, damaged or another study's."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            rows = dict(stored)
    except (OSError, ValueError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error):
        return None
    is_ours = str(rows.pop("owner", "")) == manifest.fingerprint() + path.name
    return rows if is_ours and len(rows["looks"]) else None


def _converted(games: BotGames, name: str, rows: Rows, look: int) -> Iterator[tuple[str, Part]]:
    match, job = games.evidence.match, games.job_name(name, look)
    if name == USUAL:
        wanted = measures(games.evidence.asked["checks"])
        yield job, measured(match, rows["deal"], _replayed(match, rows), wanted)
    elif name.startswith("step"):
        columns = {"deal": rows["deal"], "won ": rows["won"], "seat ": rows["seat"]}
        job = games.evidence.games(str(rows["weak"][0])).job_name(
            f"against-{rows['strong'][0]}", look
        )
        yield job, replace(_replayed(match, rows), columns=columns)
    elif name == "strategy":
        columns = {"deal": rows["deal"]}
        for key in ("won", "seat"):
            columns |= _spread(f"{key} ", rows["subject"], rows[key], [*games.hints.strategies()])
        yield job, replace(_replayed(match, rows), columns=columns)
    elif name == HANDICAP:
        lengths = np.zeros(len(rows["shares"]), np.int64)
        yield job, Part(rows["scores"], rows["shares"] > 0, lengths, None, {"deal": lengths})
    elif name == "denied":
        subjects = [part.subject for part in games.hints.parts()]
        yield job, _bare(match, _spread("wins without ", rows["subject"], rows["loss"], subjects))
    elif name == "worth":
        subjects = [*by_subject(games.hints.items())]
        gains = _spread("gain ", np.array(subjects)[rows["item"]], rows["gain"], subjects)
        yield job, _bare(match, gains)
    elif name == "luck":
        # How often two plays of a deal had one winner, beyond what two different deals give.
        shares = rows["shares"].reshape(-1, _PLAYS, match.engine.players)
        pairs = np.square(shares.sum(axis=1)).sum(axis=1) - np.square(shares).sum(axis=(1, 2))
        usual = min(float(np.square(shares.mean(axis=(0, 1))).sum()), 0.99)
        part = (pairs / (_PLAYS * (_PLAYS - 1)) - usual) / (1 - usual)
        yield job, _bare(match, {"along": part, "size": part, "spread": np.ones(len(part))})


def _replayed(match: Match, rows: Rows) -> Part:
    made = rows["moves"] != NONE
    script = Script(rows["moves"][made], made.sum(axis=1))
    return watched(match.engine, match.start(rows["deal"]), script)[1]


def _spread(prefix: str, subjects: Array, values: Array, every: list[str]) -> Rows:
    """A column for each subject, with NaN in the rows of the others."""
    return {prefix + name: np.where(subjects == name, values, np.nan) for name in every}


def _bare(match: Match, columns: Rows) -> Part:
    """Rows that are numbers only."""
    shape = len(next(iter(columns.values()))), match.engine.players
    return Part(np.zeros(shape, int), np.ones(shape, bool), np.zeros(shape[0], int), None, columns)


def _numbered(part: Part, seen: dict[tuple[int, str, str], int], key: tuple[int, str]) -> Part:
    """With each row's place among those of its column as its deal."""
    deals = np.zeros(len(part), np.int64)
    for name, values in part.columns.items():
        first, own = seen.get((*key, name), 0), ~np.isnan(values)
        deals[own], seen[(*key, name)] = first + np.arange(own.sum()), first + int(own.sum())
    return replace(part, columns={**part.columns, "deal": deals})
