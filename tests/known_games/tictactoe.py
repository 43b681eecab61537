"""Tic-tac-toe.
Truth: a draw with right play; random play gives 58.5 / 28.8 / 12.7 drawn; no luck."""

from timesim import kit


class TicTacToe(kit.Game):
    name, title = "tictactoe", "Tic-tac-toe"
    player_range = range(2, 3)
    cell = kit.part("Board", "row", "column", words="player")
    won = kit.part("Three in a row", "player", limits=(0, 1))

    def axes(self):
        return {"row": ["A", "B", "C"], "column": [1, 2, 3]}

    def may_place(self, row, column):
        yield "taken", self.cell[row, column, self.games] < 0, "That cell is taken."

    @kit.verb("{who} marks {row}{column}.")
    def place(self, row, column):
        self.cell[row, column, self.games] = self.turn
        m = self.cell == self.turn
        line = (
            m.all(0).any(0)
            | m.all(1).any(0)
            | (m[0, 0] & m[1, 1] & m[2, 2])
            | (m[0, 2] & m[1, 1] & m[2, 0])
        )
        self.won[self.mover] = line

    def after_move(self):
        self.over = self.won.any(0) | (self.cell >= 0).all((0, 1))

    def scoring(self):
        return {"line": self.won}
