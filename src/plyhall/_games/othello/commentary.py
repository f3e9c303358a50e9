"""How an Othello result is made up."""

from plyhall._games.othello.position import OthelloPosition
from plyhall._rules import Position
from plyhall._rules.commentary import Commentary, Tally
from plyhall._texts import marked


class OthelloCommentary(Commentary):
    def tally(self, position: Position) -> Tally:
        assert isinstance(position, OthelloPosition)
        black, white = position.scores
        empty = position.game.board.cells - black - white
        extra = empty * (black > white), empty * (white > black)
        if position.game.anti:
            return Tally([(marked("The opponent's discs"), white, black), (marked("Empty cells"), *extra[::-1])])
        return Tally([(marked("Discs"), black, white), (marked("Empty cells"), *extra)])
