"""The errors that a user's input can cause. Anything else that is raised is a bug."""


class PlyhallError(ValueError):
    """Bad input. The message names the cause in words meant for the user."""


def quoted(text: str, limit: int = 60) -> str:
    """A user's text made fit for a one-line message: short, with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
