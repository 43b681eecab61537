"""Seats and names belong to a game, and not to the board that shows it."""

import pickle

from pages import only_screen

import timesim


def saved(page):
    page.ask("export", format="toml")
    return [page.replies[-1][1]]


def seating(page):
    frame = page.frame
    shown = ["hidden" not in hand for hand in frame["view"]["hands"]]
    return frame["bots"], frame["names"], shown


def test_two_peoples_game_gets_no_bot_from_the_board_that_opens_it():
    theirs = only_screen(timesim.new("khronos", seed=2))
    theirs.ask("play", move="end")
    page = only_screen(timesim.new("khronos", seed=1), {"p2": "greedy"})
    page.ask("open", saved(theirs), name="theirs.toml")
    assert (page.frame["bots"], page.frame["botTurn"], page.frame["idle"]) == (["", ""], "", False)


def test_opening_a_file_leaves_the_earlier_game_its_own_players():
    theirs = only_screen(timesim.new("khronos", seed=1), {"p1": "greedy"})
    theirs.ask("bot")
    page = only_screen(timesim.new("khronos", seed=1), {"p2": "greedy"})
    page.ask("name", seat="p1", name="Anna")
    page.ask("play", move="travel might faith")
    annas = seating(page)
    page.ask("open", saved(theirs), name="theirs.toml")
    assert seating(page) == (["greedy", ""], ["", ""], [False, True])
    page.ask("switch", branch="main (earlier)")
    assert seating(page) == annas == (["", "greedy"], ["Anna", ""], [True, False])
    assert not page.frame["botTurn"]


def test_undo_after_a_new_game_brings_back_the_game_with_its_players():
    page = only_screen(timesim.new("khronos", seed=1), {"p2": "greedy"})
    page.ask("name", seat="p1", name="Anna")
    page.ask("play", move="travel might faith")
    before = page.frame["view"], seating(page)
    page.ask("new_game", players=2)
    assert seating(page) == before[1]
    page.ask("name", seat="p1", name="Ben")
    page.ask("seat", seat="p2", bot="", answer="show")
    page.ask("undo")
    assert (page.frame["view"], seating(page)) == before


def test_other_rules_on_the_same_deal_are_played_by_the_same_people():
    game = timesim.new("khronos", seed=1)
    game.change_rules(travel_cost=0)
    game.names = ["Anna"]
    game.switch("main")
    assert game.names == {"p1": "Anna"}


def test_a_second_board_keeps_a_shared_screen_covered():
    game = timesim.new("khronos", seed=1)
    game.board(shared_screen=True)
    assert game.board().frame["veiled"]


def test_a_game_knows_the_seats_of_bots_even_after_a_person_takes_over():
    game = timesim.new("khronos", players=3, seed=1)
    page = only_screen(game, {"p1": lambda game: "end", "p3": "easy"})
    page.ask("bot")
    assert pickle.loads(pickle.dumps(game)).bots == {"p1": "medium", "p3": "easy"}
    page.viewer.table.bots = {}
    assert (game.moves, game.bots, game.bot_seats) == (["end"], {}, ["p1"])
    page.ask("new_game", players=3)
    assert game.bot_seats == []
