import pytest

from tests.german import foreign


@pytest.mark.parametrize(
    "text",
    [
        "Antworte mit 'plan chronicler'.",
        "setup.treks: Die Karte fehlt.",
        "constants.discount = null",
        "(usual) + 1",
        "own_turn",
        "games: 3",
        "Die Karte is not known.",
        "/home/anna/spiel",
        "p1 beendet den Zug.",
    ],
)
def test_it_finds_what_is_no_german(text):
    assert foreign([text], named=["p1"])


def test_it_lets_german_and_the_users_own_words_pass():
    texts = ["Zoë beendet den Zug.", "p2 baut auf C4: 3 Karten, 447 v. Chr."]
    assert foreign(texts, allowed=["Zoë"], named=["p1"]) == []
