"""Who sits in each seat of a table, and what they are called in the spoken language."""

from collections import Counter

from timesim.bots import titles
from timesim.classroom.names import numbered, same_name
from timesim.classroom.pupils import Pupils
from timesim.classroom.records import TableRecord
from timesim.engine.contract import Json
from timesim.language.english import player_names


def seats(record: TableRecord, pupils: Pupils) -> list[Json]:
    """Each has a `name`, and a `pupil`'s number or is a `bot`. A free one has neither."""
    listed: list[Json] = []
    # At a table's only screen, its owner is the first person for whom no name was typed.
    owner = pupils.name(record.owner) if record.slot and pupils[record.owner].in_class else ""
    if any(same_name(owner, name) for name in record.names.values()):
        owner = ""
    for place, seat in enumerate(player_names(record.players)):
        name = record.names.get(seat)
        if number := record.pupils.get(seat):
            who = {"name": pupils.name(number), "pupil": number}
        elif (bot := record.bots.get(seat)) is not None:
            title = titles.title(bot if isinstance(bot, str) else bot["name"])
            in_puzzle = record.glance.get("solved") is not None
            who = {"name": name or (numbered(place) if in_puzzle else title), "bot": True}
        elif record.shared:
            who = {"name": ""}
        else:
            who = {"name": name or owner or numbered(place), "pupil": record.owner}
            owner = owner if name else ""
        listed.append({"seat": seat, **who})
    alike, seen = Counter(each["name"] for each in listed), Counter[str]()
    for each in listed:
        if each.get("bot") and alike[shared := each["name"]] > 1:
            seen[shared] += 1
            each["name"] = f"{shared} {seen[shared]}"
    return listed
