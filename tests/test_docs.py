"""The manual's examples run, and its tables and links are current."""

import re

import pytest
from support import ROOT

import timesim
from tools import manual

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {}
    for code in blocks(page, "python"):
        exec(code, scope)
    for scenario in blocks(page, "toml"):
        if "moves" in scenario:
            (tmp_path / "example.toml").write_text(scenario, encoding="utf-8")
            assert timesim.run("example.toml").mismatches == []
    for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists()


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_the_generated_tables_are_current(page):
    assert manual.page(page) == page.read_text(encoding="utf-8")


def test_the_reference_names_everything_public():
    reference = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/reference*.md"))
    names = [*timesim.__all__, *dir(timesim.Game), *dir(timesim.Results)]
    public = [name for name in names if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"[`.]{name}\b", reference)] == []
