"""Every card is measured, however a game hands it out. Each game here states what is true of it."""

import csv

import known_games
import numpy as np
import pytest
from example import lowtide  # noqa: F401
from openpyxl import Workbook, load_workbook

import timesim
from timesim import catalog, kit
from timesim.lab.audit.hints import hints_of

pytestmark = pytest.mark.usefixtures("lowtide")
POINTS = dict(zip("abcdefg", (1, 2, 2, 3, 3, 4, 20), strict=True))
SHEET = "Name,Qty,Points\n" + "".join(f"{name},9,{n}\n" for name, n in POINTS.items())


class Base(kit.Game):
    name, title = "cards", "Cards"
    cards = kit.cards(SHEET)
    deck = kit.pile("Deck", start="copies", seen_by="nobody")
    row = kit.pile("Row")
    kept = kit.pile("Kept", "player")
    fame = kit.part("Fame", "player")

    def after_move(self):
        self.over = self.round > 3

    def scoring(self):
        return {"fame": self.fame + self.kept.total(self.cards.points)}


class Row(Base):
    def begin(self):
        self.row.refill(self.deck, 3)

    @kit.verb("{who} takes {card}.", card="row")
    def take(self, card):
        self.row.move(card, self.kept.mine)
        self.begin()


class Slots(Base):
    """Without a sheet's piles: the cards are words in slots, and score at once."""

    slots = kit.part("Slots", "slot", words="card")

    def axes(self):
        return {"slot": [1, 2]}

    def begin(self):
        self.slots = np.stack([self.random(7), self.random(7)])

    @kit.verb("{who} takes slot {slot}.")
    def take(self, slot):
        self.fame[self.mover] += self.cards.points[self.slots[slot, self.games]]
        self.slots[slot, self.games] = self.random(7)


class Lots(Base):
    """The higher of two sealed bids, which cost nothing, gets the one card in the row."""

    simultaneous = True
    bids = kit.part("Bid", "player")

    def axes(self):
        return {"amount": [0, 1, 2]}

    def begin(self):
        self.row.refill(self.deck, 1)

    @kit.verb("{who} bids {amount}.")
    def bid(self, amount):
        self.bids[self.mover] = amount

    def after_move(self):
        self.row.move_all(self.kept.of(self.bids.argmax(axis=0)))
        self.begin()
        super().after_move()


class Blind(Base):
    @kit.verb("{who} draws.")
    def draw(self):
        card = self.row.draw(self.deck, 1)
        self.fame[self.mover] += self.cards.points[card]
        self.row.draw(self.deck, 1)


class Draft(Base):
    simultaneous = True
    hand = kit.pile("Hand", "player", seen_by="owner")

    def begin(self):
        self.hand.draw(self.deck, 4)

    @kit.verb("{who} keeps {card}.", card="hand")
    def keep(self, card):
        self.hand.mine.move(card, self.kept)

    def after_move(self):
        self.hand.pass_on()
        super().after_move()


class Paid(Row):
    """Each coin that is spent is a point less, so that every card but g is worth the same."""

    coins = kit.part("Coins", "player", start=9)

    def price(self, card):
        return np.minimum(self.cards.points[card], 4)

    def may_take(self, card):
        yield "coins", self.coins[self.mover] >= self.price(card), "Too dear."

    @kit.verb("{who} takes {card}.", card="row")
    def take(self, card):
        self.coins[self.mover] -= self.price(card)
        Row.take.play(self, card)

    def scoring(self):
        return super().scoring() | {"coins": self.coins}


def values(game, games=60, **options):
    settings = {"bots": "random", "seed": 1, "workers": 1, "progress": False} | options
    return timesim.card_values(kit.add(game).name, games=games, **settings)


@pytest.mark.parametrize("game", [Row, Slots, Lots, Blind, Draft])
def test_a_card_is_worth_its_points_however_it_is_taken(game):
    study = values(game)
    table, truth = study.table, {card: (7 * n - 35) / 6 for card, n in POINTS.items()}
    assert table["estimate"].to_dict() == pytest.approx(truth, abs=1.5)
    assert study.verdict.startswith("“g” is ") and "stronger than the others" in study.verdict
    assert "Also out of line" not in study.verdict and table["take_rate"].between(0, 1).all()


def test_what_a_card_costs_is_found_without_a_column_and_counts_against_it():
    study = values(Paid, 80)
    assert study.table["cost"].to_dict() == {card: min(n, 4) for card, n in POINTS.items()}
    truth = {card: max(n - 4, 0) for card, n in POINTS.items()}
    assert study.table["estimate"].to_dict() == pytest.approx(truth, abs=2)
    assert "g" in [text.get_text().lower() for text in study.plot().axes[0].texts]


def test_cards_of_rising_rank_are_no_fault():
    ranks = {f"cards.{card}.points": 10 * rank for rank, card in enumerate(POINTS)}
    assert values(Blind, **ranks, bonus=0).verdict.startswith("No card is far stronger")


def test_details_count_what_is_taken_when_on_offer():
    results = timesim.simulate(kit.add(Row).name, games=150, bots=["greedy"] * 2, seed=1)
    table = results.details("cards")["estimate"].unstack()
    assert table["take_rate"]["g"] == 1 and table["take_rate"]["a"] < 0.1
    assert table["lead"]["g"] > 5 and table["win_rate"]["g"] > 0.6


def test_the_market_as_its_designer_wrote_it_is_understood():
    hints = hints_of(catalog.configure(known_games.add("market"), 2, {"rounds": 3}, None))
    assert {item.pile for item in hints.items()} == {1}  # bought, and not just played
    assert [hints.prices[card].cost for card in ("golden_goose", "white_elephant")] == [3, 8]


@pytest.mark.slow
def test_the_audit_names_the_planted_card_and_no_other():
    settings = {"bots": "greedy", "seed": 1, "workers": 1, "checks": ["cards"], "effort": 0.1}
    found = timesim.audit(kit.add(Row).name, **settings).findings.set_index("subject")
    assert found["level"][found["level"].isin(["broken", "warning"])].keys().tolist() == ["g"]


class Shop(Row):
    """Each card gains a point, and more if it is in fashion. But g gains 8, unless it costs 11."""

    cards = kit.cards(
        "Name,Qty,Points,Cost\na,9,2,1\nb,9,2,1\nc,9,3,2\nd,9,4,3\ne,9,4,3\nf,9,5,4\ng,9,12,4\n"
    )
    fashion = kit.part("In fashion")

    @kit.verb("{who} takes {card}.", card="row")
    def take(self, card):
        self.fame[self.mover] += (card + self.fashion) % 7 - self.cards.cost[card]
        self.fashion = self.random(7)
        Row.take.play(self, card)


@pytest.mark.slow
def test_a_fix_proposes_the_cost_that_makes_a_card_fair(tmp_path):
    settings = {"bots": "greedy", "seed": 1, "workers": 1, "checks": ["cards"]}
    study = timesim.fix(kit.add(Shop).name, **settings, progress=False)
    assert 10 <= catalog.configure("cards", 2, study.best, None).rules.cells()["cards.g.cost"] <= 12
    (axes,) = study.plot().axes
    assert "against what its cost usually buys" in " ".join(axes.get_xlabel().split())
    study.save_report(tmp_path / "fix.html")


def test_results_are_saved_beside_the_designers_columns(tmp_path):
    rows = [["My game"], [], ["Name", "Qty", "Points", "Notes"]]
    rows += [[card, 9, n, "=1+1" if card == "a" else "two\nlines"] for card, n in POINTS.items()]
    with (text := tmp_path / "cards.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    study = values(Row, 20, cards_file=text)
    digest = study.engine.variant.digest
    for _ in range(2):
        study.save_sheet(text)
    saved = list(csv.reader(text.open(newline=""), delimiter=";"))
    assert [row[:4] for row in saved[2:]] == [list(map(str, row)) for row in rows[2:]]
    assert saved[0][0] == "My game" and len(saved[2]) == 7 and saved[2][4] == "Worth (Timesim)"
    assert float(saved[-1][4].replace(",", ".")) == round(study.table["estimate"]["g"], 1)
    assert catalog.configure("cards", 2, {"cards_file": text}, None).variant.digest == digest

    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.active["A1"].style = "Title"
    book.save(source := tmp_path / "cards.xlsx")
    study.save_sheet(tmp_path / "measured.xlsx", source)
    sheet = load_workbook(tmp_path / "measured.xlsx").active
    assert (sheet["A1"].style, sheet["D4"].value) == ("Title", "=1+1")
    assert sheet["E10"].value == round(study.table["estimate"]["g"], 1)
    with pytest.raises(timesim.InputError, match="has formulas or pictures"):
        study.save_sheet(source, source)

    changed = values(Row, 20, cards_file=text, **{"cards.g.points": 4})
    with pytest.raises(timesim.InputError, match="holds other cards than were measured"):
        changed.save_sheet(text)
    changed.save_sheet(tmp_path / "changed.xlsx")
    sheet = load_workbook(tmp_path / "changed.xlsx").active
    assert (sheet["C8"].value, sheet["D2"].data_type) == (4, "s")
