"""One player's clock on one board. All times are milliseconds."""

from plyhall._referee.clock import Clock


class Timer:
    __slots__ = (
        "_banked",
        "_period_moves",
        "_since",
        "_used_for_increment",
        "clock",
        "extended",
        "left",
        "moves",
        "overran",
    )

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.left = clock.main  # when the present move began
        self.moves = 0
        self.extended = False
        self.overran = False  # the main time, which is a soft timeout
        self._period_moves = 0
        self._used_for_increment = 0
        self._since: int | None = None
        self._banked = 0  # spent on the present move before a pause

    @property
    def running(self) -> bool:
        return self._since is not None

    def start(self, now: int) -> int:
        """Run, if not running already. Returns the first moment at which the flag has fallen."""
        if self._since is None:
            self._since = now
        return self._since + self.allowance - self._banked + 1

    def pause(self, spent: int = 0) -> None:
        """Stop, with `spent` already gone from the present move."""
        self._since, self._banked = None, spent

    def spent(self, now: int) -> int:
        return self._banked if self._since is None else self._banked + now - self._since

    @property
    def allowance(self) -> int:
        """The longest that the present move may take without a hard timeout."""
        clock = self.clock
        can_extend = not self.extended and (not clock.main_moves or clock.overrun_is_free)
        return self.left + clock.extension if can_extend else self.left

    def reading(self, now: int) -> int:
        """What the clock shows: the main time, and once that is gone the extension."""
        spent = self._banked if self._since is None else self.spent(now)
        return self.left - spent if spent <= self.left else max(self.allowance - spent, 0)

    def charge(self, spent: int) -> bool:
        """Count a move that took `spent`, by GGS's steps. False is a hard timeout."""
        clock = self.clock
        self._since, self._banked = None, 0
        self.left -= spent
        self.moves += 1
        self._period_moves += 1
        if self.left < 0:
            if self.extended or not clock.extension or (clock.main_moves and not clock.overrun_is_free):
                return False
            self.overran = not clock.overrun_is_free
        period = clock.extension_moves if self.extended else clock.main_moves
        if self.left < 0 or self._period_moves == period:
            self.left = clock.extension if clock.extension_replaces else self.left + clock.extension
            self.extended, self._period_moves = True, 0
        self._used_for_increment += spent
        if self.moves % clock.increment_moves == 0:
            self.left += min(clock.increment, self._used_for_increment) if clock.bronstein else clock.increment
            self._used_for_increment = 0
        return True
