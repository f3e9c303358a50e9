"""The errors that a user's input can cause. Anything else that is raised is a bug."""

import copy
import copyreg
from collections.abc import Sequence
from typing import Any

from plyhall._texts import Translate


class PlyhallError(ValueError):
    """Bad input. The message names the cause in words meant for the user."""

    code = "syntax"
    """One word for programs, such as `no-such-match`."""

    def __init__(self, template: str, /, **values: object) -> None:
        """The values are kept apart from the template's `{places}`, so that it can be translated."""
        self.template = template
        self.values = {
            name: each if isinstance(each, int | float | PlyhallError) else str(each) for name, each in values.items()
        }
        super().__init__(self.translated(str))

    def translated(self, _: Translate) -> str:
        if not self.values:
            return _(self.template)
        values = {name: e.translated(_) if isinstance(e, PlyhallError) else e for name, e in self.values.items()}
        return _(self.template).format_map(values)

    def __reduce__(self) -> tuple[Any, ...]:
        return copyreg.__newobj__, (type(self), *self.args), vars(self)  # type: ignore[attr-defined]


def joined(errors: Sequence[PlyhallError], separator: str) -> PlyhallError:
    """Several as one, with the first one's code. Each is still translated."""
    values = {f"e{number}": error for number, error in enumerate(errors)}
    whole = copy.copy(errors[0])
    PlyhallError.__init__(whole, separator.join(f"{{{name}}}" for name in values), **values)
    return whole


def quoted(text: str, limit: int = 60) -> str:
    """A user's text made fit for a one-line message: short, with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
