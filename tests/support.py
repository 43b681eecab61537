"""Random, crowded rule sets for each game, so that a few games reach the rare paths."""

import random
from pathlib import Path

import timesim

ROOT = Path(__file__).parent.parent
KINDS = ("military", "religious", "civil")
COLUMNS = ("person", "event", "innovation", "progress")


def khronos_rules(rng):
    width, height = rng.randint(5, 9), rng.randint(4, 8)
    rows = ["".join(rng.choices(".hfm~", [30, 5, 2, 1, 1], k=width)) for _ in range(height)]
    return {
        "players": rng.randint(2, 5),
        "map": "\n".join(rows),
        "values": {kind: rng.choice([[1, 2, 3], [1, 2, 4]]) for kind in KINDS},
        "stock": {
            kind: [rng.choice([1, 3, 20]) for _ in range(3)] for kind in KINDS[: rng.randint(0, 3)]
        },
        "deck": "second edition",
        "rounds": 4,
        "income_rounds": [2, 4],
        "start_coins": rng.choice([2, 9]),
        "cubes": rng.choice([3, 25]),
        "hand_size": rng.randint(4, 7),
        "cards_per_pawn": rng.randint(2, 4),
        "restore_cubes": rng.choice([[1, 2], [2, 3]]),
        "control": rng.choice(["largest_building", "total_power"]),
        "income_timing": rng.choice(["own_turn", "round_end"]),
        "keep_cards": rng.random() < 0.7,
        "blocked_shadow_reaches_reason": rng.random() < 0.5,
        "dominion_in_reason": rng.random() < 0.5,
        "ruin_values": rng.choice([[0, 0], [1, 2]]),
    }


def khronos_moves(game):
    """Every well-written move that could be listed, legal or not."""
    rows = game.rules["map"].split()
    cells = [f"{chr(65 + x)}{y + 1}" for y in range(len(rows) + 1) for x in range(len(rows[0]) + 1)]
    eras = ("might", "faith", "reason")
    tiles = "watchtower keep castle chapel monastery abbey hamlet town city"
    stems = [f"{v} {e} {t}" for v in ("build", "upgrade") for e in eras for t in tiles.split()]
    stems += [f"demolish {era}" for era in eras] + ["populate", "restore", "shrink", "place"]
    hands = [
        " ".join(["military"] * m + ["religious"] * r + ["civil"] * c)
        for m in range(4)
        for r in range(4)
        for c in range(4)
    ][1:]
    return [
        *(f"{stem} {cell}" for stem in stems for cell in cells),
        *(f"travel {a} {b}" for a in eras for b in eras),
        *(f"{verb} {hand}" for verb in ("exchange", "end discard") for hand in hands),
        *(f"pay {kind}" for kind in KINDS),
        *(f"evict p{n}" for n in range(1, 7)),
        "end",
    ]


def trekking_rules(rng):
    def rewards(most):
        return " ".join(rng.choices([*COLUMNS, "wild", "crystal"], k=rng.randint(0, most)))

    days = rng.randint(2, 3)
    cards = [
        f"d{day}c{n},{day},{rng.randint(-5, 9)},Card {n},{rng.randint(1, 5)},{rewards(3)}"
        for day in range(1, days + 1)
        for n in range(rng.choice([4, 12, 30]))
    ]
    rows = [
        ",".join([f"plan{n}", *rng.choices(["", "o", "crystal", "2"], k=4), rng.choice(["", "3"])])
        for n in range(16)
        for _ in range(rng.randint(1, 4))
    ]
    return {
        "players": rng.randint(2, 4),
        "cards": "\n".join(["id,day,year,title,hours,rewards", *cards]),
        "itineraries": "\n".join([f"plan,{','.join(COLUMNS)},bonus", *rows]),
        "days": days,
        "day_hours": rng.randint(7, 14),
        "plans_dealt": rng.randint(days, 4),
        "slot_rewards": [rewards(2) for _ in range(rng.randint(3, 6))],
        "deck_reward": rewards(1),
        "start_crystals": rng.randint(0, 4),
        "ancestors": rng.choice([0, 3, 12]),
        "ancestor_reward": rewards(2),
        "trek_points": rng.choice([[-3, 0, 2], [-3, 0, 2, 4, 7, 10]]),
        "equal_years_continue": rng.random() < 0.5,
    }


def trekking_moves(game):
    takes = [f"take {source}" for source in (*range(8), "deck", "ancestor")]
    return [
        *takes,
        *(f"{take} crystals {n}" for take in takes for n in range(1, 6)),
        *(f"plan plan{n}" for n in range(17)),
        *(f"wild {column}" for column in COLUMNS),
    ]


RULES = {"khronos": khronos_rules, "trekking": trekking_rules}
CONCEIVABLE_MOVES = {"khronos": khronos_moves, "trekking": trekking_moves}


def random_rules(name, seed):
    return RULES[name](random.Random(seed))


def wander(name, seed):
    """Play a random game, yielding it at each position. Rare kinds of move are favoured."""
    game, rng = timesim.new(name, seed=seed, **random_rules(name, seed)), random.Random(seed)
    yield game
    while not game.over:
        game.play(pick_move(game, rng))
        yield game


def pick_move(game, rng):
    families = {}
    for move in game.legal_moves():
        words = move.split()
        named = len(words) == 4 and words[-1][0].isupper()
        families.setdefault(tuple(words[: 3 if named else 1]), []).append(move)
    weights = [0.2 if family[0] in ("end", "exchange") else 1 for family in families]
    return rng.choice(rng.choices(list(families.values()), weights)[0])


def open_field(*buildings, hand="military military civil civil", pawns=None, **rules):
    """Khronos for two on a bare map, with p1 to play."""
    setup = {"buildings": buildings, "hands": [hand.split(), ["religious"] * 4]}
    if pawns:
        setup["pawns"] = [pawns.split(), ["might", "might"]]
    return timesim.new("khronos", seed=1, setup=setup, **{"map": "..........\n" * 8, **rules})
