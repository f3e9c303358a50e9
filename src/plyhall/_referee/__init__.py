"""A match as a state machine. Commands and the time go in, events come out; nothing here does I/O."""

from plyhall._referee.clock import UNTIMED, Clock, ClockError, parse_clock
from plyhall._referee.match import Match
from plyhall._referee.proposals import Refusal
from plyhall._referee.setup import Setup

__all__ = ["UNTIMED", "Clock", "ClockError", "Match", "Refusal", "Setup", "parse_clock"]
