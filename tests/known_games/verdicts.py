"""What an audit under default settings must say of each game with a known answer."""

from typing import Any, NamedTuple

FAULT, NO_FAULT = {"broken", "warning"}, {"fine", "unknown"}


class Verdict(NamedTuple):
    game: str
    #: By "check" or "check subject", the levels that are true.
    levels: dict
    #: By the same names, values that the interval must hold.
    values: dict = {}  # noqa: RUF012
    players: int = 2
    rules: dict = {}  # noqa: RUF012


EVEN = {"seats p1": 0.5}
VERDICTS = {
    "nim": Verdict("nim", {"seats p1": {"broken"}, "luck": {"fine"}}, {"seats p1": 1, "luck": 0}),
    "nim of 20": Verdict("nim", {"seats p2": {"broken"}}, {"seats p2": 1}, rules={"stones": 20}),
    "tictactoe": Verdict("tictactoe", {"endings draws": {"broken"}, "seats": {"fine"}}, EVEN),
    "race": Verdict(
        "race",
        {"luck": {"broken"}, "skill": {"broken"}, "dominant": {"fine"}, "unused": {"fine"}},
        {**EVEN, "luck": 1},
    ),
    "jobs": Verdict(
        "jobs", {"dominant mine": {"broken"}, "unused farm": FAULT, "unused fish": FAULT}, EVEN
    ),
    "archers": Verdict(
        "archers",
        {"seats p1": FAULT, "dominant aim": FAULT, "unused snap": FAULT},
        {"seats p1": 9 / 19, "seats p2": 6 / 19, "seats p3": 4 / 19},
        players=3,
    ),
    "lottery": Verdict("lottery", {"endings draws": {"broken"}, "dominant save": FAULT}, EVEN),
    "kuhn": Verdict("kuhn", {"seats": {"fine"}, "dominant call": FAULT}, {"luck": 1}),
    "pig": Verdict(
        "pig", {"luck": {"fine"}, "dominant": {"fine"}, "unused": {"fine"}}, {"seats p1": 0.5306}
    ),
    "vineyard": Verdict(
        "vineyard", {"seats": {"fine"}, "dominant": NO_FAULT, "unused": {"fine"}}, EVEN
    ),
    "picnic": Verdict("picnic", {"seats": {"fine"}}, {"seats p1": 1 / 3}, players=3),
    "bazaar": Verdict(
        "bazaar", dict.fromkeys(("seats", "luck", "dominant", "unused", "runaway"), NO_FAULT), EVEN
    ),
    "snowball": Verdict("snowball", {"runaway": {"broken"}, "seats": {"fine"}}, EVEN),
    "hex": Verdict("hex", {"seats p2": {"unknown", "broken"}}),
    "market": Verdict("market", {"cards golden_goose": FAULT, "cards white_elephant": FAULT}),
}


def untruths(verdict: Verdict, audit: Any) -> list[str]:
    """What the audit says against the truth."""
    table, found = audit.table, []

    def rows(name):
        check, _, subject = name.partition(" ")
        own = table[table.index.isin([check], level="check")]
        return own[own.index.isin([subject], level="subject")] if subject else own

    for name, levels in verdict.levels.items():
        if not (said := set(rows(name)["level"])) or not said <= levels:
            found.append(f"{name} is {said or 'missing'}")
    for name, value in verdict.values.items():
        low, high = rows(name)[["low", "high"]].iloc[0]
        if not low <= value <= high:
            found.append(f"{name} is {low:.3f} to {high:.3f}, not {value:.3f}")
    return found
