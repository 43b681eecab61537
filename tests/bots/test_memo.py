import numpy as np

from timesim.bots import memo


def test_a_memo_gives_what_would_be_worked_out_even_where_slots_clash(monkeypatch):
    monkeypatch.setattr(memo, "_SLOTS", 16)
    kept, rng, asked = memo.Memo(), np.random.default_rng(1), []
    for boards in rng.integers(3, size=(20, 3, 30), dtype=np.uint32):

        def work_out(games, boards=boards):
            asked.extend(games)
            return boards[:, games] * np.float32(2)

        assert np.array_equal(kept.numbers([boards], work_out), boards * 2)
    assert len(asked) < 20 * 15
