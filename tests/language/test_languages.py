"""Every text for players has a translation that fits where it is used."""

import random
from string import Formatter

import pytest
from support import CONCEIVABLE_MOVES, ROOT, open_field, wander

import timesim
from timesim import catalog
from timesim.language import catalogue
from timesim.language.phrases import forms
from tools import translations

pytestmark = pytest.mark.parametrize("language", translations.OTHER_LANGUAGES)

#: The fields that are filled with a phrase, by a mark that its English text has.
PHRASES = {
    " | in: ": {"era", "origin"},
    " | card: ": {"kind"},
    " | many: ": {"tile"},
    " at {cell}": {"building", "buildings", "old", "other", "others", "rival", "smaller"},
}


def english(domain):
    return [
        text
        for entry in translations.texts(domain)
        for text in ([entry] if isinstance(entry, str) else entry)
    ]


def fields(text):
    return {(name, form) for _, name, form, _ in Formatter().parse(text) if name is not None}


@pytest.mark.slow
@pytest.mark.parametrize("domain", translations.DOMAINS)
def test_no_translation_is_missing_or_left_over(language, domain):
    assert catalogue(language, domain).keys() ^ set(english(domain)) == set()


def offered_forms(language):
    """The (field, form) pairs that a sentence may ask for."""
    spoken, offered = catalogue(language), set()
    for mark, names in PHRASES.items():
        family = [
            text for text in spoken if text.endswith(mark) or (" | " in mark and mark in text)
        ]
        family += ["no building"] * ("building" in names)
        first, *others = (forms(spoken[text]).keys() for text in family)
        assert all(other == first for other in others), mark
        offered |= {(name, form) for name in names for form in first}
    return offered


@pytest.mark.parametrize("domain", ["messages", "board"])
def test_a_translation_has_its_texts_fields_in_forms_that_exist(language, domain):
    offered = offered_forms(language) if domain == "messages" else set()
    for text, translation in catalogue(language, domain).items():
        names = {name for name, _ in fields(text)}
        for form in forms(translation).values():
            assert {name for name, _ in fields(form)} == names, text
            assert fields(form) <= offered | {(name, "") for name in names}, text


def test_the_forms_that_code_asks_for_exist(language):
    asked = {("era", "in"), ("era", "to"), ("kind", "card")}
    assert asked <= offered_forms(language)


@pytest.mark.slow
@pytest.mark.parametrize("name", catalog.BUILT_IN)
def test_a_game_is_the_same_in_every_language_but_for_its_words(language, name):
    rng = random.Random(1)
    for game in wander(name, 3):
        other = game.copy()
        other.language = language
        for move in rng.sample(CONCEIVABLE_MOVES[name](game), 8):
            told = []
            for each in (game, other):
                try:
                    told.append(str(each.preview(move)))
                except timesim.IllegalMove as refusal:
                    told.append(str(refusal))
            assert told[0] != told[1]
    assert (other.to_scenario(), other.snapshot()) == (game.to_scenario(), game.snapshot())
    assert all(str(one) != str(two) for one, two in zip(game.log, other.log, strict=True))


def test_the_players_own_terms_are_used(language):
    terms = {"de": ("Taler", "Herrschaften", "Etappe"), "it": ("ECU", "Domini", "viaggio")}
    coin, domain, trek = terms[language]
    game = open_field("might hamlet B4", "might hamlet E4", language=language)
    with pytest.raises(timesim.IllegalMove, match=domain):
        game.play("build might keep C4")
    assert coin in str(game.play("build might keep G7"))
    game = timesim.new("trekking", seed=1, setup={"shuffle": False}, language=language)
    for _ in range(2):
        game.play(game.legal_moves()[0])
    told = str(game.play("take 2"))
    assert trek in told
    assert catalogue(language, "content")["Watch the Great Pyramid rise"] in told


def test_a_figure_speaks_the_language(language):
    from matplotlib.text import Text

    game = timesim.load(ROOT / "notebooks/scenarios/bridge.toml")
    drawn = [text.get_text() for text in game.plot("scores", language=language).findobj(Text)]
    assert catalogue(language)["Coins in hand"] in drawn
    assert game.language == "en"
