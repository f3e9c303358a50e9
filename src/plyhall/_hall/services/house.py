"""Lets the house players move as everyone else does, so that a slow game's rules never run on the event loop."""

from plyhall._hall.house_players import HousePlayer
from plyhall._hall.service import Service
from plyhall._hall.services.slow_games import SlowGames
from plyhall._hall.visitor import Visitor


class House(Service):
    def entered(self, visitor: Visitor) -> None:
        if isinstance(visitor, HousePlayer):
            visitor.send_move = self.hall[SlowGames].play


SERVICE = House
