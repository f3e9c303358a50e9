"""The study tools of one hall: what each uses, and when it runs."""

from contextlib import ExitStack

from plyhall._hall.analysis import Analyses
from plyhall._hall.limits import Limits
from plyhall._hall.scheduler import Scheduler
from plyhall._hall.store import Store
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility


class Study:
    def __init__(
        self,
        store: Store,
        tables: Tables,
        visibility: Visibility,
        limits: Limits,
        scheduler: Scheduler,
        timekeeper: Timekeeper,
    ) -> None:
        self.analyses = Analyses(tables, limits, scheduler)

    async def start(self, stopping: ExitStack) -> None:
        stopping.callback(self.analyses.stop)
