"""What the hall says when it will not do something."""

from plyhall._errors import PlyhallError


class HallError(PlyhallError):
    def __init__(self, code: str, template: str, /, **values: object) -> None:
        super().__init__(template, **values)
        self.code = code
