"""How many files and sockets this process may hold open."""

import sys

_PLENTY = 1 << 20


def raise_file_limit() -> int:
    """Take all that the system allows, and return how many that is."""
    if sys.platform == "win32":
        return _PLENTY
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _PLENTY if hard == resource.RLIM_INFINITY else hard
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    except (ValueError, OSError):
        return soft  # macOS names a hard limit that it will not grant
    return wanted
