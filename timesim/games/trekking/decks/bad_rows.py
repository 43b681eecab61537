"""Rows that make no card: leaving them out, or offering to."""

from collections import Counter

from timesim.errors import Offer
from timesim.formats.sheets import Row
from timesim.language import say, say_number


def settle(rows: list[Row], spans: set[int], skip: bool, first_years: bool) -> set[int]:
    """The numbers of the rows with problems. Those are forgiven if `skip`, unless none is left.

    Otherwise the header gets offers, each of which is enough by itself.
    """
    header = rows[0].header
    problems = Counter(number for number, _ in header.problems)
    good = sum(row.number not in problems for row in rows)
    if skip and good:
        header.problems.clear()
        return set(problems)
    mended = 0 if first_years else sum(problems[number] == 1 for number in spans)
    if mended:
        header.offers.append(_first_years(len(problems) - mended))
    if problems and good:
        label = say_number(
            "Leave out {n} row and keep {rest}",
            "Leave out {n} rows and keep {rest}",
            len(problems),
            rest=good,
        )
        header.offers.append(_offer(label, "skip_bad_rows", *["first_year_of_spans"] * first_years))
    return set(problems)


def _first_years(still_bad: int) -> Offer:
    if not still_bad:
        return _offer(say("Take the first year of each span"), "first_year_of_spans")
    label = say_number(
        "Take the first year of each span, and leave out {n} other row",
        "Take the first year of each span, and leave out {n} other rows",
        still_bad,
    )
    return _offer(label, "first_year_of_spans", "skip_bad_rows")


def _offer(label: str, *switches: str) -> Offer:
    text = say(
        "{way}: add {rules} to the rules, or {flags} to timesim deck check.",
        way=label,
        rules=", ".join(f"{name}=True" for name in switches),
        flags=" ".join(f"--{name.replace('_', '-')}" for name in switches),
    )
    return Offer(text, label, **dict.fromkeys(switches, True))
