"""A faulty game is not studied, and a sound one is never stopped."""

import random

import known_games
import numpy as np
import pytest
from example import lowtide  # noqa: F401
from toys import Quilt, Race

import timesim
from timesim import catalog, kit
from timesim.engine import chance
from timesim.kit import trial

pytestmark = pytest.mark.usefixtures("lowtide")
Kuhn, Market = known_games.Kuhn, known_games.Market


def changed(base, **members):
    return type("Changed", (base,), members)


def engine(game, players=None, **rules):
    return catalog.configure(kit.add(game).name, players or game.player_range[0], rules, None)


def runs(step):
    def run(self):
        self.place[self.mover] += step(self)

    return kit.verb("{who} runs.")(run)


def no_guess(self, hidden):
    pass


def ends_for_all(self):
    self.over = (self.place.max() >= 12) & (self.turn == 0)


def scores_in_place(self):
    points = self.place
    points += 1
    return {"squares": points}


class Tricks(kit.Game):
    """All is dealt at the start, from so many cards that no two deals look alike."""

    name, title = "tricks", "Tricks"
    pile = kit.part("Pile", "card", start=1, seen_by="nobody")
    hand = kit.part("Hand", "card", "player", seen_by="owner")
    won = kit.part("Won", "player")

    def axes(self):
        return {"card": range(52)}

    def begin(self):
        self.deal_cards(self.pile, self.hand, 7)

    def guess(self, hidden):
        self.redeal_cards(self.pile, self.hand, hidden)

    def may_lay(self, card):
        yield "hand", self.hand[card, *self.mover] > 0, "Not in the hand."

    @kit.verb("{who} lays {card}.")
    def lay(self, card):
        self.hand[card, *self.mover] = 0
        self.won[self.mover] += card

    def after_move(self):
        self.over = self.round > 5

    def scoring(self):
        return {"cards": self.won}


class Trump(Tricks):
    """Its guess forgets a second secret."""

    trump = kit.part("Trump", seen_by="nobody")

    def begin(self):
        self.trump = self.random(4)
        super().begin()

    def scoring(self):
        return {"cards": self.won * np.where(self.over, self.trump, 1)}


class Stash(Tricks):
    """Its guess forgets a card that has left the hand without any choice or chance."""

    stash = kit.part("Stash", "player", seen_by="owner")

    def after_move(self):
        self.stash = np.where(self.round == 2, self.hand.argmax(axis=0), self.stash)
        super().after_move()


class Bids(kit.Game):
    name, title = "bids", "Sealed bids"
    sealed = kit.part("Bid", "player", seen_by="owner")

    def axes(self):
        return {"amount": [0, 1, 2]}

    @kit.verb("{who} bids.")
    def bid(self, amount):
        self.sealed[self.mover] = amount

    def guess(self, hidden):
        drawn = np.array([self.random(3) for _ in range(self.players)])
        self.sealed = np.where(hidden, drawn, self.sealed)

    def after_move(self):
        self.over = self.round > 1

    def scoring(self):
        return {"bid": self.sealed * self.over}


def notes_the_die(self):
    self.die += (die := self.random(6))
    return die // 3


def tells_the_die(self):
    self.die += self.random(6)
    self.tell("It shows {n}.", n=self.die)
    return 1


def with_a_die(step, **members):
    die = kit.part("Die", seen_by="nobody")
    return changed(Race, die=die, run=runs(step), guess=no_guess, **members)


def counts_the_die(self):
    return {"squares": self.place * (1 + self.die * self.over)}


def swaps_by_lot(self, hidden):
    for seat in range(2):
        swap, held = hidden[seat] & (self.random(2) == 1), self.hand[:, seat].copy()
        self.hand[:, seat] = np.where(swap, self.pile, held)
        self.pile = np.where(swap, held, self.pile)


def guesses_one_seat(self, hidden):
    self.redeal_cards(self.pile, self.hand, hidden & (np.arange(self.players) == 1)[:, None])


SLIPS = [
    (changed(Race, run=runs(lambda self: random.randrange(6))), "from self.random"),
    (changed(Race, run=runs(lambda self: np.random.default_rng().integers(99))), "its seed"),
    (changed(Race, run=runs(lambda self: self.random(6).max())), "along the games"),
    (changed(Race, after_move=ends_for_all), "along the games"),
    (changed(Race, run=runs(lambda self: self.round[0])), "along the games"),
    (changed(Race, scoring=lambda self: {"x": self.place - self.place.max()}), "in the score"),
    (changed(Race, scoring=scores_in_place), "scoring changes place"),
    (changed(Quilt, scoring=lambda self: {"silk": self.hand[0]}), "show a secret"),
    (changed(Quilt, may_pass=lambda self: [("x", self.pile[0] > 4, "No.")]), "legal moves show"),
    (changed(Quilt, guess=no_guess), "leaves the secret hand"),
    (changed(Kuhn, guess=no_guess), "leaves the secret (pile|hand)"),
    (changed(Kuhn, guess=guesses_one_seat), "leaves the secret (pile|hand)"),
    (changed(Market, guess=no_guess), "leaves the secret (deck|hand)"),
    (changed(Tricks, guess=no_guess), "leaves the secret (pile|hand)"),
    (Trump, "leaves the secret trump"),
    (Stash, "leaves the secret stash"),
    (changed(Bids, guess=no_guess), "leaves the secret sealed"),
    (with_a_die(notes_the_die, scoring=counts_the_die), "leaves the secret die"),
]
SOUND = [
    *known_games.GAMES.values(),
    Quilt,
    Tricks,
    Bids,
    changed(Bids, guess=no_guess, bid=kit.verb("{who} bids {amount}.")(Bids.bid.play)),
    changed(Kuhn, guess=swaps_by_lot),
    with_a_die(notes_the_die),
    with_a_die(tells_the_die, scoring=counts_the_die),
    changed(Race, after_move=lambda self: None, most_moves=30),
    changed(Race, place=kit.part("Square", "player", limits=(0, 3))),
]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "cause"), SLIPS)
def test_a_slip_is_found_before_a_study(game, cause):
    with pytest.raises(timesim.InputError, match=f"cannot be studied.*{cause}"):
        engine(game).check()


@pytest.mark.slow
@pytest.mark.parametrize("game", SOUND, ids=lambda game: game.name)
def test_a_sound_game_passes(game):
    for players in {game.player_range[0], game.player_range[-1]}:
        engine(game, players).check()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"after_move": lambda self: None, "most_moves": 30}, "Does after_move set over"),
        ({"place": kit.part("Square", "player", limits=(0, 3))}, "outside 0 to 3"),
        ({"scoring": scores_in_place}, "scoring changes place"),
        ({"run": runs(lambda self: random.randrange(6))}, "its seed"),
        (vars(with_a_die(notes_the_die, scoring=counts_the_die)).copy(), "the secret die"),
    ],
)
def test_the_whole_check_finds_more(members, cause):
    with pytest.raises(AssertionError, match=cause):
        kit.check(changed(Race, **members), 2, games=8)


def test_the_quick_check_runs_once_for_each_edit(monkeypatch):
    trials, real = [], trial.Trial
    monkeypatch.setattr(trial, "Trial", lambda *a, **k: trials.append(1) or real(*a, **k))
    for step, rules in ((101, {}), (101, {}), (101, {"bonus": 1}), (102, {})):
        engine(changed(Race, run=runs(lambda self, step=step: step)), **rules).check()
    assert len(trials) == 2


def test_a_formula_may_read_a_constant():
    engine(Market, price="usual + tax", constants={"tax": 1}, rounds=1).check()


def test_no_house_rule_hides_a_slip_and_a_switch_may_bring_one():
    class Rules(kit.Rules):
        wild: bool = kit.switch(False, "Another die.")

    run = runs(lambda self: random.randrange(6) if self.rules.wild else 1)
    engine(game := changed(Race, Rules=Rules, run=run)).check()
    with pytest.raises(timesim.InputError, match="cannot be studied"):
        engine(game, wild=True, forbid={"all": "True"}).check()


@pytest.mark.slow
@pytest.mark.parametrize(("base", "chances"), [(Quilt, 1), (Race, 2)])
def test_a_game_may_be_over_at_its_start(base, chances):
    def begin(self):
        base.begin(self)
        self.over = self.random(chances) == 0

    kit.check(game := changed(base, begin=begin), 2, games=8)
    (played := engine(game, final_bonus="seat")).check()
    state = played.start(chance.keys(0, np.arange(8)))
    assert played.scores(state)[1].tolist() == (2 * state.over).tolist()
    if chances == 1:
        board = timesim.new(base.name)
        assert (board.legal_moves(), board.snapshot()["winners"]) == ([], ["p1", "p2"])
        assert board.plot() and board.plot("scores") and board.explain("score p1")
        assert timesim.simulate(base.name, 2, 4, "greedy").decisions.tolist() == [0] * 4


@pytest.mark.parametrize(("most", "cut"), [(7, True), (8, False)])
def test_a_game_is_cut_off_only_if_its_rules_do_not_end_it(most, cut):
    played = engine(changed(Race, most_moves=most))
    end = trial.played_out(played, played.start(chance.keys(0, np.arange(2))), 99)
    assert played.cut_off(end).tolist() == [cut, cut] and end.over.all()


def test_a_move_is_a_verb_and_its_choices():
    tide, trek = (catalog.configure(name, 2, {}, None) for name in ("lowtide", "trekking"))
    words = list(map(tide.words, tide.actions[3:]))
    assert words == [("comb", "sandbar"), ("sell",), ("buy_boots",), ("skip_turn",)]
    assert " ".join(trek.words(move := int(trek.actions[0]))) == trek.write(move)
