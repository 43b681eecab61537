"""Letters that a figure's font lacks come from the machine's other fonts."""

import warnings

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from timesim.ui import fonts, style

#: Of the planes for private use, so that no machine's own fonts have them.
INSTALLED, MISSING = "\U000f8a51", "\U000f8a52"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A font of one letter, which came after matplotlib had made its list."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 900))
    pen.lineTo((1000, 0))
    pen.closePath()
    builder, names = FontBuilder(1000), [".notdef", "peak"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(INSTALLED): "peak"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "peak": pen.glyph()})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=900, descent=-100)
    builder.setupNameTable({"familyName": "One Peak", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "peak.ttf")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(tmp_path / "peak.ttf")])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    monkeypatch.setattr(fonts, "_told", set())
    for cached in (fonts._families, fonts._family_with):
        cached.cache_clear()
    yield
    for cached in (fonts._families, fonts._family_with):
        cached.cache_clear()


def drawn(text, kind="png"):
    with style.picture(2, 1, text) as figure:
        figure.subplots().set_yticks([0], [text])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return style.image(figure, kind), [str(each.message) for each in caught]


def test_another_font_steps_in_and_what_is_still_missing_is_said_once(installed, caplog):
    picture, said = drawn(f"a {INSTALLED}")
    assert said == []
    boxes, (warning,) = drawn(f"a {MISSING}")
    assert MISSING in warning and boxes != picture
    assert drawn(f"{MISSING}\N{VARIATION SELECTOR-16}{INSTALLED}", "pdf")[1] == []
    assert caplog.text == ""
