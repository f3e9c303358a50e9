"""The free board, as Plyhall is handed it."""

from collections.abc import Mapping

from plyhall._games.free.design import FreeDesigner
from plyhall._games.free.game import Free
from plyhall._rules import Family, Field, Preset
from plyhall._texts import Translate, marked


class FreeFamily(Family):
    title = marked("Free board")
    order = 99
    presets = (Preset("free:8x8"),)
    typing_help = "Type any move in the notation, such as j2(q), a5:b6, a5:b6'Capture' or a5'Remove'."
    parts = (FreeDesigner(),)

    def game(self, options: str) -> Free:
        return Free(options)

    def designed(self, options: str, definition: str) -> Free:
        return Free.designed(options, definition)

    def describe(self, options: str, _: Translate) -> list[str]:
        return [f"{_(self.title)} {options.partition(':')[0].replace('x', '×')}"]

    def fields(self, _: Translate) -> list[Field]:
        about = _("A board without rules, for trying out a game of your own. It ends by agreement or resignation.")
        return [
            Field("free-size", _("Board"), default="8x8", help=about),
            Field("players", _("Players"), "number", "2"),
        ]

    def spell(self, values: Mapping[str, str]) -> str:
        return f"free:{values['free-size']}" + f":players={values['players']}" * (values["players"] != "2")
