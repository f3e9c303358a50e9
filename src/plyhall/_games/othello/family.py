"""Othello, as Plyhall is handed it."""

import re
from collections.abc import Mapping

from plyhall._engines.part import Engines, Solution
from plyhall._games.othello import engine
from plyhall._games.othello.board import OCTAGON
from plyhall._games.othello.commentary import OthelloCommentary
from plyhall._games.othello.formats import OthelloFormats
from plyhall._games.othello.game import Othello
from plyhall._games.othello.learning import OthelloLearning
from plyhall._games.othello.protocols import gtp_server, nboard_server
from plyhall._games.othello.protocols.gtp import OthelloDialect
from plyhall._games.othello.protocols.nboard import NBoardDriver
from plyhall._games.othello.protocols.xboard import ReversiDialect
from plyhall._games.othello.study import OthelloPuzzles, OthelloStudying
from plyhall._rules import Family, Field, Game, Position, Preset
from plyhall._texts import Translate, marked

_TYPE = re.compile(r"(s?)([0-9]+)(k?)(xot|)(r?)([0-9]*)[bw]?(a?)")


class OthelloEngines(Engines):
    search = engine.OthelloSearch
    drivers = {"nboard": NBoardDriver}  # noqa: RUF012
    servers = {"gtp": gtp_server.serve, "nboard": nboard_server.serve}  # noqa: RUF012
    gtp = OthelloDialect
    xboard = ReversiDialect
    notes_evaluations = True
    can_solve = True

    def solve(self, position: Position, threads: int) -> Solution:
        return engine.solve(position, threads)


class OthelloFamily(Family):
    title = marked("Othello")
    order = 1
    presets = (
        Preset("8", "10m+5s", marked("The classic"), "F5 D6 C3 D3 C4 F4 F6 F3 E6 E7 D7 G6 F8"),
        Preset("88", "15m+5s", marked("Eight corners to fight for"), "G6 E7 D4 E4 D5 G5 G7 G4"),
        Preset("s8r18", "10m+5s", marked("Two boards at once"), title=marked("Synchro Othello")),
    )
    tournament_games = ("8k", "6", "10")
    typing_help = "Type a move, such as f5 or pass. With a komi bid: f5 +4."
    refusals = {"Illegal-NoFlip": marked("A disc there would flip nothing.")}  # noqa: RUF012
    parts = (
        OthelloCommentary(),
        OthelloFormats(),
        OthelloEngines(),
        OthelloLearning(),
        OthelloStudying(),
        OthelloPuzzles(),
    )

    def game(self, options: str) -> Othello:
        return Othello(options)

    def pool(self, options: str) -> str:
        # `8r` is a pool but no game, since it lacks the number of discs.
        return Othello(re.sub("r(?![0-9])", "r4", options.lower())).pool

    def owns(self, name: str) -> bool:
        return re.match("[sS]?[0-9]", name) is not None

    def describe(self, options: str, _: Translate) -> list[str]:
        if not (found := _TYPE.fullmatch(options)):
            return super().describe(options, _)
        synchro, board, komi, balanced, random, discs, anti = found.groups()
        return [
            f"{_(self.title)} {_('octagon') if board == str(OCTAGON) else f'{board}×{board}'}",
            synchro and _("synchro"),
            komi and _("komi"),
            _("random %(discs)s") % {"discs": discs} if discs else random and _("random start"),
            balanced and _("balanced opening"),
            anti and _("anti"),
        ]

    def short_name(self, game: Game) -> str:
        return game.name.removeprefix("othello:")

    def fields(self, _: Translate) -> list[Field]:
        boards = [*((str(side), f"{side}×{side}") for side in (8, 10, 6, 4, 12, 14)), (str(OCTAGON), _("Octagon"))]
        synchro = _("Two boards at once with the colours swapped; a move is hidden until both have moved.")
        komi = _("Sealed bids decide the colours, and by how much the first mover must win.")
        random = _("The opening discs are drawn by lot. Without komi, such a game is always synchro.")
        balanced = _("The first moves are drawn from a list of openings that the engine finds even, as in XOT.")
        return [
            Field("board", _("Board"), "choice", "8", boards),
            Field("colour", _("Your colour"), "choice", "", [("", _("By lot")), ("b", _("Black")), ("w", _("White"))]),
            Field("synchro", _("Synchro"), "switch", help=synchro),
            Field("komi", _("Komi"), "switch", help=komi),
            Field("anti", _("Anti"), "switch", help=_("The side with fewer discs wins.")),
            Field("xot", _("Balanced opening"), "switch", help=balanced),
            Field("random", _("Random start"), "switch", help=random),
            Field("discs", _("Discs at the start"), "number", "18", when="random"),
        ]

    def settle(self, values: dict[str, str], changed: str) -> dict[str, str]:
        other = {"xot": "random", "random": "xot"}.get(changed)
        return {other: ""} if other and values[changed] else {}

    def spell(self, values: Mapping[str, str]) -> str:
        synchro, komi, anti = (values[name] and name[0] for name in ("synchro", "komi", "anti"))
        random = values["random"] and f"r{values['discs']}"
        start = random or (values["xot"] and "xot")
        return f"{synchro}{values['board']}{komi}{start}{anti}{'' if komi or random else values['colour']}"
