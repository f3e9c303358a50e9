import asyncio
import contextvars
import os
import threading
import time
from concurrent.futures.process import BrokenProcessPool

import pytest

from plyhall._hall.errors import HallError
from plyhall._hall.limits import Limits
from plyhall._hall.receipts import Receipt, current_receipt
from plyhall._hall.scheduler import Lane, Scheduler

ONE, TWO, PROCESS = Lane("one", 1), Lane("two", 2), Lane("process", 1, 1)


@pytest.fixture
def scheduler():
    scheduler = Scheduler(Limits(["waiting-jobs=5"]))
    yield scheduler
    scheduler.close()


def run_for(user, scheduler, *job):
    context = contextvars.Context()
    context.run(current_receipt.set, Receipt(user))
    return asyncio.create_task(scheduler.run(*job), context=context)


async def test_the_most_urgent_job_goes_first_and_a_cancelled_one_is_never_made(scheduler):
    made = []

    def add(deadline, job=int):
        return scheduler.run_by(ONE, deadline, lambda: made.append(deadline) or job)

    late, dropped, failing, urgent = add(9), add(2), add(3, divmod), add(1)
    dropped.cancel()
    assert await asyncio.gather(late, urgent) == [0, 0]
    assert made == [1, 3, 9]
    with pytest.raises(TypeError):
        await failing


async def test_a_newcomer_goes_ahead_of_whoever_has_had_their_share(scheduler):
    order = []

    def job(user):
        time.sleep(0.001)
        order.append(user)

    await asyncio.gather(*(run_for(user, scheduler, ONE, job, user) for user in "aaaab"))
    assert "".join(order) == "abaaa"


async def test_one_user_cannot_hold_every_worker(scheduler):
    gate = threading.Event()
    greedy = [run_for("a", scheduler, TWO, gate.wait, 30) for _ in range(4)]
    assert await run_for("b", scheduler, TWO, gate.is_set) is False
    gate.set()
    assert await asyncio.gather(*greedy) == [True] * 4


async def test_too_many_waiting_jobs_are_refused_to_their_user_alone(scheduler):
    jobs = [run_for(user, scheduler, ONE, int) for user in "aaaaaab"]
    results = await asyncio.gather(*jobs, return_exceptions=True)
    assert [each.code if isinstance(each, HallError) else each for each in results] == [0] * 5 + ["limit", 0]


async def test_a_dead_process_costs_only_its_own_job(scheduler):
    with pytest.raises(BrokenProcessPool):
        await scheduler.run(PROCESS, os._exit, 1)
    assert await scheduler.run(PROCESS, os.getpid) != os.getpid()
