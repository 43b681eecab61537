"""Further columns of whole numbers."""

import pytest

from timesim.games.trekking.decks import content, deck_files

DECK = """Title,Year,Fame,Build cost (gold),Month,End Year,Source
Giza,-2560,3,,1,-2540,a book
Moon,1969,,-2,7,1972,a film
"""


def test_every_card_has_every_column_of_whole_numbers():
    cards, filled = content.read_deck(DECK)
    assert {card.title: card.extras for card in cards} == {
        "Giza": (("fame", 3), ("build_cost", 0)),
        "Moon": (("fame", 0), ("build_cost", -2)),
    }
    assert filled.unused == ["Month", "End Year", "Source"]


def test_extras_survive_the_plain_form_and_a_workbook(tmp_path):
    cards = content.read_cards(DECK)
    assert content.read_cards(content.write_cards(cards)) == cards
    (file := tmp_path / "deck.xlsx").write_bytes(deck_files.completed(cards))
    assert content.read_cards(file) == cards


@pytest.mark.parametrize("name", ["fame", "cost", "bonus", "points", "power", "era", "größe"])
def test_a_heading_is_a_name(name):
    assert content.read_cards(f"title,year,{name}\nMoon,1969,2\n")[0].extras == ((name, 2),)


def test_remarks_name_the_columns_that_nothing_uses():
    complete = "id,day,year,hours,rewards,title,Fame,cost,Source\na,1,5,2,wild,A,1,2,a book\n"
    assert content.read_deck(complete)[1].remarks(["fame"]) == [
        "These columns were not read: 'Source'.",
        "No house rule uses these columns: 'cost'.",
    ]
