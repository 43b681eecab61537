"""Piles, choosing at the same time, and the slips that the kit explains."""

import random
from collections import Counter

import known_games
import numpy as np
import pytest
from example import lowtide  # noqa: F401
from support import ROOT

import timesim
from timesim import catalog, kit
from timesim.engine import chance
from timesim.engine.workshop import workshop
from timesim.kit import dealing
from timesim.kit.piles import counted
from timesim.kit.trial import played_out

pytestmark = pytest.mark.usefixtures("lowtide")
BOOMTOWN, TEAHOUSE = (ROOT / f"examples/{name}/{name}.py" for name in ("boomtown", "teahouse"))


class Table(kit.Game):
    name, title = "table", "A Table"
    cards = kit.cards("Name,Copies,Value\nAnt,3,1\nBee,2,2\nCat,4,3\nDog,1,4\n")
    deck = kit.pile("Deck", start="copies", seen_by="top", reshuffle="discard")
    discard = kit.pile("Discard", ordered=True)
    row = kit.pile("Row", start=1)
    hand = kit.pile("Hand", "player", seen_by="owner")
    queue = kit.pile("Queue", "player", start=1, ordered=True)

    def begin(self):
        self.hand.draw(self.deck, 2)

    @kit.verb("{who} plays {card}.", card="hand")
    def play(self, card):
        self.hand.mine.move(card, self.discard)
        self.hand.mine.refill(self.deck, 2)

    def after_move(self):
        self.over = self.round > 6

    def scoring(self):
        return {"cards": self.queue.total(self.cards.value)}


def changed(base=Table, **members):
    return type("Changed", (base,), members)


def started(game, games=200, players=2):
    name = kit.add(game).name if isinstance(game, type) else game
    engine = catalog.configure(name, players, {}, None)
    return engine, engine.start(chance.keys(1, np.arange(games)))


def as_lists(state):
    """By pile and seat, each game's cards from the bottom up."""
    return {
        (name, seat): [[c for c in own if c >= 0] for own in one.cards(state.games).T.tolist()]
        for name in ("deck", "discard", "row", "hand", "queue")
        for seat, one in enumerate(dealing.each(state, name))
    }


def test_piles_do_what_lists_of_cards_would():
    rng, (_, state) = random.Random(1), started(Table, 6)
    model = as_lists(state)
    for _ in range(300):
        one, other = rng.sample(sorted(model), 2)
        source, target = (
            getattr(state, n).of(seat) if n in ("hand", "queue") else getattr(state, n)
            for n, seat in (one, other)
        )
        where, under = np.array([rng.random() < 0.7 for _ in state.games]), rng.random() < 0.5
        pairs = list(zip(model[one], model[other], where, strict=True))
        if (kind := rng.choice(["move", "move_all", "draw", "pass_on"])) == "move":
            cards = [rng.choice(own or [-1]) for own, _, _ in pairs]
            source.move(np.array(cards), target, where, under)
            for card, (own, theirs, moves) in zip(cards, pairs, strict=True):
                if moves and own:
                    del own[len(own) - 1 - own[::-1].index(card)]
                    theirs.insert(0 if under else len(theirs), card)
        elif kind == "move_all":
            source.move_all(target, where, state.cards.value > 1, under)
            for own, theirs, _ in filter(lambda pair: pair[2], pairs):
                at = 0 if under else len(theirs)
                theirs[at:at], own[:] = [c for c in own if c], [c for c in own if not c]
        elif kind == "draw":
            drawn = target.draw(source, 1, where & (source.count() > 0))
            for card, (own, theirs, draws) in zip(drawn, pairs, strict=True):
                assert (card >= 0) == bool(draws and own)
                if card >= 0:
                    theirs.append(own.pop(-1 if source.pile.ordered else own.index(card)))
                    assert theirs[-1] == card
        else:
            state.queue.pass_on(where=where)
            for game in np.flatnonzero(where):
                first, second = model["queue", 0], model["queue", 1]
                first[game], second[game] = second[game], first[game]
        for own in (*model["row", 0], *model["hand", 0], *model["hand", 1]):
            own.sort()
        assert as_lists(state) == model
        assert np.array_equal(
            counted(dealing.each(state, "deck")[0].cards(state.games), 4), state.deck
        )


def test_an_empty_deck_is_shuffled_anew_and_every_card_is_as_likely():
    _, state = started(Table, 4000)
    state.deck.move_all(state.discard)
    state.hand.move_all(state.discard)
    assert (state.deck.top == -1).all()
    drawn = state.hand.mine.draw(state.deck)
    assert np.bincount(drawn) / 4000 == pytest.approx([0.3, 0.2, 0.4, 0.1], abs=0.025)
    assert (state.deck.count() == 9).all() and not state.discard.count().any()
    state.hand.mine.draw(state.deck, 20)
    assert (state.hand.count()[0] == 10).all() and (state.row.draw(state.deck) == -1).all()


def test_a_guess_mixes_just_the_piles_that_a_card_may_be_in():
    engine, state = started(BOOMTOWN)
    played_out(engine, state, 25)
    guessed = engine.resample(state.copy(), state.games * 0, ~state.key)
    for name in ("supply", "street", "played", "discard"):
        assert np.array_equal(getattr(state, name), getattr(guessed, name))
    assert np.array_equal(state.hand + state.deck, guessed.hand + guessed.deck)
    assert np.array_equal(state.hand[:, 0], guessed.hand[:, 0])
    assert np.array_equal(state.hand.count(), guessed.hand.count())
    assert (state.hand[:, 1] != guessed.hand[:, 1]).any(axis=0).mean() > 0.3

    engine, state = started(Table, 1)
    many = state.select(np.zeros(4000, int))
    guessed = engine.resample(many.copy(), many.games * 0, chance.keys(2, many.games))
    unseen = (state.deck + state.hand[:, 1])[:, 0] - (np.arange(4) == state.deck.top)
    assert (guessed.deck.top == state.deck.top).all()
    assert guessed.hand[:, 1].mean(axis=1) == pytest.approx(2 * unseen / 7, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize("game", [Table, BOOMTOWN, TEAHOUSE], ids=["table", "boomtown", "teahouse"])
def test_games_of_piles_keep_the_contract(game):
    assert kit.check(game, 3, games=6, **({"rounds": 4} if game is BOOMTOWN else {}))


def test_the_deck_builder_is_short():
    lines = [line for line in BOOMTOWN.read_text("utf-8").splitlines() if line.strip()]
    assert len(lines) <= 50 and not any("self.games" in line for line in lines)


def test_snapshots_setups_and_refusals_name_cards():
    setup = {"hand": [["Ant", "dog"], []], "deck": ["bee", "cat"], "discard": ["cat", "ant"]}
    game = timesim.new(kit.add(Table).name, seed=1, setup=setup, bonus="cards_in_deck")
    with pytest.raises(timesim.IllegalMove, match="p1 has no Bee in “Hand”") as refusal:
        game.play("play bee")
    game.play("play dog")
    now = game.snapshot()
    assert refusal.value.rule == "hand" and "deck" not in now and now["score"] == [12, 10]
    assert (now["hand"], now["discard"]) == ([["ant", "bee"], []], ["dog", "cat", "ant"])
    assert now["queue"][0] == ["ant", "bee", "cat", "dog"]
    with pytest.raises(timesim.InputError, match=r"setup.hand, p2: 'cot' .* Did you mean 'cat'"):
        timesim.new("table", setup={"hand": [[], ["cot"]]})


def test_a_board_is_sent_only_the_cards_that_its_seat_sees():
    engine, state = started(TEAHOUSE, 1)
    engine.step(state, state.games, engine.choices(state, state.games).pick(state.games, 0))
    guessed = engine.resample(state.copy(), np.array([1]), ~state.key)
    one, other = (workshop(engine).conceal(engine.view(s), [1]) for s in (state, guessed))
    assert one == other and engine.view(state) != engine.view(guessed)
    hands = [pile for pile in one["plain"]["piles"] if pile["name"] == "hand"]
    assert [(pile["size"], bool(pile["cards"])) for pile in hands] == [(6, False), (6, True)]


class Auction(kit.Game):
    """Each round has sealed bids, and then a turn for the winner."""

    name, title = "auction", "Sealed Bids"
    bids = kit.part("Bid", "player")
    won = kit.part("Won", "player")
    prizes = kit.part("Prizes", start=1)
    bidding = kit.part("Bidding", start=1)

    def axes(self):
        return {"amount": [0, 1, 2]}

    def simultaneous(self):
        return self.bidding == 1

    def may_bid(self, amount):
        yield "phase", self.bidding == 1, "The bidding is over."
        yield "taken", (amount < 2) | (self.bids.max(axis=0) < 2), "Somebody has bid 2."

    @kit.verb("{who} bids {amount}.")
    def bid(self, amount):
        self.bids[self.mover] = amount

    def may_collect(self):
        yield "phase", self.bidding == 0, "The bidding goes on."

    @kit.verb("{who} collects.")
    def collect(self):
        self.won[self.mover] += 1
        self.bids = 0

    def after_move(self):
        self.turn = np.where(self.bidding, self.bids.argmax(axis=0), self.turn)
        self.bidding = 1 - self.bidding
        self.over = self.won.sum(axis=0) == 3

    def scoring(self):
        return {"prizes": self.won}


def test_choices_are_sealed_until_all_have_chosen():
    game = timesim.new(kit.add(Auction).name, 3, seed=1)
    assert str(game.play("bid 2")) == "p1 chooses in secret."
    assert game.snapshot()["bids"] == [0, 0, 0] and "bid 2" in game.legal_moves()
    game.play("bid 1")
    assert [str(step) for step in game.play("bid 2")][1:] == [
        "p1 bids 2.",
        "p2 bids 1.",
        "p3 chose “bid 2”, which is no longer possible.",
    ]
    assert str(game.play("collect")) == "p1 collects."
    told = [game.play(f"bid {amount}") for amount in (1, 0, 2)][-1]
    assert [step.facts["who"] for step in told] == ["p1", "p2", "p3", "p1"]
    assert [game.snapshot()[key] for key in ("bids", "turn", "round")] == [[2, 1, 0], "p1", 3]
    assert kit.check("auction", 3, games=6)


class Hands(kit.Game):
    """Rock, paper, scissors, in which a win with rock counts for more."""

    name, title, simultaneous = "hands", "Hands", True
    shown = kit.part("Shown", "player")
    won = kit.part("Won", "player")

    def axes(self):
        return {"sign": ["rock", "paper", "scissors"]}

    @kit.verb("{who} shows {sign}.")
    def show(self, sign):
        self.shown[self.mover] = sign

    def after_move(self):
        self.won += ((self.shown - self.shown[::-1]) % 3 == 1) * (1 + 5 * (self.shown == 0))
        self.over = self.round > 3

    def scoring(self):
        return {"wins": self.won}


def test_no_bot_sees_a_sealed_choice_and_every_seat_sees_what_its_own_does():
    engine, state = started(Hands, 60)
    greedy, games = timesim.bot("greedy"), state.games
    first = greedy.choose(engine, state, games, games * 0)
    answers = []
    for move in engine.actions[:3]:
        engine.step(after := state.copy(), games, games * 0 + move)
        answers.append(greedy.choose(engine, after, games, games * 0 + 1).tolist())
    assert answers[0] == answers[1] == answers[2]
    assert Counter(first.tolist())[0] > 45 < Counter(answers[0])[0]


def plays(effect):
    return kit.verb("{who} plays {card}.", card="hand")(effect)


def with_an_if(self, card):
    if self.hand.mine.count() > 1:
        self.hand.mine.move(card, self.discard)


def with_a_range(self, card):
    for _ in range(self.cards.value[card]):
        self.hand.mine.draw(self.deck)


def across_the_axes(self, card):
    self.row.move_all(self.discard, only=self.cards.value < self.cards.value[card])


def without_an_owner(self, card):
    self.row.move("ant", self.hand, where=self.row.has("ant"))


def with_an_absent_card(self, card):
    self.row.move(card, self.discard)


def by_hand(self, card):
    self.discard[card, self.games] += 1


def losing_a_card(self, card):
    self.hand[card, *self.mover] -= 1


def making_a_card(self, card):
    self.row[card, self.games] += 1


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        (with_an_if, r"test_piles.py, line \d+, in with_an_if: .*np.where.*\n +if self.hand.mine"),
        (with_a_range, r"in with_a_range: .* no single number.*\n +for _ in range"),
        (across_the_axes, r"in across_the_axes: .* different axes.*\[:, None\]"),
        (without_an_owner, r"in without_an_owner: .* Say whose: self.hand.mine"),
        (with_an_absent_card, r"in with_an_absent_card: there is no \w+ in row"),
        (by_hand, r"in by_hand: .* changes only by draw"),
        (losing_a_card, r"cards vanish: after the move '.* (\w+)' there is less of \1 in hand"),
        (making_a_card, r"cards appear: .* more of \w+ in row"),
    ],
)
def test_a_slip_is_explained(effect, message):
    with pytest.raises(AssertionError, match=message):
        kit.check(changed(play=plays(effect)), 2, games=8)
    with pytest.raises(timesim.InputError, match=message):
        timesim.simulate("table", games=2)


def test_a_draw_from_a_copy_is_explained_but_one_that_is_written_back_is_not():
    def draw(self, seat, number):
        for i in range(int(np.max(number, initial=0))):
            card = self.take_random(self.deck[:, seat, self.games], number > i)
            self.hand[card, seat, self.games] += card >= 0

    message = r"line \d+, in draw: this draws from a copy.*kit.pile.*\n +card = self.take_random"
    with pytest.raises(AssertionError, match=message):
        kit.check(changed(known_games.Market, draw=draw), 2, games=4, rounds=2)
    catalog.configure(known_games.add("market"), 2, {"rounds": 2}, None).check()


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"row": kit.pile("Row", reshuffle="discrad")}, "reshuffle must name .* mean 'discard'"),
        ({"row": kit.pile("Row", start="vaule")}, "no column vaule. Did you mean 'value'"),
        ({"row": kit.pile("Row", start=-1)}, "row: must start with 0 to"),
        ({"hand": kit.pile("Hand", "player", seen_by="nobody")}, "play: cannot choose a card from"),
        ({"cards": None}, "has piles, but no cards"),
    ],
)
def test_a_faulty_pile_is_refused(members, message):
    with pytest.raises(timesim.InputError, match=message):
        timesim.new(kit.add(changed(**members)).name)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The learned bot has not got past")
def test_a_bot_learns_a_game_with_ordered_piles():
    bot = timesim.train(kit.add(Table).name, games=64, seed=1, workers=1)
    assert len(timesim.simulate("table", games=4, bots=bot, seed=1).scores) == 4
