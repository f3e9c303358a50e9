"""What the hall says when it will not do something."""

from plyhall._errors import PlyhallError


class HallError(PlyhallError):
    """`code` is one word for programs, such as `no-such-match`; the message is for people."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code
