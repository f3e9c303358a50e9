"""The parts of the hall that tournaments use."""

from random import Random
from typing import NamedTuple

from plyhall._hall.accounts import Accounts
from plyhall._hall.adjournments import Adjournments
from plyhall._hall.admin_log import AdminLog
from plyhall._hall.limits import Limits
from plyhall._hall.presence import Presence
from plyhall._hall.ratings import Ratings
from plyhall._hall.scheduler import Scheduler
from plyhall._hall.store import Store
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility


class Context(NamedTuple):
    store: Store
    accounts: Accounts
    presence: Presence
    visibility: Visibility
    tables: Tables
    ratings: Ratings
    adjournments: Adjournments
    limits: Limits
    scheduler: Scheduler
    log: AdminLog
    timekeeper: Timekeeper
    rng: Random
