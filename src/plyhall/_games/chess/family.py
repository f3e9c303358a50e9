"""Chess and its variants, as Plyhall is handed them."""

from collections.abc import Mapping

from plyhall._engines.part import Engines
from plyhall._games.chess import xboard_server
from plyhall._games.chess.commentary import ChessCommentary, ChessDesigner
from plyhall._games.chess.definitions import at_line, line_of_start, read_definition
from plyhall._games.chess.formats import ChessFormats
from plyhall._games.chess.game import Chess, built_in_variants
from plyhall._games.chess.study import ChessStudying
from plyhall._games.chess.uci import UciDriver
from plyhall._games.chess.xboard import ChessDialect
from plyhall._rules import Family, Field, GameError, Preset
from plyhall._texts import Translate, marked

_POPULAR = (
    "chess",
    "fischerandom",
    "crazyhouse",
    "atomic",
    "kingofthehill",
    "3check",
    "capablanca",
    "shogi",
    "xiangqi",
)


class ChessEngines(Engines):
    drivers = {"uci": UciDriver}  # noqa: RUF012
    servers = {"xboard": xboard_server.serve}  # noqa: RUF012
    xboard = ChessDialect
    can_analyse = False  # the basic search sees too little here to judge anyone's moves


class ChessFamily(Family):
    title = marked("Chess")
    order = 3
    presets = (Preset("chess", "10m+5s", marked("And a hundred variants"), "E2:E4 E7:E5 G1:F3 B8:C6 F1:B5"),)
    tournament_games = ("chess:crazyhouse",)
    typing_help = "Type a move, such as e2:e4, e2e4, Nf3, O-O, e8=Q or N@f3; in amazons, d1:d7&g7 moves and shoots."
    parts = (ChessCommentary(), ChessDesigner(), ChessFormats(), ChessEngines(), ChessStudying())

    def game(self, options: str) -> Chess:
        return Chess(options)

    def designed(self, options: str, definition: str) -> Chess:
        name = options.lower()
        own = read_definition(definition, name, built_in_variants() | {"", "normal"})
        try:
            return Chess(name, own)
        except GameError as error:
            raise at_line(line_of_start(definition, name), error) if own else error from None

    def fields(self, _: Translate) -> list[Field]:
        names = dict.fromkeys([*_POPULAR, *sorted(built_in_variants())])
        return [Field("variant", _("Variant"), "choice", "chess", [(name, name) for name in names])]

    def spell(self, values: Mapping[str, str]) -> str:
        return f"chess:{values['variant']}".removesuffix(":chess")
