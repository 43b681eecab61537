"""The rules panel's content and requests."""

import json

import pytest
from pages import only_screen

import timesim


@pytest.fixture
def page():
    return only_screen(timesim.new("khronos", seed=1))


def rules(page):
    return page.viewer.table.game.rules


@pytest.mark.parametrize(
    ("text", "value"),
    [("3", 3), ("4, 5", [4, 5]), ("[4,5]", [4, 5]), (" usual + seat ", "usual + seat"), ("", 4)],
)
def test_a_field_takes_a_number_a_number_for_each_seat_or_a_formula(page, text, value):
    page.ask("rule", key="start_coins", text="9")
    assert page.ask("rule", key="start_coins", text=text)["type"] == "divergence"
    assert rules(page)["start_coins"] == value


@pytest.mark.slow
@pytest.mark.parametrize("name", ["khronos", "trekking"])
def test_every_row_takes_the_text_that_it_shows(name):
    page = only_screen(timesim.new(name, seed=1))
    for row in page.viewer.sheet()["rows"]:
        assert "_" not in row["title"]
        assert page.ask("check", key=row["key"], text=row["value"])["problem"] == ""


def test_a_mistake_is_told_as_it_is_typed_and_changes_nothing(page):
    for kind in ("check", "rule"):
        reply = page.ask(kind, key="travel_cost", text="0 if trailng else usual")
        assert "'trailing'" in reply["problem"]
    assert page.frame["branches"] == ["main"]


def test_the_names_come_with_meanings_and_present_values(page):
    names = {each["name"]: each for each in page.ask("glossary", parameter="forbid")["names"]}
    assert (names["coins"]["value"], names["action"]["value"]) == (4, None)
    assert all(each["meaning"] for each in names.values())


def test_tables_are_edited_entry_by_entry_and_survive_a_file(page, tmp_path):
    entries = {
        "constants.most": "1",
        "counters.trips": "trips + (action == 'travel')",
        'forbid.no "2nd" trip. Ever': "action == 'travel' and trips >= most",
    }
    for key, text in entries.items():
        page.ask("rule", key=key, text=text)
    page.ask("play", move="travel might reason")
    assert page.frame["counters"] == {"trips": [1, 0]}
    assert 'no "2nd" trip. Ever' in page.ask("play", move="travel reason might")["text"]
    game = page.viewer.table.game
    game.save(tmp_path / "a.toml")
    loaded = timesim.load(tmp_path / "a.toml")
    assert (loaded.rules, loaded.counters, loaded.branches) == (
        game.rules,
        {"trips": [1, 0]},
        game.branches,
    )
    page.ask("rule", key='forbid.no "2nd" trip. Ever', text="")
    assert (rules(page)["forbid"], rules(page)["constants"]) == ({}, {"most": 1})


def test_a_rule_from_the_shelf_takes_its_constants_along(page):
    rule = next(rule for rule in page.viewer.sheet()["shelf"] if rule["constants"])
    constant = rule["constants"][0]["name"]
    page.ask("rule", key=rule["key"], text="true")
    assert page.viewer.sheet()["kept"] == [rule["title"]]
    page.ask("rule", key=f"constants.{constant}", text="3")
    assert rules(page)["constants"] == {constant: 3}
    page.ask("rule", key=rule["key"], text="false")
    assert page.viewer.sheet()["kept"] == []


def test_a_pasted_deck_with_a_bad_row_offers_to_skip_it():
    page = only_screen(timesim.new("trekking", seed=1))
    deck = "title,year\nUndated,soon\n" + "".join(f"Event {n},{n}\n" for n in range(1, 21))
    refusal = page.ask("rule", key="cards", text=deck)
    assert "soon" in refusal["problem"]
    assert page.ask("rule", key="cards", text=deck, way=refusal["ways"][0])["type"] == "divergence"
    assert "Undated" not in rules(page)["cards"]


def fill(page, form, **fields):
    return page.ask("rule", key=f"new.{form}", text=json.dumps(fields))


def test_forms_write_the_formulas(page):
    fill(page, "actions", name="Dr. Hire", pay="3", get="2", limit="2", what="round", bound="4")
    assert rules(page)["actions"] == {
        "Dr. Hire": {"coins": -3, "cards": 2, "limit": 2, "when": "round >= 4"}
    }
    fill(page, "ends")
    fill(page, "ends", what="cards", sign="<=", bound="0")
    fill(page, "tie_break", sign="-")
    fill(page, "tie_break", what="round")
    fill(page, "final_bonus", prize="7")
    assert rules(page)["ends"] == "(score >= 50) or cards <= 0"
    assert rules(page)["tie_break"] == ["-cards", "round"]
    assert rules(page)["final_bonus"] == "7 * (cards > max_others(cards))"
    for row in page.viewer.sheet()["rows"]:
        assert page.ask("check", key=row["key"], text=row["value"])["problem"] == ""

    page.ask("rule", key="actions.Dr. Hire.coins", text="-seat")
    page.ask("rule", key="actions.Dr. Hire.when", text="")
    assert rules(page)["actions"] == {"Dr. Hire": {"coins": "-seat", "cards": 2, "limit": 2}}
    for entry in (entry for form in page.viewer.sheet()["forms"] for entry in form["entries"]):
        page.ask("rule", key=entry["key"], text="")
    assert page.viewer.sheet()["kept"] == []


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"name": "build"}, "that name is taken"),
        ({"name": "x", "limit": "11"}, "Uses in a turn: must be a whole number from 1 to 10"),
        ({"name": "x", "pay": ""}, "Pay: must be a whole number"),
        ({"name": "x", "what": "1 + 1"}, "is not known"),
    ],
)
def test_a_form_with_a_mistake_changes_nothing(page, fields, told):
    assert told in fill(page, "actions", **fields)["problem"]
    assert page.frame["branches"] == ["main"]
