import pytest
from support import ROOT

import timesim

SCENARIOS = sorted([*ROOT.glob("tests/cases/*/*.toml"), *ROOT.glob("notebooks/scenarios/*.toml")])


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_scenario_turns_out_as_expected(path):
    assert "[expect]" in path.read_text(encoding="utf-8")
    assert timesim.run(path).mismatches == []
