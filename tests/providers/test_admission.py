import asyncio
from random import Random
from time import monotonic

import pytest

from arena.errors import Stopped
from arena.providers.limits.admission import LocalAdmission
from arena.providers.limits.budget import Budget


def claim(**changes):
    limits = {"max_in_flight": None, "usual_in_flight": 256, "calls_per_minute": None}
    return {"provider": "p", "model": "m", "dollars": 1.0, **limits, **changes}


async def breathe():
    for _ in range(20):
        await asyncio.sleep(0)


async def queue(admission, number, **changes):
    tasks = [asyncio.create_task(admission.reserve(claim(**changes))) for _ in range(number)]
    await breathe()
    return tasks


def admitted(tasks):
    return [task.result() for task in tasks if task.done()]


async def test_calls_a_minute_are_spread_evenly():
    admission, began = LocalAdmission(), monotonic()
    await asyncio.gather(*[admission.reserve(claim(calls_per_minute=1200)) for _ in range(5)])
    assert monotonic() - began >= 4 * 0.05


async def test_the_strictest_limit_of_a_providers_players_holds_and_spares_other_providers():
    admission = LocalAdmission()
    tasks = await queue(admission, 1, model="a", max_in_flight=2)
    tasks += await queue(admission, 5, model="b", max_in_flight=9) + await queue(admission, 5, model="c")
    assert len(admitted(tasks)) == 2
    assert len(admitted(await queue(admission, 5, provider="q"))) == 5


async def test_a_new_model_keeps_others_out_of_a_margin_that_shrinks_with_its_replies():
    admission = LocalAdmission(Budget(10))
    await admission.settle(await admission.reserve(claim(runaway=4)), 0.0, answered=True)
    tasks = await queue(admission, 9, runaway=4)
    assert len(admitted(tasks)) == 2
    assert admission.why(claim()) == "the rest of the budget is reserved"
    for ticket in admitted(tasks):
        await admission.settle(ticket, 0.0, answered=True)
    await breathe()
    assert len(admitted(tasks)) == 2 + 4


async def test_a_given_limit_may_be_above_the_usual_one():
    assert len(admitted(await queue(LocalAdmission(), 9, usual_in_flight=2, max_in_flight=7))) == 7


async def test_a_burst_of_429s_halves_the_calls_in_flight_once_and_replies_restore_them():
    admission = LocalAdmission()
    first = await queue(admission, 8)
    for ticket in admitted(first):
        await admission.slow_down(ticket, 0)
        await admission.settle(ticket, 0)
    second = await queue(admission, 30)
    assert len(admitted(second)) == 4
    assert admission.why(claim()) == "slowed down after HTTP 429"
    for ticket in admitted(second):
        await admission.settle(ticket, 0, answered=True)
    await breathe()
    assert len(admitted(second)) == 4 + 6


async def test_a_429_pauses_calls_already_queued_but_not_the_providers_other_models():
    admission = LocalAdmission()
    first, *queued = await queue(admission, 4, max_in_flight=1)
    [other] = await queue(admission, 1, model="other")
    await admission.slow_down(first.result(), 1000)
    await admission.settle(first.result(), 0)
    await breathe()
    assert (admitted(queued), other.done()) == ([], True)


async def test_only_the_first_settling_counts():
    admission = LocalAdmission(Budget(10))
    ticket = await admission.reserve(claim())
    await admission.settle(ticket, None)
    await admission.settle(ticket, 0.3)
    assert admission.budget.spent == 1


async def test_a_call_of_unknown_cost_never_passes_a_cap():
    with pytest.raises(Stopped, match="price of m is not known"):
        await LocalAdmission(Budget(10)).reserve(claim(dollars=None))


@pytest.mark.parametrize("seed", range(20))
async def test_whatever_is_cancelled_the_cap_holds_and_nothing_stays_reserved(seed):
    rng, budget = Random(seed), Budget(8)
    admission = LocalAdmission(budget)

    async def one_call():
        most = rng.uniform(0.1, 3)
        ticket = await admission.reserve(claim(dollars=most, max_in_flight=5, model=rng.choice("ab")))
        try:
            assert budget.spent + budget.reserved <= 8 + 1e-9
            if rng.random() < 0.1:
                await admission.slow_down(ticket, 0)
            for _ in range(rng.randrange(4)):
                await asyncio.sleep(0)
        finally:
            await admission.settle(ticket, most * rng.random() / 4, answered=True)

    tasks = [asyncio.create_task(one_call()) for _ in range(80)]
    for _ in range(30):
        await asyncio.sleep(0)
        rng.choice(tasks).cancel()
    outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    assert all(each is None or isinstance(each, Stopped | asyncio.CancelledError) for each in outcomes)
    assert 0 < budget.spent <= 8 and budget.reserved == 0
    assert [limiter.in_flight for name in "ab" for limiter in admission.limits.limiters("p", name)] == [0] * 4
